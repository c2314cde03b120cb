"""Renders that run in a second Blender, and following them."""
