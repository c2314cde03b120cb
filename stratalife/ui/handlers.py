"""Blender's handlers: following changes to the scene, and tidying up after a figure has been appended."""

from typing import Any

import bpy
from bpy.types import Depsgraph, Scene

from ..scene.nodes.builder.duplicates import merge_duplicate_parts
from ..scene.updates import follow_scene


def _get_import_handlers() -> list[Any]:
    """Blender 4.2 has none: there, the next run tidies up."""
    return getattr(bpy.app.handlers, "blend_import_post", [])


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def _merge_after_import(context: Any, *_: object) -> None:
    # The context still points to what is removed, so a later handler that read it would crash Blender.
    if _get_import_handlers()[-1] is _merge_after_import:
        # Blender goes on to use the items that were asked for by name.
        merge_duplicate_parts({item.id for item in context.import_items if "INDIRECT_USAGE" not in item.import_info})


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def _follow_changes(scene: Scene, depsgraph: Depsgraph) -> None:
    # The frame rate is the scene's, and keyframes are an action's. Moving an object costs nothing here.
    if any(isinstance(update.id, Scene | bpy.types.Action) for update in depsgraph.updates):
        follow_scene(scene)


def register() -> None:
    bpy.app.handlers.depsgraph_update_post.append(_follow_changes)
    _get_import_handlers().append(_merge_after_import)


def unregister() -> None:
    bpy.app.handlers.depsgraph_update_post.remove(_follow_changes)
    if _merge_after_import in _get_import_handlers():
        _get_import_handlers().remove(_merge_after_import)
