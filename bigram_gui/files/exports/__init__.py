"""Tables, models and code out."""
