"""Short networks to start from on the Code page. Each is written to be read, not to be fast."""
