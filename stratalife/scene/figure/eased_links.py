"""Eased places for records, which turn a scaffold of links into roots."""

from typing import NamedTuple

import numpy as np

from ...engine.arrays import Floats, Ints, gather
from ...engine.history import History
from ...tasks import Progress, Task

_PASSES = 4
INFLUENCE = _PASSES + 1
"""How many generations away a record can still change another's eased place or tangent."""
_RECORDS_AT_ONCE = 60_000


class EasedLinks(NamedTuple):
    place: Floats
    """(records, 3)"""
    tangent: Floats
    """(records, 3) how fast the place changes from one generation to the next."""


def ease_links(history: History, known: EasedLinks | None = None) -> Task[EasedLinks]:
    """Ease a history a slab of generations at a time. `known` is the result for an earlier part of it."""
    starts = history.starts
    eased = EasedLinks(*np.empty((2, len(history.cell), 3), np.float32))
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
        slab = _ease(centres, links, history.world.compute_link_wraps(centres, links))
        for whole, part in zip(eased, slab, strict=True):
            whole[starts[first] : starts[end]] = part[starts[first] - starts[low] : starts[end] - starts[low]]
        first = end
        yield Progress("Shaping links", end, history.last + 1)
    return eased


def _ease(centres: Floats, links: Ints, wraps: Floats | None) -> EasedLinks:
    """Draw each record toward the means of its parents and of its children."""
    parent, child = links.T.astype(np.intp, order="C")
    of_parents, of_children = _Mean(parent, child, len(centres)), _Mean(child, parent, len(centres))
    eased = EasedLinks(*np.zeros((2, len(centres), 3), np.float32))
    for axis in range(3):
        place = centres[:, axis].astype(float)
        if not place.any():
            continue
        wrap = np.zeros(0) if wraps is None else wraps[:, axis]
        (across,) = (wrap != 0).nonzero()
        # What wrapped edges add to the means is the same in every pass.
        back, on = of_parents.of_links(across, wrap[across]), of_children.of_links(across, -wrap[across])
        for _ in range(_PASSES):
            place = place / 2 + (of_parents(place) + of_children(place) + back + on) / 4
        eased.place[:, axis], eased.tangent[:, axis] = place, (of_children(place) + on - of_parents(place) - back) / 2
    return eased


class _Mean:
    """For each record, the mean over the links that lead to it from others."""

    def __init__(self, others: Ints, records: Ints, count: int) -> None:
        self._others, self._records = others, records
        links = np.bincount(records, minlength=count)
        self._share, (self._unlinked,) = 1 / np.maximum(links, 1), (links == 0).nonzero()

    def __call__(self, values: Floats) -> Floats:
        """A record without such links keeps its own value."""
        means = self.of_links(slice(None), gather(values, self._others))
        means[self._unlinked] = gather(values, self._unlinked)
        return means

    def of_links(self, which: Ints | slice, values: Floats) -> Floats:
        """Of a value that these links have, and that is 0 for the rest."""
        means: Floats = np.bincount(self._records[which], values, len(self._share)) * self._share
        return means
