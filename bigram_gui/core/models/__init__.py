"""The model interface, and every model, in NumPy."""
