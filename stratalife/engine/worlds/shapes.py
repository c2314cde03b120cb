"""The built-in surfaces. Each takes the number of cells round it and across it, and has a radius of about 1."""

from collections.abc import Callable
from itertools import combinations

import numpy as np

from ..arrays import Floats, Ints
from .faces import Faces


def make_torus(around: int, across: int) -> Faces:
    """Cells are numbered as on a wrapped grid of this size, and have the same neighbours."""
    tube = min(across / around, 0.45)
    rows, columns = np.indices((across, around)).reshape(2, -1)
    # The middle of the grid faces the front, and leans up a little.
    turn = (columns / around - 0.5) * 2 * np.pi
    twist = (0.6 - rows / across) * 2 * np.pi
    vertices = _revolve(turn, 1 + tube * np.cos(twist), tube * np.sin(twist)) / (1 + tube)
    return _make_quads(vertices, around, across, lambda row, column: row % across * around + column % around)


def make_mobius(around: int, across: int) -> Faces:
    half_width = min(np.pi * across / around, 0.55)
    rows, columns = np.indices((across + 1, around)).reshape(2, -1)
    turn = (columns / around - 0.5) * 2 * np.pi
    height = (1 - 2 * rows / across) * half_width
    vertices = _revolve(turn, 1 + height * np.sin(turn / 2), height * np.cos(turn / 2)) / (1 + half_width)

    def find_vertex(row: Ints, column: Ints) -> Ints:
        # Where the strip meets itself, its top joins its bottom.
        return np.where(column == around, (across - row) * around, row * around + column)

    return _make_quads(vertices, around, across, find_vertex)


def make_hexsphere(around: int, across: int) -> Faces:
    """Hexagons and twelve pentagons: a face round each vertex of a subdivided icosahedron. Only `around` counts."""
    points, triangles = _subdivide_icosahedron(max(round(around / 5), 1))
    vertices = _normalize(points[triangles].sum(axis=1))
    cells = triangles.ravel()
    corners = np.repeat(np.arange(len(triangles)), 3)

    # Each face's corners are sorted by their angle about its middle.
    right = _normalize(np.cross(points, (0.3, 0.5, 0.8)))[cells]
    up = np.cross(points[cells], right)
    angles = np.arctan2((vertices[corners] * up).sum(axis=1), (vertices[corners] * right).sum(axis=1))
    x, y, z = points.T
    uvs = np.column_stack([np.arctan2(x, -y) / (2 * np.pi) + 0.5, np.arcsin(z.clip(-1, 1)) / np.pi + 0.5])
    return Faces(vertices, np.bincount(cells), corners[np.lexsort([angles, cells])], uvs)


SHAPES = {"torus": make_torus, "hexsphere": make_hexsphere, "mobius": make_mobius}


def _revolve(turn: Floats, radius: Floats, height: Floats) -> Floats:
    return np.column_stack([radius * np.sin(turn), -radius * np.cos(turn), height])


def _make_quads(vertices: Floats, around: int, across: int, find_vertex: Callable[[Ints, Ints], Ints]) -> Faces:
    rows, columns = np.indices((across, around)).reshape(2, -1)
    corners = [find_vertex(rows + down, columns + right) for down, right in [(0, 0), (1, 0), (1, 1), (0, 1)]]
    uvs = np.column_stack([(columns + 0.5) / around, 1 - (rows + 0.5) / across])
    return Faces(vertices, np.full(len(rows), 4), np.column_stack(corners).ravel(), uvs)


def _subdivide_icosahedron(parts: int) -> tuple[Floats, Ints]:
    """Return the points, on the unit sphere, and the triangles of an icosahedron whose edges are cut into parts."""
    golden = (1 + 5**0.5) / 2
    tips = np.array([np.roll([0, a, b * golden], shift) for shift in range(3) for a in (-1, 1) for b in (-1, 1)])
    is_edge = np.linalg.norm(tips[:, None] - tips, axis=2) < 2.1
    sides = [side for side in combinations(range(12), 3) if is_edge[np.ix_(side, side)].all()]

    i, j = np.indices((parts, parts)).reshape(2, -1)
    upright = np.stack([[i, j], [i + 1, j], [i, j + 1]])[..., i + j < parts]
    inverted = np.stack([[i + 1, j], [i + 1, j + 1], [i, j + 1]])[..., i + j < parts - 1]
    steps = np.concatenate([upright, inverted], axis=2).transpose(2, 0, 1).reshape(-1, 2)
    shares = np.column_stack([steps, parts - steps.sum(axis=1)])

    # A point is named by its whole-number share of each tip, so that no rounding decides the cells' numbers.
    names = np.concatenate([np.sort(np.where(shares, np.array(side) * 2**10 + shares, 0)) for side in sides])
    _, first, triangles = np.unique(names.astype(np.int64) @ [1, 2**14, 2**28], return_index=True, return_inverse=True)
    points = np.concatenate([shares @ tips[list(side)] for side in sides])[first]
    return _normalize(points), triangles.reshape(-1, 3)


def _normalize(vectors: Floats) -> Floats:
    normalized: Floats = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return normalized
