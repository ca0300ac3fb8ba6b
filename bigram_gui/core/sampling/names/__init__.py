"""Good new names from a list: what to draw from, which draws to keep, and how to write them."""
