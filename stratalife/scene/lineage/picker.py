"""Which cell a ray in world space hits."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from mathutils import Vector

from ...engine.arrays import Floats
from ...engine.history import History
from ..figure.figure import Figure
from ..worlds.lookup import get_placement
from ..worlds.placement import Placement

_REACH = 0.45
"""How many cell widths from a past record a click still takes it."""


class Hit(NamedTuple):
    figure: Figure
    distance: float
    cell: int | None
    """None where the ray meets the figure but no record."""
    generation: int


def pick_record(
    figures: Iterable[Figure], origin: Vector, direction: Vector, up: Sequence[float] = (0, 0, 1)
) -> Hit | None:
    """The first living cell on a ray, or else the past record nearest to it. The window follows the viewer's `up`."""
    hits = [hit for figure in figures if (hit := _pick_one(figure, origin, direction, Vector(up)))]
    return min(hits, key=lambda hit: hit.distance, default=None)


def find_cell_under_ray(placement: Placement, origin: Vector, direction: Vector) -> int | None:
    """The cell, living or not, on the sphere, the board or the volume's layer."""
    met = placement.intersect_surface(*_local_ray(placement, origin, direction))
    return met[1] if met else None


def _pick_one(figure: Figure, origin: Vector, direction: Vector, up: Vector) -> Hit | None:
    placement, present = get_placement(figure), figure.present
    ray = _local_ray(placement, origin, direction)
    history = figure.history()
    # Between generations the cells of both are on show; those of the nearer one are the larger.
    for generation in sorted({figure.generation, math.ceil(present - 1e-3)}, key=lambda at: abs(at - present)):
        if met := placement.intersect_living(*ray, history.alive(generation)):
            return Hit(figure, *met, generation)
    if past := _past_record(placement, history, *ray, _local_ray(placement, origin, up)[1]):
        distance, record = past
        return Hit(figure, distance, int(history.cell[record]), history.generation_of(record))
    met = placement.intersect_surface(*ray)
    return Hit(figure, met[0], None, figure.generation) if met else None


def _past_record(
    placement: Placement, history: History, start: Floats, step: Floats, up: Floats
) -> tuple[float, int] | None:
    records, places, depths = placement.list_displayed(history)
    along = (places - start) @ step / (step @ step)
    reach = _REACH * placement.cell_width * placement.get_record_scales(depths)
    misses = np.linalg.norm(places - start - np.outer(along, step), axis=1) / reach
    near = np.flatnonzero((misses < 1) & (along > 0))
    upright = up - step * (up @ step) / (step @ step)
    near = near[placement.can_be_seen(places[near], start, step, upright / (np.linalg.norm(upright) + 1e-9))]
    if not len(near):
        return None
    # Of two that are as close to the ray, the nearer is the one that can be seen.
    best = near[np.argmin(misses[near] + 0.15 * along[near] * np.linalg.norm(step))]
    return float(along[best]), int(records[best])


def _local_ray(placement: Placement, origin: Vector, direction: Vector) -> tuple[Floats, Floats]:
    to_local = placement.matrix.inverted_safe()
    return np.array(to_local @ origin), np.array(to_local.to_3x3() @ direction)
