"""Internal. Frozen settings for each kind of model, and the ways to fit and compare them."""
