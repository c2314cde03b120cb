"""Helpers that read and change Blender's context: the active figure, playback, the mouse and redraws."""

from collections.abc import Sequence

import bpy
from bpy.types import Context, Object, RegionView3D, SpaceView3D
from bpy_extras import view3d_utils
from mathutils import Vector

from ..errors import StratalifeError
from ..scene.editing.playhead import show_unless_theirs
from ..scene.figure.figure import Figure, find_figures, is_figure
from .session import SESSION


def get_active_figure(context: Context) -> Figure | None:
    """Return the figure that the sidebar shows. While a camera, a light or an empty is active, it is the last one."""
    obj = context.view_layer.objects.active
    if is_figure(obj):
        SESSION.last_figure = obj.session_uid
        return Figure(obj)
    if obj is None or obj.type not in ("CAMERA", "LIGHT", "EMPTY") or obj.instance_collection:
        return None
    figures = find_figures(context.view_layer.objects)
    return min(figures, key=lambda figure: figure.object.session_uid != SESSION.last_figure, default=None)


def require_active_figure(context: Context) -> Figure:
    return get_active_figure(context) or Figure(context.view_layer.objects.active)


def activate_object(context: Context, obj: Object) -> None:
    """Make the object active and the only one selected. If it is active already, keep the selection."""
    context.view_layer.update()
    if obj not in context.view_layer.objects[:]:
        raise StratalifeError(f"{obj.name} is in a collection that is excluded. Tick that collection in the Outliner.")
    if context.view_layer.objects.active != obj:
        for selected in context.selected_objects:
            selected.select_set(False)
        obj.select_set(True)
        context.view_layer.objects.active = obj


def is_playing(context: Context) -> bool:
    return context.screen is not None and bool(context.screen.is_animation_playing)


def is_running(context: Context) -> bool:
    """Run may be waiting for generations, with the animation stopped."""
    return is_playing(context) or SESSION.running is not None


def pause_playback(context: Context) -> None:
    """Stop the animation, and Run too, which may be waiting for generations with the animation stopped."""
    stop_animation(context)
    if SESSION.running:
        SESSION.running.stop(context)


def stop_animation(context: Context) -> None:
    if is_playing(context):
        bpy.ops.screen.animation_cancel(restore_frame=False)


def pause_on_generation(context: Context, figure: Figure) -> None:
    """Stop playback on the nearest whole generation. A playhead that is the user's stays where it is."""
    pause_playback(context)
    show_unless_theirs(figure, round(figure.present))


def get_region_3d(context: Context) -> RegionView3D | None:
    """Return the 3D view of the current editor, or None if that is not a 3D viewport."""
    space = context.space_data
    return space.region_3d if isinstance(space, SpaceView3D) else None


def shows_materials(context: Context) -> bool:
    space = context.space_data
    return isinstance(space, SpaceView3D) and space.shading.type in ("MATERIAL", "RENDERED")


def get_mouse_ray(context: Context, pixel: Sequence[float]) -> tuple[Vector, Vector]:
    """Return the origin and the direction, in world space, of the line of sight through a pixel of the viewport."""
    region = context.region
    view = context.region_data
    # Unclamped, an orthographic ray starts at the far clip distance behind the viewer: too far for single precision.
    origin = view3d_utils.region_2d_to_origin_3d(region, view, pixel, clamp=max(100, 10 * view.view_distance))
    return origin, view3d_utils.region_2d_to_vector_3d(region, view, pixel)


def redraw_regions(context: Context, region_type: str | None = None) -> None:
    """Redraw every region of every window, or only those of one type."""
    for window in context.window_manager.windows:
        for area in window.screen.areas:
            for region in area.regions:
                if region_type is None or region.type == region_type:
                    region.tag_redraw()
