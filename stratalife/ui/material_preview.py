"""Switching to Material Preview only once the figure has been seen, since compiling shaders can stop the window."""

from collections.abc import Iterator
from functools import partial

import bpy
from bpy.types import SpaceView3D

from ..scene.editing.new_scene import use_material_preview
from .session import SESSION

_TICK_SECONDS = 0.1


def begin_material_preview(space: SpaceView3D) -> None:
    SESSION.material_timer = partial(next, _switch_when_drawn(space), None)
    bpy.app.timers.register(SESSION.material_timer, first_interval=_TICK_SECONDS)


def is_preparing_materials() -> bool:
    return SESSION.material_timer is not None and bpy.app.timers.is_registered(SESSION.material_timer)


def _switch_when_drawn(space: SpaceView3D) -> Iterator[float]:
    """Blender draws between two ticks of a timer."""
    yield _TICK_SECONDS
    areas = [area for window in bpy.context.window_manager.windows for area in window.screen.areas]
    if any(area.spaces.active == space for area in areas):
        use_material_preview(space)
    yield _TICK_SECONDS
    while bpy.app.is_job_running("SHADER_COMPILATION"):
        yield _TICK_SECONDS
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            area.tag_redraw()
