"""Nonwords that match given words: what is sayable, what is real, the search, and the set."""
