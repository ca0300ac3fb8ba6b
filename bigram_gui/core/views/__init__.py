"""Plain data for the window: slices of tables, and cells."""
