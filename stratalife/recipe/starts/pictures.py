"""Pictures laid over a world: round the sphere as a map, flat on the plane, upright in a volume."""

import math

import numpy as np

from ...engine.arrays import Floats, Ints
from ...errors import StratalifeError
from ..schema.recipe import Recipe
from ..worlds.registry import get_world_type

_MAX_SWATCH_SIDE = 64


def normalize_pixels(pixels: Floats) -> Floats:
    """Convert grey, RGB or RGBA pixels, in floats or integers, to (height, width, 4) sRGB and alpha from 0 to 1."""
    values = np.atleast_3d(pixels)
    if np.ndim(pixels) not in (2, 3) or not values.size or values.shape[2] > 4 or values.dtype.kind not in "biuf":
        raise StratalifeError(
            f"A picture must be rows of grey, RGB or RGBA pixels, not an array of {np.shape(pixels)}."
        )

    if values.dtype.kind in "bf" or values.max() <= 1:
        white = 1
    elif values.max() <= 255:
        white = 255
    else:
        white = 65535
    values = np.nan_to_num(values.astype(np.float32) / white).clip(0, 1)

    channels = values.shape[2]
    colors = values[..., :3] if channels > 2 else values[..., [0, 0, 0]]
    alpha = values[..., -1:] if channels in (2, 4) else np.ones_like(values[..., :1])
    return np.concatenate([colors, alpha], axis=2)


def sample_picture(picture: Floats, recipe: Recipe, cells: Ints, outside: float | None) -> Floats:
    """Return the mean of a (height, width, channels) picture over each cell, as (cells, channels).

    A cell past the picture's edges gets `outside`, or the nearest pixels' value if that is None.
    """
    height, width, _ = picture.shape
    areas = get_world_type(recipe).locate_in_picture(recipe, cells, width, height)
    left, right = _find_pixel_range(areas.column, areas.half_width, width)
    top, bottom = _find_pixel_range(areas.row, areas.half_height, height)

    # A summed-area table gives the total of any rectangle from its four corners.
    sums = np.pad(picture.cumsum(axis=0, dtype=float).cumsum(axis=1), ((1, 0), (1, 0), (0, 0)))
    totals = sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]
    means: Floats = totals / ((right - left) * (bottom - top))[:, None]
    if outside is not None:
        means[(areas.column < 0) | (areas.column > width) | (areas.row < 0) | (areas.row > height)] = outside
    return means


def make_family_settings(pixels: Floats) -> dict[str, str]:
    """Return the settings, by key, that give founders a picture's colours and colour the figure by family."""
    return {"family.picture": _write_swatch(pixels), "family.source": "picture", "look.color_by": "family"}


def read_swatch(text: str) -> Floats:
    """Return the text of `family.picture` as (height, width, 3) sRGB."""
    rows = [[int(digit, 16) for digit in row] for row in text.split()]
    picture: Floats = np.array(rows).reshape(len(rows), -1, 3) / 15
    return picture


def _write_swatch(pixels: Floats) -> str:
    """Return a picture as text that is small enough to keep in a recipe, with one hexadecimal digit per channel."""
    colors = normalize_pixels(pixels)[..., :3]
    block_side = math.ceil(max(colors.shape[:2]) / _MAX_SWATCH_SIDE)
    for axis in (0, 1):
        block_starts = np.arange(0, colors.shape[axis], block_side)
        block_sizes = np.diff(block_starts, append=colors.shape[axis])
        block_sums = np.add.reduceat(colors, block_starts, axis)
        colors = block_sums / block_sizes.reshape((-1, 1, 1) if axis == 0 else (-1, 1))
    digits = np.rint(colors * 15).astype(int)
    return "".join("".join(f"{digit:x}" for digit in row.ravel()) + "\n" for row in digits)


def _find_pixel_range(middle: Floats, half_size: Floats | float, pixel_count: int) -> tuple[Ints, Ints]:
    """Return where each cell's pixels start and stop along one axis. Every cell gets at least one pixel."""
    is_under_a_pixel = half_size < 0.5
    start = np.where(is_under_a_pixel, np.floor(middle), np.rint(middle - half_size)).astype(int)
    start = start.clip(0, pixel_count - 1)
    stop = np.where(is_under_a_pixel, start + 1, np.rint(middle + half_size).astype(int))
    return start, stop.clip(start + 1, pixel_count)
