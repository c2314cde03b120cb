"""Rendering and encoding, with nothing but Blender. A farm gets these modules joined into one script.

So they import nothing else of ours, and they import each other's functions by name.
"""
