"""Eased places for records, which turn a scaffold of links into roots."""

from typing import NamedTuple

import numpy as np

from ..engine.arrays import Floats, Ints
from ..engine.history import History
from ..work import Progress, Work

_PASSES = 4
INFLUENCE = _PASSES + 1
"""How many generations away a record can still change another's eased place or tangent."""
_RECORDS_AT_ONCE = 60_000


class Eased(NamedTuple):
    place: Floats
    """(records, 3)"""
    tangent: Floats
    """(records, 3) how fast the place changes from one generation to the next."""


def easing(history: History, known: Eased | None = None) -> Work[Eased]:
    """Ease a history a slab of generations at a time. `known` is the result for an earlier part of it."""
    starts = history.starts
    eased = Eased(*np.empty((2, len(history.cell), 3), np.float32))
    first = 0
    if known is not None:
        first = max(int(np.searchsorted(starts, len(known.place))) - INFLUENCE, 0)
        for whole, part in zip(eased, known, strict=True):
            whole[: starts[first]] = part[: starts[first]]
    while first <= history.last:
        end = max(int(np.searchsorted(starts, starts[first] + _RECORDS_AT_ONCE)), first + 2 * INFLUENCE)
        end = min(end, history.last + 1)
        low, high = max(first - INFLUENCE, 0), min(end + INFLUENCE, history.last + 1)
        links = history.links[history.link_starts[low + 1] : history.link_starts[high]] - starts[low]
        centres = history.world.centres(history.cell[starts[low] : starts[high]])
        slab = _ease(centres, links, history.world.wraps(centres, links))
        for whole, part in zip(eased, slab, strict=True):
            whole[starts[first] : starts[end]] = part[starts[first] - starts[low] : starts[end] - starts[low]]
        first = end
        yield Progress("Shaping links", end, history.last + 1)
    return eased


def _ease(centres: Floats, links: Ints, wraps: Floats | None) -> Eased:
    """Draw each record toward the means of its parents and of its children."""
    place = np.ascontiguousarray(centres.T)
    parent, child = np.ascontiguousarray(links.T, np.intp)

    def mean(of: Ints, into: Ints) -> Floats:
        count = np.bincount(into, minlength=len(centres))
        others = place.take(of, axis=1)
        if wraps is not None:
            others = others + (wraps.T if of is parent else -wraps.T)
        sums = np.array([np.bincount(into, axis, len(centres)) for axis in others])
        return np.where(count, sums / np.maximum(count, 1), place)

    for _ in range(_PASSES):
        place = place / 2 + (mean(parent, child) + mean(child, parent)) / 4
    return Eased(place.T, (mean(child, parent) - mean(parent, child)).T / 2)
