"""The cubed sphere: a cube with n x n cells on each face, inflated with equal angles."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ...errors import StratalifeError
from ..arrays import NOWHERE, Floats, Ints, remove_rounding_error
from ..rules.non_totalistic import NonTotalisticRule
from .table import TableWorld

# For each face: the direction of its columns, of its rows, and outward. These axes are always
# right-handed, so a choice made in a face's own coordinates is the same under any rotation of the cube.
_FACE_AXES = np.array(
    [
        [[0, 1, 0], [0, 0, 1], [1, 0, 0]],
        [[0, -1, 0], [0, 0, 1], [-1, 0, 0]],
        [[-1, 0, 0], [0, 0, 1], [0, 1, 0]],
        [[1, 0, 0], [0, 0, 1], [0, -1, 0]],
        [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
        [[1, 0, 0], [0, -1, 0], [0, 0, -1]],
    ]
)
_NEIGHBOUR_STEPS = [(u, v) for v in (-1, 0, 1) for u in (-1, 0, 1) if u or v]


@dataclass(frozen=True)
class Sphere(TableWorld):
    """A cell's number is `(face * n + row) * n + column`, with faces in the order +X, -X, +Y, -Y, +Z, -Z."""

    n: int

    fixed_neighbours = "On the sphere a cell's neighbours are its eight nearest"
    outside = "across a corner"

    @property
    def neighbour_table(self) -> Ints:
        return _make_neighbour_table(self.n)

    @property
    def centre_table(self) -> Floats:
        return _make_centre_table(self.n)

    @property
    def cell_count(self) -> int:
        return 6 * self.n**2

    @property
    def middle_cell(self) -> int:
        """The middle of the -Y face, which is the front in Blender."""
        return (3 * self.n + (self.n - 1) // 2) * self.n + self.n // 2

    def describe(self) -> str:
        return f"sphere of size {self.n}"

    def check_arrangements(self, rule: NonTotalisticRule) -> None:
        """A corner cell's eighth neighbour stands where its missing diagonal one would."""
        if not rule.is_isotropic:
            raise StratalifeError("This MAP rule tells up from down or left from right, which a sphere does not have.")

    def cells_at_offsets(self, anchors: Ints, offsets: Ints) -> Ints:
        """Offsets go right and down. They reach onto the four faces beside the anchor's, but not past a corner."""
        n = self.n
        face, row, column = np.unravel_index(np.broadcast_to(anchors, len(offsets)), (6, n, n))
        u = 2 * (column + offsets[:, 0]) + 1 - n
        v = 2 * (row - offsets[:, 1]) + 1 - n
        fits = (np.minimum(np.abs(u), np.abs(v)) < n) & (np.maximum(np.abs(u), np.abs(v)) < 3 * n)
        return np.where(fits, _find_folded_cells(face, u, v, n), NOWHERE)

    def cells_at_points(self, points: Floats) -> Ints:
        """Only a point's direction from the centre counts."""
        on_cube = points / np.abs(points).max(axis=1, keepdims=True)
        return _find_cells_on_cube(remove_rounding_error(np.arctan(on_cube) * (4 * self.n / np.pi)), self.n)


def _list_face_coordinates(n: int) -> tuple[Ints, Ints, Ints]:
    """Return each cell's face and its coordinates u and v on that face, in half cells from the face's middle."""
    face, row, column = np.indices((6, n, n)).reshape(3, -1)
    return face, 2 * column + 1 - n, 2 * row + 1 - n


def _compute_cube_points(face: Ints, u: Ints, v: Ints, outward: Ints) -> Ints:
    """Convert coordinates along each face's own axes to (cells, 3) points, in half cells from the cube's centre."""
    points: Ints = np.einsum("in,nij->nj", np.array([u, v, outward]), _FACE_AXES[face])
    return points


def _find_cells_on_cube(points: Floats | Ints, n: int) -> Ints:
    """Return the cell at each point on the cube's surface. Points are in half cells from the cube's centre."""
    face = (points @ _FACE_AXES[:, 2].T).argmax(axis=1)
    face_coordinates = np.einsum("nij,nj->in", _FACE_AXES[face, :2], points)
    column, row = np.clip((face_coordinates + n) // 2, 0, n - 1).astype(np.int32)
    cells: Ints = ((face * n + row) * n + column).astype(np.int32)
    return cells


@lru_cache(maxsize=4)
def _make_centre_table(n: int) -> Floats:
    face, u, v = _list_face_coordinates(n)
    inflated = np.tan(_compute_cube_points(face, u, v, np.full_like(u, n)) * (np.pi / 4 / n))
    centres: Floats = inflated / np.linalg.norm(inflated, axis=1, keepdims=True)
    return centres


def _find_folded_cells(face: Ints, u: Ints, v: Ints, n: int) -> Ints:
    """Return the cells at these face coordinates. A coordinate past the face's edge folds down onto the next face."""
    overshoot = np.maximum(np.maximum(np.abs(u), np.abs(v)) - n, 0)
    return _find_cells_on_cube(_compute_cube_points(face, np.clip(u, -n, n), np.clip(v, -n, n), n - overshoot), n)


@lru_cache(maxsize=4)
def _make_neighbour_table(n: int) -> Ints:
    """Return the (8, cells) table of each cell's nearest cells. It works in integers, so no rounding breaks a tie."""
    face, u, v = _list_face_coordinates(n)
    table = np.array([_find_folded_cells(face, u + 2 * du, v + 2 * dv, n) for du, dv in _NEIGHBOUR_STEPS], np.intp)

    corners = np.flatnonzero((np.abs(u) == n - 1) & (np.abs(v) == n - 1))
    diagonals = [_NEIGHBOUR_STEPS.index(step) for step in zip(np.sign(u[corners]), np.sign(v[corners]), strict=True)]
    table[diagonals, corners] = _find_eighth_neighbours(corners, n)
    return table


def _find_eighth_neighbours(corners: Ints, n: int) -> Ints:
    """Return the next nearest cell to each corner cell, since no cell lies diagonally past a corner of the cube.

    Which cell that is depends on n, and it always ties with its mirror image. Every corner breaks the tie with the
    same handedness.
    """
    face, u, v = (values[corners] for values in _list_face_coordinates(n))
    is_turned = u != v
    inward_steps = [(-2, 0), (2, 1), (2, 0)] if n > 2 else [(-2, 0)]
    candidates = []
    for ahead, aside in inward_steps:
        inward_u = np.where(is_turned, aside, ahead)
        inward_v = np.where(is_turned, ahead, aside)
        candidates.append(_find_folded_cells(face, u - 2 * np.sign(u) * inward_u, v - 2 * np.sign(v) * inward_v, n))

    centres = _make_centre_table(n)
    return max(candidates, key=lambda cells: round(float(centres[cells[0]] @ centres[corners[0]]), 12))
