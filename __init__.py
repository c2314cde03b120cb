"""Blender's entry point, which must lie beside the manifest."""

from .stratalife import api
from .stratalife.extension import register, unregister

__all__ = ["api", "register", "unregister"]
