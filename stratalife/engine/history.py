"""The history of a run: its records, its links, and the arrays that are derived from them.

A record is one living cell in one generation. A link joins a parent record to a child record in the next generation:
a survival link if both are the same cell, and otherwise a birth link. A life is a chain of survival links. A founder is
a record with no parents.

A history may hold only a span of its run. The records of its first generation are then founders too.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..errors import StratalifeError
from .arrays import Flags, Ints, bisect_ranges, gather, maximum_at
from .decay import NO_DECAYING_CELLS, DecayingCells
from .worlds.world import World

_LINKS_PER_BATCH = 2**18
"""Keeps temporary arrays small."""

# The columns of `History.links`.
_PARENT = 0
_CHILD = 1


class Census(NamedTuple):
    """The five counts of one generation."""

    generation: int
    cells: int | None
    """The cells in the world, or None on an open plane."""
    alive: int
    lives: int
    """The lives that have begun so far."""
    on_line: int
    """The lives that are in the ancestry of the living cells."""


class Origin(NamedTuple):
    """What a history knows of its first generation that its records do not tell."""

    generation: int = 0
    decaying: DecayingCells = NO_DECAYING_CELLS
    steady_generations: int | None = 0
    """For how long the number of living cells had stayed the same, or None if that was not counted."""
    dropped_records: int = 0
    """How many earlier records have been let go. Those of skipped generations are not counted."""


@dataclass(frozen=True, eq=False)
class History:
    """Records are numbered in order of generation, then of cell. Links are in order of generation.

    An array with a row for each generation begins at `first_generation`.
    """

    world: World
    starts: Ints
    """(generations + 1,) The first record of each generation, and then the number of records."""
    cell: Ints
    """(records,) The cell of each record."""
    links: Ints
    """(links, 2) Rows of parent record and child record. In each generation, the survival links come first."""
    origin: Origin = field(default_factory=Origin)

    @property
    def first_generation(self) -> int:
        return self.origin.generation

    @property
    def last_generation(self) -> int:
        """The last generation computed."""
        return self.first_generation + len(self.starts) - 2

    @property
    def generations(self) -> range:
        return range(self.first_generation, self.last_generation + 1)

    @cached_property
    def generation(self) -> Ints:
        """(records,) The generation of each record."""
        return np.repeat(
            np.arange(self.first_generation, self.last_generation + 1, dtype=np.int32), np.diff(self.starts)
        )

    @cached_property
    def link_starts(self) -> Ints:
        """(generations + 1,) The first link into each generation, and then the number of links."""

        def is_before(rows: Ints, indices: Ints) -> Flags:
            result: Flags = self.links[indices, _CHILD] < self.starts[rows]
            return result

        # np.searchsorted would first copy the whole column.
        ends = np.full(len(self.starts), len(self.links))
        return bisect_ranges(np.zeros_like(ends), ends, is_before)

    @cached_property
    def survivor_counts(self) -> Ints:
        """(generations,) The number of survival links into each generation."""

        def is_survival(_rows: Ints, indices: Ints) -> Flags:
            parent_cells, child_cells = self.cell[self.links[indices]].T
            result: Flags = parent_cells == child_cells
            return result

        starts = self.link_starts[:-1]
        return bisect_ranges(starts, self.link_starts[1:], is_survival) - starts

    @property
    def is_survival_link(self) -> Flags:
        """(links,) True for survival links, false for birth links."""
        birth_link_counts = np.diff(self.link_starts) - self.survivor_counts
        run_lengths = np.column_stack([self.survivor_counts, birth_link_counts])
        return np.repeat(np.tile([True, False], len(self.generations)), run_lengths.ravel())

    @cached_property
    def reach(self) -> Ints:
        """(records,) The last generation in which each record has a descendant, or its own generation if none."""
        reach = np.empty(len(self.cell), np.int32)
        for generation, generation_reach in self._iterate_reach():
            reach[self.get_records(generation)] = generation_reach
        return reach

    @cached_property
    def is_founder(self) -> Flags:
        """(records,) True for the records that have no parents."""
        is_founder = np.ones(len(self.cell), bool)
        is_founder[self.links[:, _CHILD]] = False
        return is_founder

    @cached_property
    def is_newborn(self) -> Flags:
        """(records,) True for the records that begin a life: births and founders."""
        return ~self._flag_survival_records(_CHILD)

    @cached_property
    def survives(self) -> Flags:
        """(records,) True for the records whose life goes on into the next generation."""
        return self._flag_survival_records(_PARENT)

    @cached_property
    def counts(self) -> Ints:
        """(generations, 3) The census's `alive`, `lives` and `on_line` for every generation."""
        alive = np.diff(self.starts)
        lives = (alive - self.survivor_counts).cumsum()

        # For each generation, the number of lives that have their last descendant in it.
        lines_ended = np.zeros(len(self.generations), int)
        for generation, reach in self._iterate_reach():
            # A life's later records descend from its first, so count only the first: its reach is the whole life's.
            is_counted = reach < self.last_generation
            survivors = self.survival_links_into(generation)[:, _CHILD].astype(np.intp) - self.first_record(generation)
            is_counted[survivors] = False
            counts_by_duration = np.bincount(gather(reach, *is_counted.nonzero()) - generation)
            lines_ended[generation - self.first_generation :][: len(counts_by_duration)] += counts_by_duration

        on_line = lives - lines_ended.cumsum() + lines_ended
        return np.column_stack([alive, lives, on_line])

    def alive(self, generation: int) -> Ints:
        """Return the cells that live in a generation."""
        self._check_generation(generation)
        return self.cell[self.get_records(generation)]

    def first_record(self, generation: int) -> int:
        """Return how many records are of earlier generations."""
        return int(self.starts[generation - self.first_generation])

    def first_link(self, generation: int) -> int:
        """Return how many links have children of earlier generations."""
        return int(self.link_starts[generation - self.first_generation])

    def get_records(self, generation: int) -> slice:
        return slice(self.first_record(generation), self.first_record(generation + 1))

    def list_linked_generations(self) -> list[int]:
        """Return the generations that links lead into."""
        generations: list[int] = (np.flatnonzero(np.diff(self.link_starts)) + self.first_generation).tolist()
        return generations

    def census(self, generation: int) -> Census:
        self._check_generation(generation)
        return Census(generation, self.world.cell_count, *self.counts[generation - self.first_generation].tolist())

    def find_record(self, cell: int, generation: int) -> int:
        """Return the record of a cell in a generation. It is an error if the cell is not alive then."""
        alive = self.alive(generation)
        index = int(np.searchsorted(alive, cell))
        if index < len(alive) and alive[index] == cell:
            return self.first_record(generation) + index

        examples = ", ".join(map(str, self.world.get_cell_names(alive[max(index - 2, 0) : index + 2])))
        hint = f"Living cells include {examples}" if examples else "No cell is"
        raise StratalifeError(f"Cell {self.world.get_cell_name(cell)} is not alive in generation {generation}. {hint}.")

    def generation_of(self, record: int) -> int:
        return int(np.searchsorted(self.starts, record, side="right")) - 1 + self.first_generation

    def find_birth_record(self, record: int) -> int:
        """Return the first record of the life that this record is part of."""
        while not self.is_newborn[record]:
            record = self.find_record(int(self.cell[record]), self.generation_of(record) - 1)
        return record

    def until(self, generation: int) -> "History":
        """Return the history up to and including a generation."""
        end = generation + 1
        return replace(
            self,
            starts=self.starts[: end + 1 - self.first_generation],
            cell=self.cell[: self.first_record(end)],
            links=self.links[: self.first_link(end)],
        )

    def links_into(self, generation: int) -> Ints:
        """Return the links whose children are in this generation."""
        return self.links[self.first_link(generation) : self.first_link(generation + 1)]

    def survival_links_into(self, generation: int) -> Ints:
        return self.links_into(generation)[: self.survivor_counts[generation - self.first_generation]]

    def trace_ancestry(self, records: int | Iterable[int]) -> Flags:
        """Return (records,) flags for these records and all their ancestors."""
        roots = list(records) if isinstance(records, Iterable) else [records]
        is_ancestor = np.zeros(len(self.cell), bool)
        is_ancestor[roots] = True
        for generation in range(self.generation_of(max(roots, default=-1)), self.first_generation, -1):
            parents, children = self.links_into(generation).T
            is_ancestor[parents[is_ancestor[children]]] = True
        return is_ancestor

    def _iterate_reach(self) -> Iterator[tuple[int, Ints]]:
        """Yield each generation that has records, last first, with its part of `reach`.

        Only two parts are in memory at once.
        """
        starts = self.starts.tolist()
        reach = np.empty(0, np.int32)
        for row in np.flatnonzero(np.diff(self.starts))[::-1].tolist():
            generation = self.first_generation + row
            parent_start, child_start = starts[row : row + 2]
            child_reach = reach
            reach = np.full(child_start - parent_start, generation, np.int32)
            links = self.links_into(generation + 1) if generation < self.last_generation else self.links[:0]
            for start in range(0, len(links), _LINKS_PER_BATCH):
                parents, children = links[start : start + _LINKS_PER_BATCH].T.astype(np.intp, order="C")
                parents -= parent_start
                children -= child_start
                maximum_at(reach, parents, gather(child_reach, children))
            yield generation, reach

    def _flag_survival_records(self, column: int) -> Flags:
        """Return (records,) flags for the records that are in one column of the survival links."""
        flags = np.zeros(len(self.cell), bool)
        for generation in self.list_linked_generations():
            flags[self.survival_links_into(generation)[:, column]] = True
        return flags

    def _check_generation(self, generation: int) -> None:
        check_held(generation, self.generations)


def check_held(generation: int, held: range) -> None:
    """Raise an error unless a generation is among those that a history holds."""
    if 0 <= generation < held.start:
        raise StratalifeError(f"Generation {generation} is not kept: those from {held[0]} to {held[-1]} are.")
    if not held.start <= generation < held.stop:
        raise StratalifeError(f"There is no generation {generation}: the run goes from 0 to {held[-1]}.")
