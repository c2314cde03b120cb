"""Smoothing the positions of records, so that their links curve like roots instead of running straight."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..tasks import Progress, Task
from .arrays import Floats, Ints, gather
from .history import History

_PASSES = 4
_INFLUENCE = _PASSES + 1
"""The most generations over which one record can change another's eased position or tangent."""
_RECORDS_AT_ONCE = 60_000


class EasedLinks(NamedTuple):
    place: Floats
    """(records, 3) the smoothed position of each record."""
    tangent: Floats
    """(records, 3) how fast the position changes from one generation to the next."""

    def select(self, records: slice) -> "EasedLinks":
        return EasedLinks(self.place[records], self.tangent[records])


def ease_links(
    history: History, past_eased: EasedLinks | None = None, locate_cells: Callable[[Ints], Floats] | None = None
) -> Task[EasedLinks]:
    """Ease a history, a slab of generations at a time.

    `past_eased` is the result for its first generations, which is reused as far as later ones cannot change it.
    `locate_cells` gives the positions to ease, if they are not the cells' centres.
    """
    starts = history.starts
    count = len(history.generations)
    eased = EasedLinks(*np.empty((2, len(history.cell), 3), np.float32))
    first = 0
    if past_eased is not None:
        first = max(int(np.searchsorted(starts, len(past_eased.place))) - _INFLUENCE, 0)
        for whole, part in zip(eased, past_eased, strict=True):
            whole[: starts[first]] = part[: starts[first]]

    while first < count:
        end = max(int(np.searchsorted(starts, starts[first] + _RECORDS_AT_ONCE)), first + 2 * _INFLUENCE)
        end = min(end, count)
        # The slab is eased with a margin on both sides, which is then discarded.
        low = max(first - _INFLUENCE, 0)
        high = min(end + _INFLUENCE, count)
        links = history.links[history.link_starts[low + 1] : history.link_starts[high]] - starts[low]
        centres = (locate_cells or history.world.centres)(history.cell[starts[low] : starts[high]])
        slab = _ease_slab(centres, links, history.world.compute_link_wraps(centres, links))
        for whole, part in zip(eased, slab, strict=True):
            whole[starts[first] : starts[end]] = part[starts[first] - starts[low] : starts[end] - starts[low]]
        first = end
        yield Progress("Shaping links", end, count)
    return eased


def _ease_slab(centres: Floats, links: Ints, wraps: Floats | None) -> EasedLinks:
    """Move each record toward the mean position of its parents and that of its children."""
    parent, child = links.T.astype(np.intp, order="C")
    parent_mean = _LinkMean(parent, child, len(centres))
    child_mean = _LinkMean(child, parent, len(centres))
    eased = EasedLinks(*np.zeros((2, len(centres), 3), np.float32))
    for axis in range(3):
        place = centres[:, axis].astype(float)
        if not place.any():
            continue
        wrap = np.zeros(0) if wraps is None else wraps[:, axis]
        (wrapped,) = (wrap != 0).nonzero()
        # What wrapped edges add to the means is the same in every pass.
        parent_wrap = parent_mean.average_link_values(wrapped, wrap[wrapped])
        child_wrap = child_mean.average_link_values(wrapped, -wrap[wrapped])
        for _ in range(_PASSES):
            place = place / 2 + (parent_mean(place) + child_mean(place) + parent_wrap + child_wrap) / 4
        eased.place[:, axis] = place
        eased.tangent[:, axis] = (child_mean(place) + child_wrap - parent_mean(place) - parent_wrap) / 2
    return eased


class _LinkMean:
    """Computes, for each record, the mean of a value over the other records that link to it."""

    def __init__(self, others: Ints, records: Ints, count: int) -> None:
        self._others = others
        self._records = records
        links = np.bincount(records, minlength=count)
        self._weights = 1 / np.maximum(links, 1)
        (self._unlinked,) = (links == 0).nonzero()

    def __call__(self, values: Floats) -> Floats:
        """Return the means of a value that each record has. A record without links keeps its own value."""
        means = self.average_link_values(slice(None), gather(values, self._others))
        means[self._unlinked] = gather(values, self._unlinked)
        return means

    def average_link_values(self, links: Ints | slice, values: Floats) -> Floats:
        """Return the means of a value that the given links have, and that is 0 for the other links."""
        means: Floats = np.bincount(self._records[links], values, len(self._weights)) * self._weights
        return means
