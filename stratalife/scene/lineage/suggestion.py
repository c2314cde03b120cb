"""Choosing a cell whose ancestry makes a good picture."""

import numpy as np
from mathutils import Matrix

from ...engine.arrays import Floats, Ints
from ...engine.lineage import find_oldest_generations
from ...errors import StratalifeError
from ..figure.figure import Figure, get_placement
from ..worlds.placement import Placement

_SHORTLIST_LENGTH = 24


def suggest_cell(figure: Figure, camera_rotation: Matrix, generation: int) -> int:
    """Return the cell with the most ancestors among those that a camera with this rotation sees well.

    Newborn cells are preferred.
    """
    history = figure.read_history().until(generation)
    alive = history.alive(generation)
    first = history.first_record(generation)
    if not len(alive):
        raise StratalifeError(f"No cell is alive in generation {generation}, so there is no ancestry to show.")
    age = (generation - find_oldest_generations(history)[first:] + 1) / len(history.generations)
    scores = (
        _score_positions(get_placement(figure), alive, camera_rotation)
        * age
        * np.where(history.is_newborn[first:], 1, 0.5)
    )
    shortlist = np.argsort(-scores, kind="stable")[:_SHORTLIST_LENGTH]
    ancestor_counts = [history.trace_ancestry(first + index).sum() for index in shortlist]
    return int(alive[shortlist[np.argmax(scores[shortlist] * np.array(ancestor_counts) ** 1.5)]])


def _score_positions(placement: Placement, cells: Ints, camera_rotation: Matrix) -> Floats:
    """Return a score from 0 to 1 for how near each cell is to the best position in the camera's view."""
    offsets = placement.compute_world_positions(cells) - np.array(placement.matrix.translation)
    in_view = offsets @ np.array(camera_rotation) / placement.scale
    ideal = placement.find_best_pick_position(cells, np.array(camera_rotation))
    scores: Floats = 1 / (1 + (np.linalg.norm(in_view - ideal, axis=1) / 0.3) ** 2)
    return scores * placement.rate_facing(cells, np.array(camera_rotation))
