"""Reading a picture file as a viewer shows it."""

import math
from pathlib import Path
from typing import Any, cast

import bpy
import numpy as np

from ...engine.arrays import Floats
from ...errors import StratalifeError
from ...files import read_bytes
from ...formats.colors import linear_to_srgb
from ...formats.exif import read_orientation, turn_upright
from ..blender.colors import to_rec709

_MAX_PICTURE_SIDE = 2048
"""Larger pictures are scaled down to at most this many pixels along each side."""
_MAX_FILE_BYTES = 2**31


def read_picture(path: Path) -> Floats:
    """Return a picture as a (height, width, 4) array of sRGB and straight alpha, top row first."""
    orientation = read_orientation(read_bytes(path, _MAX_FILE_BYTES))
    image = bpy.data.images.load(str(path.resolve()))
    try:
        width, height = image.size
        if not width * height:
            raise StratalifeError(
                f"Cannot read {path}: it is not a picture that Blender knows. Save it as PNG or JPEG."
            )
        if (step := math.ceil(max(width, height) / _MAX_PICTURE_SIDE)) > 1:
            image.scale(max(width // step, 1), max(height // step, 1))
        return turn_upright(read_pixels(image), orientation)
    finally:
        bpy.data.images.remove(image)


def read_pixels(image: bpy.types.Image) -> Floats:
    """Return an image as `read_picture` does a file."""
    pixels = np.empty((image.size[1], image.size[0], 4), np.float32)
    if not pixels.size:
        raise StratalifeError(f"The image {image.name} has no pixels. Its file may be missing.")
    cast(Any, image.pixels).foreach_get(pixels.ravel())
    if image.is_float:
        # Blender holds these in its working space, multiplied by their alpha.
        pixels[..., :3] = linear_to_srgb(to_rec709(pixels[..., :3] / pixels[..., 3:].clip(1e-6)))
    return pixels[::-1]
