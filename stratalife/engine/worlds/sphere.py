"""The cubed sphere: a cube with n x n cells on each face, inflated with equal angles."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..arrays import NOWHERE, Floats, Ints
from .table import TableWorld

# For each face: the direction of its columns, of its rows, and outward. Every frame is
# right-handed, so a choice made in a face's own terms is the same under any rotation of the cube.
_FRAMES = np.array(
    [
        [[0, 1, 0], [0, 0, 1], [1, 0, 0]],
        [[0, -1, 0], [0, 0, 1], [-1, 0, 0]],
        [[-1, 0, 0], [0, 0, 1], [0, 1, 0]],
        [[1, 0, 0], [0, 0, 1], [0, -1, 0]],
        [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
        [[1, 0, 0], [0, -1, 0], [0, 0, -1]],
    ]
)
_STEPS = [(u, v) for v in (-1, 0, 1) for u in (-1, 0, 1) if u or v]


@dataclass(frozen=True)
class Sphere(TableWorld):
    """Cell `(face * n + row) * n + column`, with faces in the order +X, -X, +Y, -Y, +Z, -Z."""

    n: int

    fixed_neighbours = "On the sphere a cell's neighbours are its eight nearest"
    outside = "across a corner"

    @property
    def neighbour_table(self) -> Ints:
        return _neighbour_table(self.n)

    @property
    def centre_table(self) -> Floats:
        return _centre_table(self.n)

    @property
    def cell_count(self) -> int:
        return 6 * self.n**2

    @property
    def middle_cell(self) -> int:
        """On the -Y face, which is the front in Blender."""
        return (3 * self.n + (self.n - 1) // 2) * self.n + self.n // 2

    def describe(self) -> str:
        return f"sphere of size {self.n}"

    def cells_at_offsets(self, anchors: Ints, offsets: Ints) -> Ints:
        """Offsets go right and down. They reach onto the four faces beside the anchor's, but not past a corner."""
        n = self.n
        face, row, column = np.unravel_index(np.broadcast_to(anchors, len(offsets)), (6, n, n))
        u, v = 2 * (column + offsets[:, 0]) + 1 - n, 2 * (row - offsets[:, 1]) + 1 - n
        fits = (np.minimum(np.abs(u), np.abs(v)) < n) & (np.maximum(np.abs(u), np.abs(v)) < 3 * n)
        return np.where(fits, _walk(face, u, v, n), NOWHERE)

    def cell_at(self, points: Floats) -> Ints:
        """Only a point's direction from the centre counts."""
        on_cube = points / np.abs(points).max(axis=1, keepdims=True)
        return _cell_on_cube(np.arctan(on_cube) * (4 * self.n / np.pi), self.n)


def _lattice(n: int) -> tuple[Ints, Ints, Ints]:
    """Each cell's face and its two coordinates there, in half cells from the face's middle."""
    face, row, column = np.indices((6, n, n)).reshape(3, -1)
    return face, 2 * column + 1 - n, 2 * row + 1 - n


def _on_cube(face: Ints, u: Ints, v: Ints, outward: Ints) -> Ints:
    points: Ints = np.einsum("in,nij->nj", np.array([u, v, outward]), _FRAMES[face])
    return points


def _cell_on_cube(points: Floats | Ints, n: int) -> Ints:
    face = (points @ _FRAMES[:, 2].T).argmax(axis=1)
    within = np.einsum("nij,nj->in", _FRAMES[face, :2], points)
    column, row = np.clip((within + n) // 2, 0, n - 1).astype(np.int32)
    cells: Ints = ((face * n + row) * n + column).astype(np.int32)
    return cells


@lru_cache(maxsize=4)
def _centre_table(n: int) -> Floats:
    face, u, v = _lattice(n)
    inflated = np.tan(_on_cube(face, u, v, np.full_like(u, n)) * (np.pi / 4 / n))
    centres: Floats = inflated / np.linalg.norm(inflated, axis=1, keepdims=True)
    return centres


def _walk(face: Ints, u: Ints, v: Ints, n: int) -> Ints:
    """The cells at these coordinates, folded down onto the next face where one is past an edge."""
    past = np.maximum(np.maximum(np.abs(u), np.abs(v)) - n, 0)
    return _cell_on_cube(_on_cube(face, np.clip(u, -n, n), np.clip(v, -n, n), n - past), n)


@lru_cache(maxsize=4)
def _neighbour_table(n: int) -> Ints:
    """(8, cells) the eight nearest cells, found in whole numbers so that no rounding breaks a tie."""
    face, u, v = _lattice(n)
    table = np.array([_walk(face, u + 2 * du, v + 2 * dv, n) for du, dv in _STEPS], np.intp)
    corners = np.flatnonzero((np.abs(u) == n - 1) & (np.abs(v) == n - 1))
    diagonal = [_STEPS.index(step) for step in zip(np.sign(u[corners]), np.sign(v[corners]), strict=True)]
    table[diagonal, corners] = _eighth_neighbours(corners, n)
    return table


def _eighth_neighbours(corners: Ints, n: int) -> Ints:
    """No cell lies diagonally past a corner, so a corner cell takes the next nearest.

    Which that is depends on n, and it always ties with its mirror image. Every corner takes the
    one on the same hand.
    """
    face, u, v = (values[corners] for values in _lattice(n))
    turned = u != v
    choices = []
    for ahead, aside in [(-2, 0), (2, 1), (2, 0)] if n > 2 else [(-2, 0)]:
        inward_u, inward_v = np.where(turned, aside, ahead), np.where(turned, ahead, aside)
        choices.append(_walk(face, u - 2 * np.sign(u) * inward_u, v - 2 * np.sign(v) * inward_v, n))
    centres = _centre_table(n)
    return max(choices, key=lambda cells: round(float(centres[cells[0]] @ centres[corners[0]]), 12))
