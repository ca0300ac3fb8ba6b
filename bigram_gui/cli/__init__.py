"""Internal. The `bigram` command: a thin shell over the other parts."""
