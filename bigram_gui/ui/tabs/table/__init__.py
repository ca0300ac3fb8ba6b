"""The Table tab: a model as a heatmap."""
