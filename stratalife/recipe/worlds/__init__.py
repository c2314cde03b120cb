"""What each kind of world has, as far as that needs no Blender."""
