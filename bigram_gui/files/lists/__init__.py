"""Word lists: bytes become a grid in one of the named formats, and the grid becomes words."""
