"""Thumbnails for pickers."""

from pathlib import Path
from typing import Any

import bpy
import bpy.utils.previews
import numpy as np

from ...engine.arrays import Floats
from ...session import SESSION


def make_icon(name: str, pixels: Floats) -> int:
    """From (side, side, 3) sRGB, top row first. The side is a multiple of 32."""
    preview = _collection().get(name) or _collection().new(name)
    side = len(pixels)
    opaque = np.dstack([pixels, np.ones((side, side))])[::-1]
    preview.image_size, preview.icon_size = (side, side), (32, 32)
    preview.image_pixels_float = opaque.ravel().tolist()
    preview.icon_pixels_float = opaque.reshape(32, side // 32, 32, side // 32, 4).mean(axis=(1, 3)).ravel().tolist()
    return int(preview.icon_id)


def load_icon(path: Path) -> int:
    name = f"{path} {path.stat().st_mtime_ns}"
    return int((_collection().get(name) or _collection().load(name, str(path), "IMAGE")).icon_id)


def _collection() -> Any:
    if SESSION.previews is None:
        SESSION.previews = bpy.utils.previews.new()
        SESSION.cleanup.callback(bpy.utils.previews.remove, SESSION.previews)
    return SESSION.previews
