"""All records and links of a run, and what follows from them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..errors import StratalifeError
from .arrays import Flags, Ints, bisect_ranges, gather, maximum_at
from .worlds.world import World

_LINKS_AT_ONCE = 2**18
"""Keeps temporary arrays small."""


class Census(NamedTuple):
    """The five counts of one generation."""

    generation: int
    cells: int | None
    alive: int
    lives: int
    on_line: int


@dataclass(frozen=True, eq=False)
class History:
    """Records are numbered in order of generation, then of cell. Links are in order of generation."""

    world: World
    starts: Ints
    """(last + 2,) generation g holds the records from starts[g] up to starts[g + 1]."""
    cell: Ints
    """(records,)"""
    links: Ints
    """(links, 2) rows of parent record and child record."""

    @property
    def last(self) -> int:
        """The last generation computed."""
        return len(self.starts) - 2

    def alive(self, generation: int) -> Ints:
        """The cells that live in a generation."""
        self._check(generation)
        return self.cell[self.starts[generation] : self.starts[generation + 1]]

    def record(self, cell: int, generation: int) -> int:
        alive, name = self.alive(generation), self.world.get_cell_name
        index = int(np.searchsorted(alive, cell))
        if index < len(alive) and alive[index] == cell:
            return int(self.starts[generation]) + index
        others = ", ".join(str(name(other)) for other in alive[max(index - 2, 0) : index + 2])
        hint = f"Living cells include {others}" if others else "No cell is"
        raise StratalifeError(f"Cell {name(cell)} is not alive in generation {generation}. {hint}.")

    def generation_of(self, record: int) -> int:
        return int(np.searchsorted(self.starts, record, side="right")) - 1

    def until(self, generation: int) -> "History":
        """The history as it stood at an earlier generation."""
        end = generation + 1
        links = self.links[: self.link_starts[end]]
        return History(self.world, self.starts[: end + 1], self.cell[: self.starts[end]], links)

    def links_into(self, generation: int) -> Ints:
        """The links whose children are of this generation."""
        return self.links[self.link_starts[generation] : self.link_starts[generation + 1]]

    def survival_links_into(self, generation: int) -> Ints:
        return self.links_into(generation)[: self.survivors[generation]]

    def ancestry(self, records: int | Iterable[int]) -> Flags:
        """(records,) these records and all that they can be traced back to."""
        lit = np.zeros(len(self.cell), bool)
        chosen = list(records) if isinstance(records, Iterable) else [records]
        lit[chosen] = True
        for generation in range(self.generation_of(max(chosen, default=-1)), 0, -1):
            parent, child = self.links_into(generation).T
            lit[parent[lit[child]]] = True
        return lit

    def census(self, at: int) -> Census:
        self._check(at)
        return Census(at, self.world.cell_count, *self.counts[at].tolist())

    @cached_property
    def generation(self) -> Ints:
        """(records,)"""
        return np.repeat(np.arange(self.last + 1, dtype=np.int32), np.diff(self.starts))

    @cached_property
    def link_starts(self) -> Ints:
        """Like `starts`, for links by their child's generation."""
        # np.searchsorted would first copy the whole column.
        ends = np.full(len(self.starts), len(self.links))
        return bisect_ranges(0 * ends, ends, lambda which, at: self.links[at, 1] < self.starts[which])

    @cached_property
    def survivors(self) -> Ints:
        """(last + 1,) how many of the links into each generation are survival links. They come first."""
        firsts = self.link_starts[:-1]
        return (
            bisect_ranges(firsts, self.link_starts[1:], lambda _, at: np.equal(*self.cell[self.links[at]].T)) - firsts
        )

    @property
    def survival(self) -> Flags:
        """(links,) true for survival links, false for birth links."""
        runs = np.column_stack([self.survivors, np.diff(self.link_starts) - self.survivors])
        return np.repeat(np.tile([True, False], self.last + 1), runs.ravel())

    @cached_property
    def reach(self) -> Ints:
        """(records,) the last generation in which each has a descendant, or else its own."""
        reach = np.empty(len(self.cell), np.int32)
        for generation, own in self._reaches():
            reach[self.starts[generation] : self.starts[generation + 1]] = own
        return reach

    @cached_property
    def founder(self) -> Flags:
        """(records,) those that have no parents."""
        founder = np.ones(len(self.cell), bool)
        founder[self.links[:, 1]] = False
        return founder

    @cached_property
    def newborn(self) -> Flags:
        """(records,) those that begin a life: births and founders."""
        return ~self._ends(1)

    @cached_property
    def survives(self) -> Flags:
        """(records,) those whose life goes on into the next generation."""
        return self._ends(0)

    def first_of_life(self, record: int) -> int:
        """The record with which this one's life began."""
        while not self.newborn[record]:
            record = self.record(int(self.cell[record]), self.generation_of(record) - 1)
        return record

    @cached_property
    def counts(self) -> Ints:
        """(last + 1, 3) alive, lives and on_line for every generation."""
        alive = np.diff(self.starts)
        lives, ended = (alive - self.survivors).cumsum(), np.zeros(self.last + 1, int)
        for generation, reach in self._reaches():
            # A life's later records descend from its first, so that one's reach is the whole life's.
            ends = reach < self.last
            ends[self.survival_links_into(generation)[:, 1].astype(np.intp) - self.starts[generation]] = False
            lasted = np.bincount(gather(reach, *ends.nonzero()) - generation)
            ended[generation:][: len(lasted)] += lasted
        return np.column_stack([alive, lives, lives - ended.cumsum() + ended])

    def _reaches(self) -> Iterator[tuple[int, Ints]]:
        """Each generation from the last down, with its part of `reach`. Only two are in memory at a time."""
        starts = self.starts.tolist()
        reach = np.full(starts[-1] - starts[-2], self.last, np.int32)
        for generation in range(self.last, 0, -1):
            yield generation, reach
            before, first = starts[generation - 1 : generation + 1]
            later, reach = reach, np.full(first - before, generation - 1, np.int32)
            links = self.links_into(generation)
            for at in range(0, len(links), _LINKS_AT_ONCE):
                parent, child = links[at : at + _LINKS_AT_ONCE].T.astype(np.intp, order="C")
                parent -= before
                child -= first
                maximum_at(reach, parent, gather(later, child))
        yield 0, reach

    def _ends(self, end: int) -> Flags:
        """(records,) the parents (0) or the children (1) of the survival links."""
        found = np.zeros(len(self.cell), bool)
        for generation in range(1, self.last + 1):
            found[self.survival_links_into(generation)[:, end]] = True
        return found

    def _check(self, generation: int) -> None:
        if not 0 <= generation <= self.last:
            raise StratalifeError(f"There is no generation {generation}: the run goes from 0 to {self.last}.")
