"""Word lists. `reader` runs the stages: decode, guess, rows, frame, column, words and report."""
