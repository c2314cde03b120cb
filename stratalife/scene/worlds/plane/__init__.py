"""Flat Life: its node tree, materials and placement."""
