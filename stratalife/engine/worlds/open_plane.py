"""The plane without edges."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ...errors import StratalifeError
from ..arrays import NOWHERE, Ints, find_indices
from ..rules.neighbourhoods import Neighbourhood, sort_offsets
from ..rules.rule import Rule, Surroundings
from .lattice import Lattice
from .population import Population, StepResult, list_living_pairs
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
    def cell_count(self) -> None:
        return None

    @cached_property
    def spawn_cells(self) -> Ints:
        return self.cells_in_block(self.region)

    def describe(self) -> str:
        return "open plane"

    def check_rule(self, rule: Rule) -> None:
        super().check_rule(rule)
        if rule.min_parents == 0:
            raise StratalifeError("Birth on 0 (B0) would fill an open plane at once. Choose dead or wrapped edges.")

    def make_population(self, cells: Ints) -> Population:
        return _SparsePopulation(cells)

    def list_shifts(self, before: Ints, after: Ints, farthest: int) -> Iterator[tuple[Shift, Ints]]:
        start, end = self.coordinates(np.array([before[0], after[0]]))
        if np.abs(end - start).max() <= farthest:
            yield tuple((end - start).tolist()), before + (after[0] - before[0])


class _SparsePopulation(Population):
    """Nothing but the cells' numbers."""

    def __init__(self, cells: Ints) -> None:
        self._cells = cells

    @property
    def cells(self) -> Ints:
        return self._cells

    def step(self, rule: Rule) -> StepResult:
        # A living cell leaves an even mark on each that counts it and an odd one on itself, so one sort finds both.
        marks = (self._cells * 2 - _mark_steps(rule.neighbourhood)).ravel()
        marks.sort(kind="stable")
        marked, is_edge = marks >> 1, np.ones(len(marks) + 1, bool)
        np.not_equal(marked[1:], marked[:-1], out=is_edge[1:-1])
        (edges,) = is_edge.nonzero()
        lasts = marks.take(edges[1:] - 1)
        lived = (lasts & 1).astype(bool)
        counts = edges[1:] - edges[:-1] - lived
        (before,) = lived.nonzero()

        def list_neighbours() -> list[Ints]:
            candidates = lasts >> 1
            steps = [x + y * _SIDE for x, y, _ in sort_offsets(rule.neighbourhood)]
            return [(find_indices(candidates + step, self._cells) != NOWHERE).view(np.uint8) for step in steps]

        living = rule.find_next_living(Surroundings(before, counts, list_neighbours))
        (now,) = living.nonzero()
        return StepResult(_SparsePopulation(lasts.take(now) >> 1), living.take(before), lived.take(now))

    def find_living_neighbours(self, places: Ints, neighbourhood: Neighbourhood) -> tuple[Ints, Ints]:
        return list_living_pairs(find_indices(places[:, None] + _steps(neighbourhood), self._cells))


@lru_cache(maxsize=8)
def _steps(neighbourhood: Neighbourhood) -> Ints:
    return np.array(sorted(x + y * _SIDE for x, y, _ in neighbourhood), np.int64)


@lru_cache(maxsize=8)
def _mark_steps(neighbourhood: Neighbourhood) -> Ints:
    return np.append(2 * _steps(neighbourhood), -1)[:, None]
