"""Rendering one frame to a picture file."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy

from ...files import IMAGE_FORMATS, replace_atomically
from . import worker
from .blender_errors import translate_blender_errors
from .interrupts import defer_interrupt


def render_still(scene: Any, path: Path, report: Callable[[float], None] = lambda share: None) -> None:
    """Render the current frame. `report` hears what share of the samples is done."""

    def on_status(status: str, *_: Any) -> None:
        if found := re.search(r"(?:Sample|Rendering) (\d+) ?/ ?(\d+)", status):
            report(int(found[1]) / int(found[2]))

    settings, file_format = scene.render.image_settings, IMAGE_FORMATS[path.suffix.lower()]
    worker.set_format(settings, file_format)
    settings.color_mode = "RGBA" if scene.render.film_transparent and file_format != "JPEG" else "RGB"
    listeners: list[Any] = bpy.app.handlers.render_stats
    listeners.append(on_status)
    try:
        with translate_blender_errors(f"Cannot render {path}"), defer_interrupt():
            image = worker.render_frame(scene)
    finally:
        listeners.remove(on_status)
    with translate_blender_errors(f"Cannot write {path}"), replace_atomically(path) as partial:
        image.save_render(str(partial), scene=scene)
