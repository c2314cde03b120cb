"""The stratasphere: its node tree, materials and placement."""
