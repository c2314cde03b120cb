"""Rendering one frame to a picture file."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Scene

from ...files import IMAGE_FORMATS, replace_atomically
from . import worker
from .blender_errors import translate_blender_errors
from .interrupts import defer_interrupt


def render_still(scene: Scene, path: Path, report: Callable[[float], None] = lambda share: None) -> None:
    """Render the current frame to a file. `report` is called with the share of the samples that is done."""

    def on_status(status: str, *_: Any) -> None:
        if match := re.search(r"(?:Sample|Rendering) (\d+) ?/ ?(\d+)", status):
            report(int(match[1]) / int(match[2]))

    settings = scene.render.image_settings
    file_format = IMAGE_FORMATS[path.suffix.lower()]
    worker.set_format(settings, file_format)
    settings.color_mode = "RGBA" if scene.render.film_transparent and file_format != "JPEG" else "RGB"
    handlers: list[Any] = bpy.app.handlers.render_stats
    handlers.append(on_status)
    try:
        with translate_blender_errors(f"Cannot render {path}"), defer_interrupt():
            image = worker.render_frame(scene)
    finally:
        handlers.remove(on_status)
    with translate_blender_errors(f"Cannot write {path}"), replace_atomically(path) as partial:
        image.save_render(str(partial), scene=scene)
