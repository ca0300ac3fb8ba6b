"""Word lists in."""
