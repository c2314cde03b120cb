"""Finding the grid cells that a mesh's triangles enclose."""

from collections.abc import Iterator

import numpy as np

from ..engine.arrays import Flags, Floats, Ints

_RAY_OFFSET = np.array([0.500137, 0.500291])
"""Where a vertical ray passes through its column. In the exact middle, it would often hit a triangle's edge."""

_TESTS_PER_BATCH = 2**20


def find_enclosed_cells(triangles: Floats, size: tuple[int, ...]) -> Flags:
    """Return an (x, y, z) mask of the cells whose centres are inside a closed surface. Its parts may overlap."""
    signed_crossings = np.zeros((size[0], size[1], size[2] + 1), np.int32)
    crossings = np.zeros_like(signed_crossings)
    for x, y, z, facing in _find_crossings(triangles, (size[0], size[1])):
        cell_above = (x, y, np.ceil(z - 0.5).astype(int).clip(0, size[2]))
        np.add.at(signed_crossings, cell_above, facing)
        np.add.at(crossings, cell_above, 1)

    winding = signed_crossings.cumsum(axis=2)
    # Where some normals are flipped, a column's winding number does not return to 0. The even-odd rule still works.
    inside: Flags = np.where(winding[..., -1:] == 0, winding != 0, crossings.cumsum(axis=2) % 2 == 1)
    return inside[..., :-1]


def _find_crossings(triangles: Floats, size: tuple[int, int]) -> Iterator[tuple[Ints, Ints, Floats, Ints]]:
    """Yield batches of the places where a column's ray hits a triangle.

    A batch is the columns' x and y, the heights, and +1 or -1 for whether each triangle faces up or down.
    """
    # Each triangle is tested against every column in its bounding box. The tests are numbered consecutively.
    projected = triangles[..., :2] - _RAY_OFFSET
    box_corners = np.ceil(projected.min(axis=1)).clip(0, size).astype(int)
    box_sizes = np.floor(projected.max(axis=1) + 1).clip(0, size).astype(int) - box_corners
    test_ends = box_sizes.prod(axis=1).cumsum()

    for first_test in range(0, int(test_ends.max(initial=0)), _TESTS_PER_BATCH):
        tests = np.arange(first_test, min(first_test + _TESTS_PER_BATCH, test_ends[-1]))
        faces = np.searchsorted(test_ends, tests, side="right")
        columns = box_corners[faces] + np.column_stack(np.divmod(test_ends[faces] - 1 - tests, box_sizes[faces, 1]))

        # A ray hits a triangle if its three barycentric weights have the same sign.
        corners = projected[faces] - columns[:, None]
        a = np.roll(corners, -1, axis=1)
        b = np.roll(corners, -2, axis=1)
        weights = a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]
        is_hit = (weights > 0).all(axis=1) | (weights < 0).all(axis=1)

        areas = weights[is_hit].sum(axis=1)
        heights = (weights[is_hit] * triangles[faces[is_hit], :, 2]).sum(axis=1) / areas
        yield columns[is_hit, 0], columns[is_hit, 1], heights, np.sign(areas).astype(np.int32)
