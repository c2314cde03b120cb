"""Pictures laid over a world: round the sphere as a map, flat on the plane, upright in a volume."""

import math
from typing import Any

import numpy as np

from ...engine.arrays import Floats, Ints
from ...errors import StratalifeError
from ..schema.recipe import Recipe
from ..worlds.registry import get_world_type, make_world
from ..worlds.world_type import PictureAreas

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


def locate_cells(
    recipe: Recipe, cells: Ints, width: int, height: int, middle: tuple[float, float] | None = None
) -> PictureAreas:
    """Return where cells fall in a picture that has the start's size and position. It is scaled about `middle`."""
    areas = get_world_type(recipe).locate_in_picture(recipe, cells, width, height)
    start = recipe.start
    if (start.scale, start.x, start.y) == (1, 0, 0):
        return areas
    world_width, world_height = areas.world_size or (width, height)
    column, row = middle or (width / 2, height / 2)
    return PictureAreas(
        column + (areas.column - column - start.x * world_width / 2) / start.scale,
        row + (areas.row - row + start.y * world_height / 2) / start.scale,
        areas.half_width / start.scale,
        areas.half_height / start.scale,
    )


def place_pixels(
    recipe: Recipe, pixels: Floats, width: int, height: int, middle: tuple[float, float] | None = None
) -> Floats:
    """Return where (n, 2) columns and rows of a picture lie on a board, among its cells' centres."""
    world = make_world(recipe)
    cell = np.array([world.middle_cell], world.dtype)
    area = locate_cells(recipe, cell, width, height, middle)
    steps = (pixels - (area.column[0], area.row[0])) / (2 * area.half_width) * (1, -1)
    places: Floats = world.centres(cell) + np.pad(steps, ((0, 0), (0, 1)))
    return places


def sample_picture(picture: Floats, areas: PictureAreas, outside: float | None) -> Floats:
    """Return the mean of a (height, width, channels) picture over each cell, as (cells, channels).

    A cell past the picture's edges gets `outside`, or the nearest pixels' value if that is None.
    """
    height, width, _ = picture.shape
    left, right = _find_pixel_range(areas.column, areas.half_width, width)
    top, bottom = _find_pixel_range(areas.row, areas.half_height, height)

    # A summed-area table gives the total of any rectangle from its four corners.
    sums = np.pad(picture.cumsum(axis=0, dtype=float).cumsum(axis=1), ((1, 0), (1, 0), (0, 0)))
    totals = sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]
    means: Floats = totals / ((right - left) * (bottom - top))[:, None]
    if outside is not None:
        means[(areas.column < 0) | (areas.column > width) | (areas.row < 0) | (areas.row > height)] = outside
    return means


def make_family_settings(pixels: Floats) -> dict[str, Any]:
    """Return the settings, by key, that give founders a picture's colours and colour the figure by family."""
    picture = normalize_pixels(pixels)
    return {
        "family.picture": _write_swatch(picture),
        "family.picture_size": picture.shape[1::-1],
        "family.source": "picture",
        "look.color_by": "family",
    }


def sample_family_picture(recipe: Recipe, cells: Ints) -> Floats:
    """Return each cell's sRGB colour in `family.picture`."""
    swatch = read_swatch(recipe.family.picture)
    width, height = recipe.family.picture_size if all(recipe.family.picture_size) else swatch.shape[1::-1]
    block_side = math.ceil(max(width, height) / max(swatch.shape[:2]))
    column, row, half_width, half_height, _ = locate_cells(recipe, cells, width, height)
    areas = PictureAreas(column / block_side, row / block_side, half_width / block_side, half_height / block_side)
    return sample_picture(swatch, areas, outside=None)


def read_swatch(text: str) -> Floats:
    """Return the text of `family.picture` as (height, width, 3) sRGB."""
    rows = [[int(digit, 16) for digit in row] for row in text.split()]
    picture: Floats = np.array(rows).reshape(len(rows), -1, 3) / 15
    return picture


def _write_swatch(picture: Floats) -> str:
    """Return a picture as text that is small enough to keep in a recipe, with one hexadecimal digit per channel.

    What is transparent has no colour of its own, so it takes that of the opaque pixels beside it.
    """
    alpha = picture[..., 3:] if picture[..., 3].any() else np.ones_like(picture[..., 3:])
    sums = np.concatenate([picture[..., :3] * alpha, alpha], axis=2, dtype=float)
    block_side = math.ceil(max(sums.shape[:2]) / _MAX_SWATCH_SIDE)
    for axis in (0, 1):
        sums = np.add.reduceat(sums, np.arange(0, sums.shape[axis], block_side), axis)
    while not sums[..., 3].all():
        padded = np.pad(sums, ((1, 1), (1, 1), (0, 0)))
        beside = padded[:-2, 1:-1] + padded[2:, 1:-1] + padded[1:-1, :-2] + padded[1:-1, 2:]
        sums = np.where(sums[..., 3:] > 0, sums, beside)
    colors = sums[..., :3] / sums[..., 3:]
    digits = np.rint(colors * 15).astype(int)
    return "".join("".join(f"{digit:x}" for digit in row.ravel()) + "\n" for row in digits)


def _find_pixel_range(middle: Floats, half_size: Floats | float, pixel_count: int) -> tuple[Ints, Ints]:
    """Return where each cell's pixels start and stop along one axis. Every cell gets at least one pixel."""
    is_under_a_pixel = half_size < 0.5
    start = np.where(is_under_a_pixel, np.floor(middle), np.rint(middle - half_size)).astype(int)
    start = start.clip(0, pixel_count - 1)
    stop = np.where(is_under_a_pixel, start + 1, np.rint(middle + half_size).astype(int))
    return start, stop.clip(start + 1, pixel_count)
