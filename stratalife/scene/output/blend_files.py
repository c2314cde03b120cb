"""Opening and saving .blend files."""

from pathlib import Path

import bpy
from bpy.types import Scene

from ...files import replace_atomically
from .blender_errors import translate_blender_errors


def open_scene(path: Path) -> Scene:
    """Open a .blend file without running its scripts, and return its scene."""
    with translate_blender_errors(f"Cannot open {path}"):
        bpy.ops.wm.open_mainfile(filepath=str(path.resolve()), use_scripts=False)
    return bpy.context.scene


def save_scene(path: Path) -> None:
    with translate_blender_errors(f"Cannot write {path}"), replace_atomically(path) as partial:
        bpy.ops.wm.save_as_mainfile(filepath=str(partial), compress=True, copy=True, relative_remap=False)


def save_copy(path: Path) -> None:
    """Save a copy for another Blender to render. Relative paths are remapped, so they still find their files."""
    with translate_blender_errors(f"Cannot write {path}"):
        bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True, relative_remap=True, compress=True)
