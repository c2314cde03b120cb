"""Worlds of any cells at all, given by a table of who neighbours whom."""

import math
from abc import abstractmethod
from functools import lru_cache
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from ...errors import StratalifeError
from ..arrays import NOWHERE, Flags, Floats, Ints, gather
from ..rules.neighbourhoods import MOORE_2D
from ..rules.non_totalistic import NonTotalisticRule
from ..rules.rule import Rule, Surroundings, pack_arrangements
from ..rules.wide import WideRule
from ..wide.tables import WideTable, WideTablePopulation, check_entries, make_wide_table
from .population import Population, StepResult, list_living_pairs
from .world import FiniteWorld, list_block_offsets

MAX_RANGE = 10


class TableWorld(FiniteWorld):
    """A subclass gives the two tables. A rule counts all of a cell's neighbours, however many it has."""

    fixed_neighbours: ClassVar[str] = "In this world a cell's neighbours are all the cells that touch it"

    @property
    @abstractmethod
    def neighbour_table(self) -> Ints:
        """(most neighbours, cells) Each column lists distinct cells, and is padded with NOWHERE."""

    @property
    @abstractmethod
    def centre_table(self) -> Floats:
        """(cells, 3)"""

    @property
    def cell_count(self) -> int:
        return len(self.centre_table)

    @property
    def middle_cell(self) -> int:
        """The cell farthest toward -Y, which is the front in Blender."""
        return int(self.centre_table[:, 1].argmin())

    def check_rule(self, rule: Rule) -> None:
        if isinstance(rule, WideRule):
            self.check_range(rule, MAX_RANGE)
            if rule.shape != "M":
                raise StratalifeError(
                    f"On the {self.describe()} a cell's neighbours are all those within its range. "
                    f"Write NM for N{rule.shape:.9}."
                )
            check_entries(self.cell_count * rule.size, rule.range)
        elif rule.neighbourhood != MOORE_2D:
            raise StratalifeError(f"{self.fixed_neighbours}, but this rule has others.")
        if isinstance(rule, NonTotalisticRule):
            self.check_arrangements(rule)

    def check_arrangements(self, rule: NonTotalisticRule) -> None:
        """Raise an error unless the table lists neighbours in an order that the rule can go by."""
        raise StratalifeError(
            f"The neighbours on the {self.describe()} lie in no fixed order, so a rule can only count them."
        )

    def make_population(self, cells: Ints) -> Population:
        living = np.zeros(self.cell_count, bool)
        living[cells] = True
        return _TablePopulation(self.neighbour_table, cells, living)

    def make_wide_population(self, rule: WideRule, cells: Ints) -> Population:
        return WideTablePopulation(_make_wide_table(self, rule.range), rule.size, cells)

    def centres(self, cells: Ints) -> Floats:
        return self.centre_table.take(cells, axis=0)

    def cells_at_points(self, points: Floats) -> Ints:
        return np.array([((self.centre_table - point) ** 2).sum(axis=1).argmin() for point in points], self.dtype)

    def neighbours(self, cells: Ints) -> Ints:
        """Return the (n, most neighbours) table of these cells."""
        return self.neighbour_table.take(cells, axis=1).T.astype(self.dtype)

    def get_geometry_arrays(self, cells: Ints) -> dict[str, NDArray[Any]]:
        return {"centres": self.centres(self.spawn_cells), "neighbours": self.neighbours(self.spawn_cells)}

    def cells_at_offsets(self, anchors: Ints, offsets: Ints) -> Ints:
        """A table has no rows and columns, so this walks from each anchor toward a point on its tangent plane."""
        cells = np.broadcast_to(anchors, len(offsets))
        targets = self.centres(cells) + np.einsum("ni,nij->nj", offsets, self._find_axes(cells))
        while True:
            choices = self._with_neighbours(cells)
            distances = np.linalg.norm(self.centres(choices) - targets[:, None], axis=2)
            nearest: Ints = choices[np.arange(len(cells)), distances.argmin(axis=1)]
            if np.array_equal(nearest, cells):
                return nearest
            cells = nearest

    def cells_in_block(self, sides: tuple[int, ...]) -> Ints:
        max_side = math.isqrt(self.cell_count) * 2
        offsets = list_block_offsets(tuple(min(side, max_side) for side in sides))
        cells = self.cells_at_offsets(np.array([self.middle_cell]), offsets)
        return np.unique(cells[cells != NOWHERE])

    def _with_neighbours(self, cells: Ints) -> Ints:
        """Return a row for each cell: itself, then its neighbours, and itself again for any that it lacks."""
        rows = np.column_stack([cells, self.neighbours(cells)])
        return np.where(rows == NOWHERE, cells[:, None], rows).astype(self.dtype)

    def _find_axes(self, cells: Ints) -> Floats:
        """Return (n, 2, 3) steps from each cell: to its nearest neighbour, and to the one most square to that."""
        steps = self.centres(self._with_neighbours(cells)) - self.centres(cells)[:, None]
        lengths = np.linalg.norm(steps, axis=2)
        lengths[lengths == 0] = np.inf
        rows = np.arange(len(cells))
        first = steps[rows, lengths.argmin(axis=1)]
        second = steps[rows, (np.linalg.norm(np.cross(first[:, None], steps), axis=2) / lengths**2).argmax(axis=1)]
        return np.stack([first, second], axis=1)


@lru_cache(maxsize=2)
def _make_wide_table(world: TableWorld, steps: int) -> WideTable:
    return make_wide_table(world.neighbour_table, world.centre_table, steps)


class _TablePopulation(Population):
    """A flag for each cell of the world."""

    def __init__(self, neighbour_table: Ints, cells: Ints, living: Flags) -> None:
        self._neighbour_table = neighbour_table
        self._cells = cells
        self._living = living

    @property
    def cells(self) -> Ints:
        return self._cells

    def step(self, rule: Rule) -> StepResult:
        # NOWHERE is -1, so a missing neighbour reads the empty cell that is added at the end.
        neighbours = gather(np.append(self._living, False).view(np.uint8), self._neighbour_table)
        surroundings = Surroundings(
            self._cells,
            lambda: neighbours.sum(axis=0, dtype=np.min_scalar_type(len(neighbours))),
            lambda: pack_arrangements(list(neighbours), len(self._living)),
        )
        living = rule.find_next_living(surroundings)
        (cells,) = living.nonzero()
        population = _TablePopulation(self._neighbour_table, cells.astype(np.int32), living)
        return StepResult(population, living.take(self._cells), self._living.take(cells))

    def find_parents(self, places: Ints, rule: Rule) -> tuple[Ints, Ints]:
        index = np.full(len(self._living) + 1, NOWHERE, np.int32)
        index[self._cells] = np.arange(len(self), dtype=np.int32)
        return list_living_pairs(gather(index, self._neighbour_table.take(places, axis=1).T))
