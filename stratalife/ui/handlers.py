"""Tidying up after a figure has been appended. Blender 4.2 has no handler for that: there, the next run does it."""

from typing import Any

import bpy

from ..scene.nodes.builder.duplicates import merge_duplicate_parts


def _get_import_handlers() -> list[Any]:
    return getattr(bpy.app.handlers, "blend_import_post", [])


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def _merge_after_import(context: Any, *_: object) -> None:
    # The context still points to what is removed, so a later handler that read it would crash Blender.
    if _get_import_handlers()[-1] is _merge_after_import:
        # Blender goes on to use the items that were asked for by name.
        merge_duplicate_parts({item.id for item in context.import_items if "INDIRECT_USAGE" not in item.import_info})


def register() -> None:
    _get_import_handlers().append(_merge_after_import)


def unregister() -> None:
    if _merge_after_import in _get_import_handlers():
        _get_import_handlers().remove(_merge_after_import)
