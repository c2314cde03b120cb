"""The plane without edges."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ..errors import StratalifeError
from .arrays import Ints, find
from .lattice import Lattice
from .population import Population, Step, pairs_in
from .rule import Neighbourhood, Rule
from .world import Shift

_SIDE = 2**24


@dataclass(frozen=True)
class OpenPlane(Lattice):
    """A plane whose edges no run can reach. It looks only at the living, so its cost follows the population."""

    region: tuple[int, ...]
    """Where random founders appear."""

    dtype = np.int64

    @property
    def sides(self) -> tuple[int, ...]:
        return _SIDE, _SIDE

    @property
    def cells(self) -> None:
        return None

    @cached_property
    def arena(self) -> Ints:
        return self.block(self.region)

    def check(self, rule: Rule) -> None:
        super().check(rule)
        if 0 in rule.birth:
            raise StratalifeError("Birth on 0 (B0) would fill an open plane at once. Choose dead or wrapped edges.")

    def population(self, cells: Ints) -> Population:
        return _Scattered(cells)

    def shifts(self, before: Ints, after: Ints, farthest: int) -> Iterator[tuple[Shift, Ints]]:
        start, end = self.coordinates(np.array([before[0], after[0]]))
        if np.abs(end - start).max() <= farthest:
            yield tuple((end - start).tolist()), before + (after[0] - before[0])


class _Scattered(Population):
    """Nothing but the cells' numbers."""

    def __init__(self, cells: Ints) -> None:
        self._cells = cells

    @property
    def cells(self) -> Ints:
        return self._cells

    def step(self, rule: Rule) -> Step:
        # A living cell leaves an even mark on each that counts it and an odd one on itself, so one sort finds both.
        marks = (self._cells * 2 - _mark_steps(rule.neighbourhood)).ravel()
        marks.sort(kind="stable")
        marked, is_edge = marks >> 1, np.ones(len(marks) + 1, bool)
        np.not_equal(marked[1:], marked[:-1], out=is_edge[1:-1])
        (edges,) = is_edge.nonzero()
        lasts = marks.take(edges[1:] - 1)
        lived = (lasts & 1).astype(bool)
        counts, (before,) = edges[1:] - edges[:-1], lived.nonzero()
        living = rule.gives_birth(counts)
        living[before] = stays = rule.survives(counts.take(before) - 1)
        (now,) = living.nonzero()
        return Step(_Scattered(lasts.take(now) >> 1), stays, lived.take(now))

    def beside(self, places: Ints, neighbourhood: Neighbourhood) -> tuple[Ints, Ints]:
        return pairs_in(find(places[:, None] + _steps(neighbourhood), self._cells))


@lru_cache(maxsize=8)
def _steps(neighbourhood: Neighbourhood) -> Ints:
    return np.array(sorted(x + y * _SIDE for x, y, _ in neighbourhood), np.int64)


@lru_cache(maxsize=8)
def _mark_steps(neighbourhood: Neighbourhood) -> Ints:
    return np.append(2 * _steps(neighbourhood), -1)[:, None]
