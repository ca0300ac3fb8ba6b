"""Internal. The `bigram` command: a thin shell over files, recipes and core."""
