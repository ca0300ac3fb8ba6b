"""The Sample tab: new words."""
