"""The Compare tab: models side by side."""
