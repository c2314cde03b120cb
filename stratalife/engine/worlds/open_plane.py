"""The plane without edges."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ...errors import StratalifeError
from ..arrays import Ints, find_indices
from ..packed.tiles import PLANE_SIDE, PackedTiles
from ..rules.neighbourhoods import Neighbourhood, sort_offsets
from ..rules.rule import Rule, Surroundings
from ..rules.wide import WideRule
from ..wide.lattices import WideOpenPopulation
from .automaton import Automaton
from .lattice import Lattice
from .population import Population, StepResult, list_living_pairs
from .world import Shift


@dataclass(frozen=True)
class OpenPlane(Lattice):
    """A plane whose edges are millions of cells away. A step takes time in proportion to the living cells."""

    region: tuple[int, ...]
    """The sides of the block in which random founders appear."""

    dtype = np.int64

    @property
    def sides(self) -> tuple[int, ...]:
        return PLANE_SIDE, PLANE_SIDE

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
            raise StratalifeError(
                f"Birth on 0 (B0) would fill the {self.describe()} at once. Choose dead or wrapped edges."
            )

    def make_population(self, cells: Ints) -> Population:
        return SparsePopulation(cells)

    def make_wide_population(self, rule: WideRule, cells: Ints) -> Population:
        return WideOpenPopulation(rule, cells)

    def make_automaton(self, rule: Rule, cells: Ints, states: Ints) -> Automaton:
        return (
            super().make_automaton(rule, cells, states)
            if rule.range > 1
            else PackedTiles.from_cells(rule, cells, states)
        )

    def list_shifts(self, before: Ints, after: Ints, max_distance: int) -> Iterator[tuple[Shift, Ints]]:
        start, end = self.coordinates(np.array([before[0], after[0]]))
        if np.abs(end - start).max() <= max_distance:
            yield tuple((end - start).tolist()), before + (after[0] - before[0])


class SparsePopulation(Population):
    """Stores only the numbers of the living cells."""

    def __init__(self, cells: Ints) -> None:
        self._cells = cells

    @property
    def cells(self) -> Ints:
        return self._cells

    def step(self, rule: Rule) -> StepResult:
        # Each living cell makes a mark for every cell that has it as a neighbour: that cell's number, and in the lowest
        # four bits which neighbour it is. It marks itself with 15. After one sort each cell's marks are together.
        marks = (self._cells * 16 - _list_mark_steps(rule.neighbourhood)).ravel()
        marks.sort(kind="stable")
        marked_cells = marks >> 4
        is_boundary = np.ones(len(marks) + 1, bool)
        np.not_equal(marked_cells[1:], marked_cells[:-1], out=is_boundary[1:-1])
        (boundaries,) = is_boundary.nonzero()

        last_marks = marks.take(boundaries[1:] - 1)
        was_alive = last_marks & 15 == 15
        counts = boundaries[1:] - boundaries[:-1] - was_alive
        (old_indices,) = was_alive.nonzero()

        def list_arrangements() -> Ints:
            # The sums run over, but their differences are right. A shift by 15 leaves nothing of a byte.
            sums = np.zeros(len(marks) + 1, np.uint8)
            np.cumsum(np.uint8(1) << (marks.astype(np.uint8) & 15), out=sums[1:], dtype=np.uint8)
            return np.diff(sums.take(boundaries))

        is_alive = rule.find_next_living(Surroundings(old_indices, lambda: counts, list_arrangements))
        (new_indices,) = is_alive.nonzero()
        population = SparsePopulation(last_marks.take(new_indices) >> 4)
        return StepResult(population, is_alive.take(old_indices), was_alive.take(new_indices))

    def find_parents(self, places: Ints, rule: Rule) -> tuple[Ints, Ints]:
        return list_living_pairs(find_indices(places[:, None] + _list_neighbour_steps(rule.neighbourhood), self._cells))


@lru_cache(maxsize=8)
def _list_neighbour_steps(neighbourhood: Neighbourhood) -> Ints:
    """Return what to add to a cell's number to get each of its neighbours', in reading order."""
    return np.array([x + y * PLANE_SIDE for x, y, _ in sort_offsets(neighbourhood)], np.int64)


@lru_cache(maxsize=8)
def _list_mark_steps(neighbourhood: Neighbourhood) -> Ints:
    """Return a column of what to subtract from 16 times a living cell's number to get each of its marks."""
    steps = _list_neighbour_steps(neighbourhood)
    return np.append(16 * steps - np.arange(len(steps)), -15)[:, None]
