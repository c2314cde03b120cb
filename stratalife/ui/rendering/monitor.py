"""Following the render job, and recording how it ended for the Output panel."""

from pathlib import Path
from typing import cast

import bpy
from bpy.types import Area, SpaceImageEditor

from ...errors import StratalifeError, warn_user
from ...files import IMAGE_FORMATS, remove_file
from ...scene.output.frames_folder import get_frames_folder, remove_resume_file
from ..context import redraw_regions
from ..session import SESSION, RenderStatus
from .job import RenderJob

_POLL_SECONDS = 0.5


def watch_job(job: RenderJob) -> None:
    """Follow the job with a timer. In background mode, where a script is the caller, wait for it instead."""
    SESSION.render = RenderStatus(job, warnings=job.warnings)
    if bpy.app.background:
        try:
            _finish_job(job)
        finally:
            for warning in job.warnings:
                warn_user(warning)
    else:
        bpy.app.timers.register(_poll_job, persistent=True)


def stop_job() -> None:
    """Kill the running job, if there is one, and stop following it."""
    if SESSION.render.job:
        SESSION.render.job.stop()
        SESSION.render.job = None
    if bpy.app.timers.is_registered(_poll_job):
        bpy.app.timers.unregister(_poll_job)


def _poll_job() -> float | None:
    """Update the sidebar, and return the seconds until the next call, or None once the job has ended."""
    job = SESSION.render.job
    if job and not job.running:
        try:
            _finish_job(job)
            if job.output.suffix.lower() in IMAGE_FORMATS and job.output.exists():
                _show_picture(job.output)
        except StratalifeError as error:
            SESSION.render.error = str(error)
            SESSION.render.log = job.log_path if job.log_path.exists() else None
    redraw_regions(bpy.context, "UI")
    return _POLL_SECONDS if SESSION.render.job else None


def _finish_job(job: RenderJob) -> None:
    """Wait for the job. If it succeeds, record its output and delete its copy of the scene."""
    SESSION.render.job = None
    job.finish()
    SESSION.render.written = job.output if job.output.exists() else job.output.parent
    if job.scene.parent == get_frames_folder(job.output):
        remove_resume_file(job.scene)
    else:
        remove_file(job.scene)


def _show_picture(path: Path) -> None:
    """Show a picture in an image editor. If there is none, open one as F12 does."""
    image = bpy.data.images.load(str(path), check_existing=True)
    image.reload()
    if not _find_image_editors():
        with bpy.context.temp_override(window=bpy.context.window_manager.windows[0]):
            bpy.ops.render.view_show("INVOKE_DEFAULT")
    if editors := _find_image_editors():
        cast(SpaceImageEditor, editors[-1].spaces.active).image = image


def _find_image_editors() -> list[Area]:
    windows = bpy.context.window_manager.windows
    return [area for window in windows for area in window.screen.areas if area.type == "IMAGE_EDITOR"]
