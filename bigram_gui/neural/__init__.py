"""Internal. The only importer of torch: the networks, and the one loop that trains them."""
