"""Watching the render under way, and what became of the last one."""

from pathlib import Path
from typing import Any

import bpy

from ..errors import StratalifeError
from ..files import IMAGE_FORMATS, remove_file, remove_if_empty
from ..session import SESSION
from .context import redraw_regions
from .render_job import RenderJob

_POLL_SECONDS = 0.5


def watch_job(job: RenderJob) -> None:
    """A script waits for it."""
    SESSION.render.job, SESSION.render.written, SESSION.render.error = job, None, ""
    if bpy.app.background:
        _conclude(job)
    else:
        bpy.app.timers.register(_poll, persistent=True)


def _poll() -> float | None:
    job = SESSION.render.job
    if job and not job.running:
        try:
            _conclude(job)
            _show_picture(job.output)
        except StratalifeError as error:
            SESSION.render.error = str(error)
    redraw_regions(bpy.context, "UI")
    return _POLL_SECONDS if SESSION.render.job else None


def _conclude(job: RenderJob) -> None:
    SESSION.render.job = None
    job.finish()
    SESSION.render.written = job.output
    remove_file(job.scene)
    remove_if_empty(job.scene.parent)


def _show_picture(path: Path) -> None:
    """In a window of its own, as F12 does."""
    manager: Any = bpy.context.window_manager
    if path.suffix.lower() not in IMAGE_FORMATS:
        return
    image = bpy.data.images.load(str(path), check_existing=True)
    image.reload()

    def editors() -> list[Any]:
        return [area for window in manager.windows for area in window.screen.areas if area.type == "IMAGE_EDITOR"]

    if not editors():
        with bpy.context.temp_override(window=manager.windows[0]):
            bpy.ops.render.view_show("INVOKE_DEFAULT")
    for area in editors()[-1:]:
        area.spaces.active.image = image


def stop_job() -> None:
    if SESSION.render.job:
        SESSION.render.job.stop()
        SESSION.render.job = None
    if bpy.app.timers.is_registered(_poll):
        bpy.app.timers.unregister(_poll)
