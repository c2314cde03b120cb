"""Blender's handlers: following changes to the scene, and tidying up after a figure has been appended."""

from contextlib import suppress
from typing import Any

import bpy
from bpy.types import Depsgraph, Scene

from ..errors import StratalifeError
from ..scene.editing.history import lacks_lineage
from ..scene.editing.solid_shading import update_solid_colors
from ..scene.editing.updates import follow_objects, follow_scene, list_figures_at_other_rates
from ..scene.migrations import migrate_file, needs_migration
from ..scene.nodes.builder.duplicates import merge_duplicate_parts
from .context import get_active_figure
from .session import SESSION

_SETTLING_SECONDS = 0.5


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
    SESSION.outdated_influences.clear()
    # The frame rate is the scene's, and keyframes are an action's. Moving an object costs nothing here.
    if any(isinstance(update.id, Scene | bpy.types.Action) for update in depsgraph.updates):
        if list_figures_at_other_rates(scene):
            migrate_file()
        follow_scene(scene)
    # Modifier inputs and materials can change at any time. The wait is for a value that is being dragged.
    if not bpy.app.background and any(
        each.is_updated_geometry or each.is_updated_shading for each in depsgraph.updates
    ):
        if bpy.app.timers.is_registered(_follow_settled_changes):
            bpy.app.timers.unregister(_follow_settled_changes)
        bpy.app.timers.register(_follow_settled_changes, first_interval=_SETTLING_SECONDS)


def _follow_settled_changes() -> None:
    context = bpy.context
    if context.mode == "OBJECT" and not (SESSION.progress or bpy.app.is_job_running("RENDER")):
        follow_objects(context.scene.objects)
        with suppress(StratalifeError):
            if (figure := get_active_figure(context)) and not needs_migration(figure):
                update_solid_colors(figure)
    _inherit_if_needed()


def _inherit_if_needed() -> None:
    """Begin the task that gives the active figure its whole lineage, unless the user has cancelled just that."""
    for window in bpy.context.window_manager.windows[:1]:
        with bpy.context.temp_override(window=window), suppress(StratalifeError, RuntimeError):
            figure = get_active_figure(bpy.context)
            if figure and lacks_lineage(figure) and not (SESSION.running or SESSION.progress):
                attempt = figure.object.session_uid, repr(figure.stored_recipe.family)
                if SESSION.last_inherited != attempt:
                    SESSION.last_inherited = attempt
                    bpy.ops.stratalife.inherit("INVOKE_DEFAULT", True)  # type: ignore[attr-defined]
            elif not SESSION.progress:
                SESSION.last_inherited = None


def register() -> None:
    bpy.app.handlers.depsgraph_update_post.append(_follow_changes)
    _get_import_handlers().append(_merge_after_import)


def unregister() -> None:
    if bpy.app.timers.is_registered(_follow_settled_changes):
        bpy.app.timers.unregister(_follow_settled_changes)
    bpy.app.handlers.depsgraph_update_post.remove(_follow_changes)
    if _merge_after_import in _get_import_handlers():
        _get_import_handlers().remove(_merge_after_import)
