"""Internal. Word lists in, saved work in and out, and exports."""
