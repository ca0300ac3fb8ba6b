"""Making names: all of that job but its page."""
