"""A film's frames: which they are, how large, and rendering one."""

import os
from pathlib import Path
from typing import Any, cast

import bpy
from bpy.types import Image, ImageFormatSettings, Scene

from .png_files import darken_clear_pixels, read_png_size


def get_frame_path(folder: Path, frame: int) -> Path:
    return folder / f"{frame:07}.png"


def list_film_frames(scene: Scene) -> range:
    return range(scene.frame_start, scene.frame_end + 1, scene.frame_step)


def set_format(settings: ImageFormatSettings, file_format: str) -> None:
    if hasattr(settings, "media_type"):
        settings.media_type = "VIDEO" if file_format == "FFMPEG" else "IMAGE"
    settings.file_format = cast(Any, file_format)


def render_frame(scene: Scene) -> Image:
    """Render the current frame and return it as an image, for the caller to save.

    Blender is not given the output path, because it would read a `#` or braces in it as placeholders.
    """
    # Blender would note the .blend's path in the picture. It stays only where the user has it burnt in.
    is_noted = scene.render.use_stamp_filename
    scene.render.use_stamp_filename = is_noted and scene.render.use_stamp
    try:
        if bpy.ops.render.render(scene=scene.name) != {"FINISHED"}:
            raise KeyboardInterrupt
    finally:
        scene.render.use_stamp_filename = is_noted
    return next(image for image in bpy.data.images if image.type == "RENDER_RESULT")


def save_frame(image: Image, scene: Scene, path: Path) -> None:
    """Save a rendered frame in the scene's format."""
    image.save_render(str(path), scene=scene)
    settings = scene.render.image_settings
    if (settings.file_format, settings.color_mode) == ("PNG", "RGBA") and read_png_size(path):
        darken_clear_pixels(path)


def get_frame_size(scene: Scene) -> tuple[int, int]:
    """Return the width and height of a rendered frame, which may be cropped to the render region."""
    width, height = (end - start for start, end in get_rendered_pixels(scene))
    return width, height


def get_rendered_pixels(scene: Scene) -> list[tuple[int, int]]:
    """Return the first column of a rendered frame and the one past its last, and then the same for its rows."""
    render = scene.render
    is_cropped = render.use_border and render.use_crop_to_border
    spans = []
    for axis in "xy":
        side = getattr(render, f"resolution_{axis}") * render.resolution_percentage // 100
        low, high = (getattr(render, f"border_{end}_{axis}") for end in ("min", "max")) if is_cropped else (0, 1)
        spans.append((int(low * side), int(high * side)))
    return spans


def check_disk_space(path: Path) -> None:
    """Raise an error if the file cannot grow, since it may then have been cut short.

    Blender reports success even when the disk fills.
    """
    size = path.stat().st_size
    try:
        with path.open("ab") as file:
            file.write(os.urandom(2**16))
    except OSError as error:
        raise RuntimeError(f"there is no room in {path.parent.parent} ({error.strerror}).") from None
    os.truncate(path, size)
