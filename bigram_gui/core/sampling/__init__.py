"""From a model and a seed to words: draw rules, filters and the search."""
