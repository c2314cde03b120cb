"""Choosing a cell whose ancestry makes a good picture."""

import math
from typing import Any

import numpy as np
from mathutils import Matrix

from ..engine.arrays import Floats, Ints
from ..engine.lineage import oldest_ancestors
from ..errors import StratalifeError
from .figure import Figure
from .shapes import Shape, VolumeShape, shape_of

BEST_SIDE = 37.0, -27.0
"""Degrees right of the line of sight, and up, at which a sphere's cell is in the window and seen side on."""

_SHORTLIST = 24


def suggest_cell(figure: Figure, turn: Any, generation: int) -> int:
    """Of the cells that show well to a camera with this rotation, the one with most ancestors. Newborns come first."""
    history = figure.history().until(generation)
    alive, first = history.alive(generation), history.starts[generation]
    if not len(alive):
        raise StratalifeError(f"No cell is alive in generation {generation}, so there is no ancestry to show.")
    age = (generation - oldest_ancestors(history)[first:] + 1) / (generation + 1)
    merit = _prominence(shape_of(figure), alive, Matrix(turn)) * age * np.where(history.newborn[first:], 1, 0.5)
    best = np.argsort(-merit, kind="stable")[:_SHORTLIST]
    sizes = [history.ancestry(first + at).sum() for at in best]
    return int(alive[best[np.argmax(merit[best] * np.array(sizes) ** 1.5)]])


def _prominence(shape: Shape, cells: Ints, turn: Matrix) -> Floats:
    """From 0 to 1."""
    offsets = shape.world_places(cells) - np.array(shape.matrix.translation)
    seen = offsets @ np.array(turn) / shape.scale
    right, up = map(math.radians, BEST_SIDE)
    ideal = np.array([math.sin(right) * math.cos(up), math.sin(up), math.cos(right) * math.cos(up)])
    if isinstance(shape, VolumeShape):
        ideal = np.array([0.2, 0.2, 1.1]) * shape.spread(cells) * shape.cell_width
    elif shape.figure.kind == "plane":
        # Toward the near corner of the board, where the empty tiles open.
        back = np.array(turn)[:, 2]
        ideal = np.array([*0.55 * back[:2], shape.half_size[2]]) @ np.array(turn)
    near: Floats = 1 / (1 + (np.linalg.norm(seen - ideal, axis=1) / 0.3) ** 2)
    return near
