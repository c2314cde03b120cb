"""Figures as Blender data: storage, node trees, staging and rendering. No interface."""
