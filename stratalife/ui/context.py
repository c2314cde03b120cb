"""Asking and telling Blender's interface: the active figure, playback, the mouse and redraws."""

from typing import Any

import bpy
from bpy_extras import view3d_utils
from mathutils import Vector

from ..scene.figure.figure import Figure, is_figure


def get_active_figure(context: Any) -> Figure | None:
    owner = context.view_layer.objects.active
    return Figure(owner) if is_figure(owner) else None


def activate_object(context: Any, owner: Any) -> None:
    if context.view_layer.objects.active != owner:
        for each in context.selected_objects:
            each.select_set(False)
        owner.select_set(True)
        context.view_layer.objects.active = owner


def is_playing(context: Any) -> bool:
    return context.screen is not None and bool(context.screen.is_animation_playing)


def pause_playback(context: Any) -> None:
    if is_playing(context):
        bpy.ops.screen.animation_cancel(restore_frame=False)


def pause_on_generation(context: Any, figure: Figure) -> None:
    """Stop on the nearest whole generation."""
    pause_playback(context)
    figure.show(round(figure.present))


def get_mouse_ray(context: Any, pixel: Any) -> tuple[Vector, Vector]:
    """The origin and the direction, in world space, of the line of sight through a pixel of the viewport."""
    view = (context.region, context.region_data, pixel)
    # An orthographic ray starts at the far clip distance behind the viewer, too far for single precision.
    origin = view3d_utils.region_2d_to_origin_3d(*view, clamp=max(100, 10 * context.region_data.view_distance))
    return origin, view3d_utils.region_2d_to_vector_3d(*view)


def redraw_regions(context: Any, only: str | None = None) -> None:
    """Every region, or only those of one type."""
    for window in context.window_manager.windows:
        for region in (region for area in window.screen.areas for region in area.regions):
            if only in (None, region.type):
                region.tag_redraw()
