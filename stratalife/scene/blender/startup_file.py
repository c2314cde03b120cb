"""Starting from an empty file."""

import bpy
from bpy.types import Scene


def load_empty_scene() -> Scene:
    # read_factory_settings would unregister the extension in the middle of its own command.
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    return bpy.context.scene
