"""Objects, vertex groups and images as influences: which cells they touch, and whether that has changed."""
