"""Watching the render under way, and what became of the last one."""

from pathlib import Path
from typing import Any

import bpy

from ..errors import StratalifeError
from ..files import PICTURES, remove, remove_if_empty
from .context import redraw
from .jobs import Job

_POLL_SECONDS = 0.5


class Outcome:
    """What the Output panel shows: the job under way, or else how the last one ended."""

    job: Job | None = None
    written: Path | None = None
    error: str = ""


def watch(job: Job) -> None:
    """A script waits for it."""
    Outcome.job, Outcome.written, Outcome.error = job, None, ""
    if bpy.app.background:
        _conclude(job)
    else:
        bpy.app.timers.register(_poll, persistent=True)


def _poll() -> float | None:
    job = Outcome.job
    if job and not job.running:
        try:
            _conclude(job)
            _show_picture(job.output)
        except StratalifeError as error:
            Outcome.error = str(error)
    redraw(bpy.context, "UI")
    return _POLL_SECONDS if Outcome.job else None


def _conclude(job: Job) -> None:
    Outcome.job = None
    job.finish()
    Outcome.written = job.output
    remove(job.scene)
    remove_if_empty(job.scene.parent)


def _show_picture(path: Path) -> None:
    """In a window of its own, as F12 does."""
    manager: Any = bpy.context.window_manager
    if path.suffix.lower() not in PICTURES:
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
    if Outcome.job:
        Outcome.job.stop()
        Outcome.job = None
    if bpy.app.timers.is_registered(_poll):
        bpy.app.timers.unregister(_poll)
