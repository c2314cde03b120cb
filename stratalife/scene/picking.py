"""Which cell a ray in world space hits."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from mathutils import Vector

from ..engine.arrays import Floats
from .figure import Figure
from .shapes import Shape, shape_of


class Hit(NamedTuple):
    figure: Figure
    distance: float
    cell: int | None
    """None where the ray meets the figure but no living cell."""
    generation: int


def pick(figures: Iterable[Figure], origin: Vector, direction: Vector) -> Hit | None:
    """Where a ray first meets the present of any of these figures."""
    hits = [hit for figure in figures if (hit := _pick_one(figure, origin, direction))]
    return min(hits, key=lambda hit: hit.distance, default=None)


def cell_under(shape: Shape, origin: Vector, direction: Vector) -> int | None:
    """The cell, living or not, on the sphere, the board or the volume's layer."""
    met = shape.surface(*_local_ray(shape, origin, direction))
    return met[1] if met else None


def _pick_one(figure: Figure, origin: Vector, direction: Vector) -> Hit | None:
    shape, present = shape_of(figure), figure.present
    ray = _local_ray(shape, origin, direction)
    history = figure.history()
    # Between generations the cells of both are on show; those of the nearer one are the larger.
    for generation in sorted({figure.generation, math.ceil(present - 1e-3)}, key=lambda at: abs(at - present)):
        if met := shape.living(*ray, history.alive(generation)):
            return Hit(figure, *met, generation)
    met = shape.surface(*ray)
    return Hit(figure, met[0], None, figure.generation) if met else None


def _local_ray(shape: Shape, origin: Vector, direction: Vector) -> tuple[Floats, Floats]:
    to_local = shape.matrix.inverted_safe()
    return np.array(to_local @ origin), np.array(to_local.to_3x3() @ direction)


def cut_from(figure: Figure, viewpoint: Vector) -> None:
    """Fix the cut so that it opens toward a point in world space."""
    side = (figure.object.matrix_world.inverted_safe() @ viewpoint).normalized()
    inputs = figure.inputs
    inputs["view.cut"] = inputs["view.cut_fixed"] = True
    inputs["view.cut_direction"] = tuple(min(max(part, -1.0), 1.0) for part in side)
