"""Taking a figure elsewhere: meshes, animations, curves and a printable solid."""
