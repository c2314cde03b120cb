"""Blender's entry point, which must lie beside the manifest."""

from .stratalife.extension import register, unregister

__all__ = ["register", "unregister"]
