"""Turning arrays and picture files into icons that Blender can show."""

from pathlib import Path

import bpy
import bpy.utils.previews
import numpy as np
from bpy.utils.previews import ImagePreviewCollection

from ...engine.arrays import Floats
from ..session import SESSION

_ICON_SIZE = 32


def make_icon(name: str, pixels: Floats) -> int:
    """Return the id of an icon made from sRGB pixels of shape (side, side, 3), top row first.

    The side must be a multiple of 32. An earlier icon of the same name is overwritten.
    """
    side = len(pixels)
    rgba = np.dstack([pixels, np.ones((side, side))])[::-1]
    block = side // _ICON_SIZE
    small_rgba = rgba.reshape(_ICON_SIZE, block, _ICON_SIZE, block, 4).mean(axis=(1, 3))

    previews = _ensure_previews()
    preview = previews.get(name) or previews.new(name)
    preview.image_size = (side, side)
    preview.icon_size = (_ICON_SIZE, _ICON_SIZE)
    preview.image_pixels_float = rgba.ravel().tolist()  # type: ignore[assignment]  # The stubs say float.
    preview.icon_pixels_float = small_rgba.ravel().tolist()
    return int(preview.icon_id)


def load_icon(path: Path) -> int:
    """Return the id of a picture file's icon. The file is read again only if it has changed."""
    name = f"{path} {path.stat().st_mtime_ns}"
    previews = _ensure_previews()
    preview = previews.get(name) or previews.load(name, str(path), "IMAGE")
    return int(preview.icon_id)


def _ensure_previews() -> ImagePreviewCollection:
    if SESSION.previews is None:
        SESSION.previews = bpy.utils.previews.new()
        SESSION.cleanup.callback(bpy.utils.previews.remove, SESSION.previews)
    return SESSION.previews
