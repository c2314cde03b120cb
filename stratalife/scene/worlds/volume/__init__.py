"""Life in 3D: its node tree, materials and placement."""
