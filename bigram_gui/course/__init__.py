"""The course: what the lesson works out, and the marking of a class."""
