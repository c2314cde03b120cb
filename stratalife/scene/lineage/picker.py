"""Finding the cell that a ray in world space hits."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from mathutils import Vector

from ...engine.arrays import Floats
from ...engine.history import History
from ..figure.figure import Figure, get_placement
from ..worlds.placement import Placement

_PICK_RADIUS = 0.45
"""A click picks a past record from up to this many cell widths away."""


class Hit(NamedTuple):
    figure: Figure
    distance: float
    cell: int | None
    """None if the ray hits the figure but no record."""
    generation: int


def pick_record(
    figures: Iterable[Figure],
    origin: Vector,
    direction: Vector,
    up: Sequence[float] = (0, 0, 1),
    shows_materials: bool = True,
) -> Hit | None:
    """Return the first living cell on a ray, or else the past record nearest to the ray.

    `up` is the viewer's up direction, which decides where the sphere's window is. Where materials are shown, a
    hollow cube is picked only if no solid one lies behind it.
    """
    hits = [
        hit for figure in figures if (hit := _pick_in_figure(figure, origin, direction, Vector(up), shows_materials))
    ]
    return min(hits, key=lambda hit: hit.distance, default=None)


def find_cell_under_ray(placement: Placement, origin: Vector, direction: Vector) -> int | None:
    """Return the cell, living or not, that a ray hits on the sphere, the board or the volume's layer."""
    intersection = placement.intersect_surface(*_to_local_ray(placement, origin, direction))
    return intersection[1] if intersection else None


def _pick_in_figure(figure: Figure, origin: Vector, direction: Vector, up: Vector, shows_materials: bool) -> Hit | None:
    placement = get_placement(figure)
    present = figure.present
    ray = _to_local_ray(placement, origin, direction)
    history = figure.read_history()
    # Between generations the cells of both are drawn. The nearer generation's are larger, so they are tried first.
    for generation in sorted(
        {figure.generation, math.ceil(present - 1e-3)}, key=lambda candidate: abs(candidate - present)
    ):
        alive = history.alive(generation)
        solid = placement.drop_hollow_cells(alive, ray[1]) if shows_materials else alive
        if intersection := placement.intersect_living(*ray, solid) or placement.intersect_living(*ray, alive):
            return Hit(figure, *intersection, generation)
    if figure.has_veins and (intersection := placement.intersect_surface(*ray)):
        records = np.flatnonzero(history.until(figure.generation).cell == intersection[1])
        if len(records):
            return Hit(figure, *intersection, history.generation_of(int(records[-1])))
    if past := _pick_past_record(placement, history, *ray, _to_local_ray(placement, origin, up)[1]):
        distance, record = past
        return Hit(figure, distance, int(history.cell[record]), history.generation_of(record))
    intersection = placement.intersect_surface(*ray)
    return Hit(figure, intersection[0], None, figure.generation) if intersection else None


def _pick_past_record(
    placement: Placement, history: History, origin: Floats, direction: Floats, up: Floats
) -> tuple[float, int] | None:
    """Return the distance along a ray and the index of the visible record closest to it, if one is in reach."""
    records, positions, depths = placement.list_displayed(history)
    distances = (positions - origin) @ direction / (direction @ direction)
    radii = _PICK_RADIUS * placement.cell_width * placement.get_record_scales(depths)
    offsets = np.linalg.norm(positions - origin - np.outer(distances, direction), axis=1) / radii
    candidates = np.flatnonzero((offsets < 1) & (distances > 0))
    upright = up - direction * (up @ direction) / (direction @ direction)
    candidates = candidates[
        placement.are_visible(positions[candidates], origin, direction, upright / (np.linalg.norm(upright) + 1e-9))
    ]
    if not len(candidates):
        return None
    # Of two records equally close to the ray, the one nearer to the viewer hides the other.
    best = candidates[np.argmin(offsets[candidates] + 0.15 * distances[candidates] * np.linalg.norm(direction))]
    return float(distances[best]), int(records[best])


def _to_local_ray(placement: Placement, origin: Vector, direction: Vector) -> tuple[Floats, Floats]:
    """Return a ray's origin and direction in the figure's own space."""
    to_local = placement.matrix.inverted_safe()
    return np.array(to_local @ origin), np.array(to_local.to_3x3() @ direction)
