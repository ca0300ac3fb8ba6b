"""Nonwords that match given words: their settings, their drawing, the choice, the table."""
