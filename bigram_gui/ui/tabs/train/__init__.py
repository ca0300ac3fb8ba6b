"""The Train tab: a network learns."""
