"""Stratalife: the whole history of a Game of Life as one figure in Blender."""
