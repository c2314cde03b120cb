"""Images that hold numbers."""

from pathlib import Path

import bpy
import numpy as np
from bpy.types import Image

from ...engine.arrays import Floats


def make_data_image(name: str, pixels: Floats) -> Image:
    """Return a new image of (height, width, 4) numbers, bottom row first, which Blender will not convert."""
    height, width, _ = pixels.shape
    image = bpy.data.images.new(name, width, height, alpha=True, float_buffer=True, is_data=True)
    image.alpha_mode = "CHANNEL_PACKED"
    image.use_half_precision = False
    image.pixels.foreach_set(np.ascontiguousarray(pixels, np.float32).ravel())  # type: ignore[attr-defined]
    return image


def write_exr(picture: Floats, path: Path) -> None:
    """`picture` is (height, width, 3), top row first."""
    image = make_data_image(path.name, np.pad(picture[::-1], ((0, 0), (0, 0), (0, 1)), constant_values=1))
    try:
        image.file_format = "OPEN_EXR"
        image.save(filepath=str(path))
    finally:
        bpy.data.images.remove(image)
