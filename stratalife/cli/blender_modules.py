"""Importing the modules that load Blender. `run` seldom needs it, and bad input is refused without waiting for it."""

from importlib import import_module
from types import ModuleType

from ..errors import StratalifeError


def import_with_blender(name: str) -> ModuleType:
    """Import a module of the command line that needs Blender."""
    try:
        return import_module(f".{name}", __package__)
    except ImportError as error:
        raise StratalifeError(
            f"Blender's Python module does not load: {error}. The README lists what it needs."
        ) from None
