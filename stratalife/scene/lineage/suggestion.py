"""Choosing a cell whose ancestry makes a good picture."""

from typing import Any

import numpy as np
from mathutils import Matrix

from ...engine.arrays import Floats, Ints
from ...engine.lineage import find_oldest_generations
from ...errors import StratalifeError
from ..figure.figure import Figure
from ..worlds.lookup import get_placement
from ..worlds.placement import Placement

_SHORTLIST = 24


def suggest_cell(figure: Figure, turn: Any, generation: int) -> int:
    """Of the cells that show well to a camera with this rotation, the one with most ancestors. Newborns come first."""
    history = figure.history().until(generation)
    alive, first = history.alive(generation), history.starts[generation]
    if not len(alive):
        raise StratalifeError(f"No cell is alive in generation {generation}, so there is no ancestry to show.")
    age = (generation - find_oldest_generations(history)[first:] + 1) / (generation + 1)
    merit = _prominence(get_placement(figure), alive, Matrix(turn)) * age * np.where(history.newborn[first:], 1, 0.5)
    best = np.argsort(-merit, kind="stable")[:_SHORTLIST]
    sizes = [history.ancestry(first + at).sum() for at in best]
    return int(alive[best[np.argmax(merit[best] * np.array(sizes) ** 1.5)]])


def _prominence(placement: Placement, cells: Ints, turn: Matrix) -> Floats:
    """From 0 to 1."""
    offsets = placement.world_positions(cells) - np.array(placement.matrix.translation)
    seen = offsets @ np.array(turn) / placement.scale
    ideal = placement.find_best_pick_position(cells, np.array(turn))
    near: Floats = 1 / (1 + (np.linalg.norm(seen - ideal, axis=1) / 0.3) ** 2)
    return near
