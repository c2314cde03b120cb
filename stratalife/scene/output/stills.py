"""Rendering one frame to a picture file."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Image, Scene

from ...errors import warn_user
from ...files import IMAGE_FORMATS, replace_atomically
from ..blender.errors import translate_blender_errors
from .interrupts import defer_interrupt
from .painting import paint_if_alone
from .scene_checks import check_one_picture, warn_of_takeovers
from .worker.cards import render_with_fallback
from .worker.frames import render_frame, save_frame, set_format


def render_still(scene: Scene, path: Path, report: Callable[[float], None] = lambda share: None) -> None:
    """Render the current frame to a file, and leave the scene as it was. `report` is as in `render_picture`."""
    check_one_picture(scene)
    warn_of_takeovers(scene)
    with _preserve_settings(scene):
        image = render_picture(scene, path, report)
        settings = scene.render.image_settings
        file_format = IMAGE_FORMATS[path.suffix.lower()]
        set_format(settings, file_format)
        settings.color_mode = "RGBA" if scene.render.film_transparent and file_format != "JPEG" else "RGB"
        with translate_blender_errors(f"Cannot write {path}"), replace_atomically(path) as partial:
            if scene.render.use_multiview:
                # A new render learns that it is stereo only by being saved, which fails and writes a file per view.
                with suppress(RuntimeError):
                    image.save_render(str(partial.with_stem("views")), scene=scene)
            save_frame(image, scene, partial)


def render_picture(scene: Scene, path: Path, report: Callable[[float], None]) -> Image:
    """Render the current frame, for the caller to save at `path`. `report` hears the share of samples that is done."""

    def on_status(status: str, *_: Any) -> None:
        if match := re.search(r"(?:Sample|Rendering) (\d+) ?/ ?(\d+)", status):
            report(int(match[1]) / int(match[2]))

    handlers: list[Any] = bpy.app.handlers.render_stats
    handlers.append(on_status)
    try:
        with translate_blender_errors(f"Cannot render {path}"), defer_interrupt(), paint_if_alone(scene):
            return render_with_fallback(scene, render_frame, warn_user)
    finally:
        handlers.remove(on_status)


@contextmanager
def _preserve_settings(scene: Scene) -> Iterator[None]:
    """Put back the output format after the block, and the camera and the device, which a marker or a failure switches.

    A format changes other settings with it, of which a ledger would know nothing. So all are read, the format first.
    """
    settings = scene.render.image_settings
    properties: list[tuple[Any, str]] = [(scene, "camera"), (settings, "media_type"), (settings, "file_format")]
    properties.append((getattr(scene, "cycles", None), "device"))
    for owner in (settings, settings.linear_colorspace_settings, scene.render.ffmpeg):
        properties += [(owner, each.identifier) for each in owner.bl_rna.properties if not each.is_readonly]
    values = [(owner, name, getattr(owner, name)) for owner, name in properties if hasattr(owner, name)]
    try:
        yield
    finally:
        for owner, name, value in values:
            # An empty value is one that the format does not offer, and cannot be set.
            if value != "" and getattr(owner, name) != value:
                setattr(owner, name, value)
