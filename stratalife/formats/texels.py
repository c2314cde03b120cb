"""Finding which triangle of a UV map lies at each pixel."""

from typing import NamedTuple

import numpy as np

from ..engine.arrays import NOWHERE, Floats, Ints


class Texels(NamedTuple):
    pixels: Ints
    """Numbered row by row from the top left. Where triangles overlap, a pixel comes more than once."""
    triangles: Ints
    weights: Floats
    """(texels, 3) of the triangle's corners."""


def list_texels(uvs: Floats, size: int) -> Texels:
    """Return the pixels of a square picture whose centres lie in (triangles, 3, 2) UVs."""
    # The shift keeps a centre from lying just on an edge, where it would be in two triangles or in none.
    points = (uvs.astype(float) * (1, -1) + (0, 1)) * size - (0.50013, 0.50029)
    matrices = np.concatenate([points, np.ones((len(points), 3, 1))], axis=2)
    (solid,) = np.nonzero(np.abs(np.linalg.det(matrices)) > 1e-9)
    # Each corner's weight is a linear function of x and y.
    slopes = np.linalg.inv(matrices[solid])
    top, bottom = (
        bound.clip(0, size).astype(np.intp)
        for bound in np.ceil([points[solid, :, 1].min(axis=1), points[solid, :, 1].max(axis=1)])
    )
    triangles, rows = _expand(top, bottom)

    across = slopes[triangles, 0]
    at_zero = slopes[triangles, 1] * rows[:, None] + slopes[triangles, 2]
    with np.errstate(divide="ignore", invalid="ignore"):
        zeros = -at_zero / across
    left = np.ceil(np.where(across > 0, zeros, -np.inf).max(axis=1)).clip(0, size).astype(np.intp)
    right = np.ceil(np.where(across < 0, zeros, np.inf).min(axis=1)).clip(0, size).astype(np.intp)
    lines, columns = _expand(left, right)
    weights = across.take(lines, axis=0) * columns[:, None] + at_zero.take(lines, axis=0)
    return Texels(rows[lines] * size + columns, solid[triangles][lines], weights.astype(np.float32))


def add_margin(picture: Ints, width: int) -> Ints:
    """Return a picture of numbers in which those beside NOWHERE have spread into it by so many pixels."""
    padded = np.pad(picture, 1, constant_values=NOWHERE)
    inner = padded[1:-1, 1:-1]
    for _ in range(width):
        for neighbours in (padded[1:-1, :-2], padded[1:-1, 2:], padded[:-2, 1:-1], padded[2:, 1:-1]):
            np.copyto(inner, neighbours.copy(), where=inner == NOWHERE)
    return inner


def _expand(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Return each number of each range, after the index of its range."""
    counts = np.maximum(ends - starts, 0)
    ranges = np.repeat(np.arange(len(counts)), counts)
    return ranges, np.arange(len(ranges)) + (starts - counts.cumsum() + counts)[ranges]
