"""The built-in models, on which a spread is shown until it has an object of the user's. Each is about 2 high."""

from collections.abc import Callable

import numpy as np

from ..arrays import Floats
from .faces import Faces

_AROUND = 96
_BOTTLE = [(0, 0), (0.3, 0), (0.41, 0), (0.42, 0.15), (0.42, 0.6), (0.42, 1.05), (0.33, 1.25)]
_BOTTLE += [(0.15, 1.48), (0.125, 1.7), (0.125, 1.86), (0.16, 1.9), (0.16, 2), (0.1, 2), (0, 2)]
_VASE = [(0, 0), (0.25, 0), (0.37, 0), (0.36, 0.1), (0.6, 0.5), (0.74, 1), (0.6, 1.4)]
_VASE += [(0.27, 1.58), (0.25, 1.8), (0.42, 1.97), (0.38, 2.02), (0.2, 1.84), (0.2, 1.6), (0, 1.55)]
"""Outlines, as radius and height, whose corners are rounded off."""


def make_bottle() -> Faces:
    return _revolve(_round_off(np.array(_BOTTLE)))


def make_vase() -> Faces:
    return _revolve(_round_off(np.array(_VASE)))


def make_ball(radius: float, rings: int = 24) -> Faces:
    angles = np.linspace(0, np.pi, rings + 1)
    return _revolve(np.column_stack([np.sin(angles), -np.cos(angles)]) * radius)


def make_stone() -> Faces:
    ball = make_ball(1, 64)
    x, y, z = ball.vertices.T
    swell = 1 + 0.09 * np.sin(3 * x + 2 * z + 1) * np.cos(2.5 * y) + 0.045 * np.sin(5 * z - 3 * y) * np.sin(4 * x + 2)
    swell += 0.016 * np.sin(11 * x + 7 * z) * np.sin(9 * y - 8 * z + 1) + 0.006 * np.sin(23 * z + 9 * x) * np.sin(
        19 * y
    )
    return Faces((ball.vertices * swell[:, None] * (1.1, 0.85, 0.9)).round(4), ball.sizes, ball.corners)


MODELS: dict[str, Callable[[], Faces]] = {"bottle": make_bottle, "vase": make_vase, "stone": make_stone}
"""Closed meshes of triangles. Their vertices are rounded, so that they are the same on every machine."""


def _round_off(outline: Floats) -> Floats:
    for _ in range(3):
        cuts = np.stack([0.75 * outline[:-1] + 0.25 * outline[1:], 0.25 * outline[:-1] + 0.75 * outline[1:]], axis=1)
        outline = np.vstack([outline[0], cuts.reshape(-1, 2), outline[-1]])
    return outline


def _revolve(outline: Floats) -> Faces:
    rows, columns = np.indices((len(outline), _AROUND)).reshape(2, -1)
    radius, height = outline[rows].T
    turn = (columns + 0.31) * (2 * np.pi / _AROUND)
    vertices = np.column_stack([radius * np.cos(turn), radius * np.sin(turn), height]).round(4)
    here = np.arange(len(vertices) - _AROUND)
    right = here - here % _AROUND + (here + 1) % _AROUND
    corners = np.column_stack([here, right, right + _AROUND, here, right + _AROUND, here + _AROUND]).ravel()
    return Faces(vertices, np.full(len(corners) // 3, 3), corners).clean()
