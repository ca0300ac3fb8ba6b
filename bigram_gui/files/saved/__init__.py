"""The .bigram file: its schema, and a migration from each earlier version."""

SUFFIX = ".bigram"
