"""Pictures laid over a world: round the sphere as a map, flat on the plane, upright in a volume."""

import numpy as np

from ...engine.arrays import Floats, Ints
from ...errors import StratalifeError
from ..schema.recipe import Recipe
from ..worlds.registry import get_sides, get_world_type, make_world

_SWATCH_SIDE = 64


def normalize_pixels(pixels: Floats) -> Floats:
    """(height, width, 4) sRGB and alpha from 0 to 1, from grey, RGB or RGBA in floats or whole numbers."""
    values = np.atleast_3d(pixels)
    if np.ndim(pixels) not in (2, 3) or not values.size or values.shape[2] > 4 or values.dtype.kind not in "biuf":
        raise StratalifeError(
            f"A picture must be rows of grey, RGB or RGBA pixels, not an array of {np.shape(pixels)}."
        )
    scale = 1 if values.dtype.kind in "bf" or values.max() <= 1 else 255 if values.max() <= 255 else 65535
    values, depth = np.nan_to_num(values.astype(np.float32) / scale).clip(0, 1), values.shape[2]
    alpha = values[..., -1:] if depth % 2 == 0 else np.ones_like(values[..., :1])
    return np.concatenate([values[..., :3] if depth > 2 else values[..., [0, 0, 0]], alpha], axis=2)


def sample_picture(picture: Floats, recipe: Recipe, cells: Ints, outside: float | None) -> Floats:
    """(cells, k) the mean of a (height, width, k) picture over each cell. Past its edges, `outside` or the nearest."""
    height, width, _ = picture.shape
    centres = make_world(recipe).centres(cells).astype(float)
    column, row, *half = get_world_type(recipe).locate_in_picture(centres, get_sides(recipe), width, height)
    sums = np.pad(picture.cumsum(axis=0, dtype=float).cumsum(axis=1), ((1, 0), (1, 0), (0, 0)))
    (left, right), (top, bottom) = _span(column, half[0], width), _span(row, half[1], height)
    totals = sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]
    means: Floats = totals / ((right - left) * (bottom - top))[:, None]
    if outside is not None:
        means[(column < 0) | (column > width) | (row < 0) | (row > height)] = outside
    return means


def _span(middle: Floats, half: Floats | float, size: int) -> tuple[Ints, Ints]:
    """At least one pixel."""
    low = np.where(half < 0.5, np.floor(middle), np.rint(middle - half)).astype(int).clip(0, size - 1)
    return low, np.where(half < 0.5, low + 1, np.rint(middle + half).astype(int)).clip(low + 1, size)


def make_family_settings(pixels: Floats) -> dict[str, str]:
    """By key, what gives founders the colours of a picture and shows them."""
    return {"family.picture": _write_swatch(pixels), "family.source": "picture", "look.color_by": "family"}


def _write_swatch(pixels: Floats) -> str:
    """A copy that is small enough to keep in a recipe."""
    colors = normalize_pixels(pixels)[..., :3]
    step = -(-max(colors.shape[:2]) // _SWATCH_SIDE)
    for axis in (0, 1):
        cuts = np.arange(0, colors.shape[axis], step)
        sizes = np.diff(cuts, append=colors.shape[axis])
        colors = np.add.reduceat(colors, cuts, axis) / sizes.reshape((-1, 1, 1) if axis == 0 else (-1, 1))
    return "".join("".join(f"{digit:x}" for digit in row.ravel()) + "\n" for row in np.rint(colors * 15).astype(int))


def read_swatch(text: str) -> Floats:
    rows = [[int(digit, 16) for digit in row] for row in text.split()]
    picture: Floats = np.array(rows).reshape(len(rows), -1, 3) / 15
    return picture
