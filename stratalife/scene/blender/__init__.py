"""What knows Blender and nothing of Life."""
