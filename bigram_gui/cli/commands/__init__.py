"""One module for each command, named as it is. Each has `ABOUT`, `add_options` and `main`."""
