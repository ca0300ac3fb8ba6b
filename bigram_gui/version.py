"""The version, where every layer can read it."""

VERSION = "2.0.0"
