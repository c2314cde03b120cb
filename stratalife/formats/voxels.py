"""Triangles as the cells that they cover or enclose."""

from collections.abc import Iterator

import numpy as np

from ..engine.arrays import Flags, Floats, Ints

_OFF_CENTRE = np.array([0.500137, 0.500291])
"""Where a column is tested. Exactly in its middle, it would often run along the edge between two triangles."""

_TESTS_AT_ONCE = 2**20


def find_covered_columns(triangles: Floats, size: tuple[int, int]) -> Flags:
    """(x, y) the columns that any of (n, 3, 3) triangles crosses. Cell i spans from i to i + 1."""
    found = np.zeros(size, bool)
    for x, y, _, _ in _crossings(triangles, size):
        found[x, y] = True
    return found


def find_enclosed_cells(triangles: Floats, size: tuple[int, ...]) -> Flags:
    """(x, y, z) the cells whose middles a closed surface encloses. Parts of it may overlap."""
    entered = np.zeros((size[0], size[1], size[2] + 1), np.int32)
    crossed = np.zeros_like(entered)
    for x, y, z, side in _crossings(triangles, (size[0], size[1])):
        at = x, y, np.ceil(z - 0.5).astype(int).clip(0, size[2])
        np.add.at(entered, at, side)
        np.add.at(crossed, at, 1)
    depth = entered.cumsum(axis=2)
    # Where faces disagree about which side is out, a column does not come back to 0. Counting crossings still works.
    found: Flags = np.where(depth[..., -1:] == 0, depth != 0, crossed.cumsum(axis=2) % 2 == 1)[..., :-1]
    return found


def count_open_edges(triangles: Floats) -> int:
    """How many edges border a hole. Corners at the same place count as one, as they do in imported meshes."""
    _, corners = np.unique(triangles.reshape(-1, 3).astype(np.float32) + 0.0, axis=0, return_inverse=True)
    a = corners.reshape(-1, 3).astype(np.int64)
    b = np.roll(a, 1, axis=1)
    _, uses = np.unique((np.minimum(a, b) << 32 | np.maximum(a, b))[a != b], return_counts=True)
    return int((uses % 2).sum())


def _crossings(triangles: Floats, size: tuple[int, int]) -> Iterator[tuple[Ints, Ints, Floats, Ints]]:
    """Each column and triangle that meet: the column's x and y, the height, and +1 or -1 for the way it faces."""
    flat = triangles[..., :2] - _OFF_CENTRE
    low = np.ceil(flat.min(axis=1)).clip(0, size).astype(int)
    spans = np.floor(flat.max(axis=1) + 1).clip(0, size).astype(int) - low
    ends = spans.prod(axis=1).cumsum()
    for first in range(0, int(ends.max(initial=0)), _TESTS_AT_ONCE):
        tests = np.arange(first, min(first + _TESTS_AT_ONCE, ends[-1]))
        which = np.searchsorted(ends, tests, side="right")
        columns = low[which] + np.column_stack(np.divmod(ends[which] - 1 - tests, spans[which, 1]))
        corners = flat[which] - columns[:, None]
        a, b = np.roll(corners, -1, axis=1), np.roll(corners, -2, axis=1)
        weights = a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]
        hit = (weights > 0).all(axis=1) | (weights < 0).all(axis=1)
        area = weights[hit].sum(axis=1)
        height = (weights[hit] * triangles[which[hit], :, 2]).sum(axis=1) / area
        yield columns[hit, 0], columns[hit, 1], height, np.sign(area).astype(np.int32)
