"""A linguist's study: measures, matched words, pseudowords and the methods record."""
