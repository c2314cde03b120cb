"""Opening and saving .blend files."""

from pathlib import Path

import bpy
from bpy.types import Scene

from ...files import replace_atomically
from ..blender.errors import translate_blender_errors


def open_scene(path: Path) -> Scene:
    """Open a .blend file without running its scripts, and return its scene."""
    with translate_blender_errors(f"Cannot open {path}"):
        bpy.ops.wm.open_mainfile(filepath=str(path.resolve()), use_scripts=False)
    return bpy.context.scene


def save_scene(path: Path) -> None:
    """Save a copy of the open file, whose relative paths still find their files."""
    with replace_atomically(path) as partial:
        write_scene(partial, path)


def write_scene(partial: Path, destination: Path) -> None:
    """Write a copy of the open file to `partial`, with relative paths that will hold once it is at `destination`.

    `partial` is as `replace_atomically` gives it.
    """
    # Blender makes paths relative to the folder that it saves in.
    beside = partial.parent.with_name(f"{partial.parent.name}.blend")
    with translate_blender_errors(f"Cannot write {destination}"):
        bpy.ops.wm.save_as_mainfile(filepath=str(beside), compress=True, copy=True, relative_remap=True)
    beside.replace(partial)
