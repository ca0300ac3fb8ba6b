"""From text to tokens: spelling, vocabularies, and lists with their splits."""
