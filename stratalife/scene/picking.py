"""Which living cell a ray hits. Worked out with numpy: casting a ray at the tubes can take seconds."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from mathutils import Euler, Matrix, Vector

from .figure import Figure
from .playback import frame_rate

_TOLERANCE = 0.72
"""In cell widths from a centre. It covers a tile's corners, and forgives a near miss."""


class Hit(NamedTuple):
    figure: Figure
    distance: float
    cell: int | None
    """None where the ray meets the figure but no living cell."""
    generation: int


def turned_matrix(figure: Figure, scene: Any) -> Matrix:
    """From the history's own space to the world's, with the turn that the tree adds."""
    inputs = figure.inputs
    angle = inputs["view.turn"] * math.radians(inputs["view.turn_speed"]) * scene.frame_float / frame_rate(scene)
    matrix: Matrix = figure.object.matrix_world @ Euler((0, 0, angle)).to_matrix().to_4x4()
    return matrix


def pick(figures: Iterable[Figure], scene: Any, origin: Vector, direction: Vector) -> Hit | None:
    """Where a ray in world space first meets the present of any of these figures."""
    hits = [hit for figure in figures if (hit := _pick_sphere(figure, scene, origin, direction))]
    return min(hits, key=lambda hit: hit.distance, default=None)


def _pick_sphere(figure: Figure, scene: Any, origin: Vector, direction: Vector) -> Hit | None:
    to_local = turned_matrix(figure, scene).inverted_safe()
    start, step = np.array(to_local @ origin), np.array(to_local.to_3x3() @ direction)
    nearest = -(start @ step) / (step @ step)
    inside = 1.005**2 - np.sum((start + nearest * step) ** 2)
    if inside < 0:
        return None
    half_chord = math.sqrt(inside / (step @ step))
    cut = _cut_side(figure, scene, to_local)
    for distance in (nearest - half_chord, nearest + half_chord):
        point = start + distance * step
        if distance > 0 and point @ cut <= 0:
            return Hit(figure, distance, *_living_cell(figure, point))
    return None


def _living_cell(figure: Figure, point: Any) -> tuple[int | None, int]:
    history, present = figure.history(), figure.present
    width = math.pi / 2 / figure.stored.world.size
    # Between generations the cells of both are on show; those of the nearer one are the larger.
    for generation in sorted({figure.generation, math.ceil(present - 1e-3)}, key=lambda g: abs(g - present)):
        alive = history.alive(generation)
        gaps = np.linalg.norm(history.world.centres(alive) - point / np.linalg.norm(point), axis=1)
        if len(alive) and gaps.min() < _TOLERANCE * width:
            return int(alive[gaps.argmin()]), generation
    return None, figure.generation


def _cut_side(figure: Figure, scene: Any, to_local: Matrix) -> Any:
    inputs = figure.inputs
    if not inputs["view.cut"]:
        return np.zeros(3)
    if inputs["view.cut_fixed"] or scene.camera is None:
        return np.array(to_local @ figure.object.matrix_world @ Vector(inputs["view.cut_direction"]))
    return np.array(to_local @ scene.camera.matrix_world.translation)


def cut_from(figure: Figure, viewpoint: Vector) -> None:
    """Fix the cut so that it opens toward a point in world space."""
    side = (figure.object.matrix_world.inverted_safe() @ viewpoint).normalized()
    inputs = figure.inputs
    inputs["view.cut"] = inputs["view.cut_fixed"] = True
    inputs["view.cut_direction"] = tuple(min(max(part, -1.0), 1.0) for part in side)
