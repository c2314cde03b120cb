"""Life on any mesh: its node tree, materials and placement, and the skin that holds its faces."""
