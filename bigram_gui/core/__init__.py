"""Internal. The maths, in NumPy: words, models, scoring and sampling."""
