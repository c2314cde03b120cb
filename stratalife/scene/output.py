"""Scenes in and out of files, and pictures of them."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy

from ..errors import StratalifeError
from ..files import PICTURES, replacing
from . import worker
from .interrupts import interrupt_deferred


def open_scene(path: Path) -> Any:
    with blender_failing_as(f"Cannot open {path}"):
        bpy.ops.wm.open_mainfile(filepath=str(path.resolve()), use_scripts=False)
    return bpy.context.scene


def save_scene(path: Path) -> None:
    with blender_failing_as(f"Cannot write {path}"), replacing(path) as partial:
        bpy.ops.wm.save_as_mainfile(filepath=str(partial), compress=True, copy=True, relative_remap=False)


def save_copy(path: Path) -> None:
    """For another Blender to render. Relative paths still lead to their files."""
    with blender_failing_as(f"Cannot write {path}"):
        bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True, relative_remap=True, compress=True)


def render_still(scene: Any, path: Path, report: Callable[[float], None] = lambda share: None) -> None:
    """Render the current frame. `report` hears what share of the samples is done."""

    def on_status(status: str, *_: Any) -> None:
        if found := re.search(r"(?:Sample|Rendering) (\d+) ?/ ?(\d+)", status):
            report(int(found[1]) / int(found[2]))

    settings, file_format = scene.render.image_settings, PICTURES[path.suffix.lower()]
    worker.set_format(settings, file_format)
    settings.color_mode = "RGBA" if scene.render.film_transparent and file_format != "JPEG" else "RGB"
    listeners: list[Any] = bpy.app.handlers.render_stats
    listeners.append(on_status)
    try:
        with blender_failing_as(f"Cannot render {path}"), interrupt_deferred():
            image = worker.render(scene)
    finally:
        listeners.remove(on_status)
    with blender_failing_as(f"Cannot write {path}"), replacing(path) as partial:
        image.save_render(str(partial), scene=scene)


@contextmanager
def blender_failing_as(failure: str) -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        raise StratalifeError(f"{failure}: {reported(error)}") from None


def reported(error: Exception) -> str:
    """What a failed operator said. Of a traceback, the line that names the cause."""
    said = str(error).removeprefix("Error: ").strip()
    causes = re.findall(r"(?m)^\w+: (.*)$", said.partition("\nLocation: ")[0]) if "Traceback" in said else []
    return str(causes[-1]) if causes else said
