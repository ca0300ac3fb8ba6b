"""The Score tab: how likely words are."""
