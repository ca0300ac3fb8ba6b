"""Numbers about words: scores, neighbours and oddities."""
