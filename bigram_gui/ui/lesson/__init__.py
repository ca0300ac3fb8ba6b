"""The guided lesson: a side panel that drives the real controls."""
