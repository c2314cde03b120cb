"""Planes that are endless along one axis only."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...errors import StratalifeError
from ..arrays import NOWHERE, Flags, Floats, Ints, find_indices
from ..rules.rule import Rule
from .automaton import Automaton, PopulationAutomaton
from .edges import WIDE_EDGES_MESSAGE, Bounds, Edges
from .open_plane import OpenPlane, SparsePopulation
from .population import Population, StepResult, drop_repeated_pairs
from .world import Shift


@dataclass(frozen=True)
class Tube(OpenPlane):
    """A band of the open plane, whose two edges are joined or dead. Its cells keep the open plane's numbers."""

    width: int
    edges: Edges

    @property
    def across(self) -> int:
        """The axis that has edges."""
        return 1 - self.edges.axis

    @property
    def bounds(self) -> Bounds:
        return Bounds((0, self.width) if self.across else (self.width, 0), self.edges)

    def describe(self) -> str:
        return f"{self.edges.name} of width {self.width}"

    def check_rule(self, rule: Rule) -> None:
        super().check_rule(rule)
        if rule.range > 1:
            raise StratalifeError(WIDE_EDGES_MESSAGE)

    def make_population(self, cells: Ints) -> Population:
        return _TubePopulation(self, cells)

    def make_automaton(self, rule: Rule, cells: Ints, states: Ints) -> Automaton:
        return PopulationAutomaton.from_cells(self, rule, cells, states)

    def cells_at(self, coordinates: Ints) -> Ints:
        return np.where(self._are_inside(coordinates[:, self.across]), super().cells_at(coordinates), NOWHERE)

    def cells_at_offsets(self, anchors: Ints, offsets: Ints) -> Ints:
        half = self.width // 2
        return self.cells_at(
            self.edges.move_inside(self.coordinates(anchors) + offsets + half, (self.width,) * 2) - half
        )

    def cells_in_block(self, sides: tuple[int, ...]) -> Ints:
        cells = super().cells_in_block(sides)
        return cells.compress(cells != NOWHERE)

    def compute_link_wraps(self, centres: Floats, links: Ints) -> Floats | None:
        parents, children = centres[:, self.across][links.T]
        wraps = np.zeros((len(links), 3), np.float32)
        wraps[:, self.across] = np.where(np.abs(children - parents) > 1, np.sign(children - parents) * self.width, 0)
        return wraps if wraps.any() else None

    def list_shifts(self, before: Ints, after: Ints, max_distance: int) -> Iterator[tuple[Shift, Ints]]:
        return (each for each in super().list_shifts(before, after, max_distance) if not each[0][self.across])

    def add_border(self, cells: Ints) -> tuple[Ints, Ints]:
        """Return a set with its images just past each edge, sorted, and for each the index of its cell in the set."""
        positions = self._split_into_axes(cells)[self.across] + self.width // 2
        step = self.width * self.sides[0] ** self.across
        shown = [cells]
        sources = [np.arange(len(cells))]
        is_joined = self.edges.move_inside(np.array([[-1, -1]]), (self.width,) * 2).max() >= 0
        for position, sign in [(0, 1), (self.width - 1, -1)] if is_joined else []:
            sources.append(np.flatnonzero(positions == position))
            shown.append(cells[sources[-1]] + sign * step)
        order = np.concatenate(shown).argsort(kind="stable")
        return np.concatenate(shown)[order], np.concatenate(sources)[order]

    def drop_border(self, cells: Ints) -> Ints:
        return cells[self._are_inside(self._split_into_axes(cells)[self.across])]

    def _are_inside(self, positions: Ints) -> Flags:
        return (positions >= -(self.width // 2)) & (positions < self.width - self.width // 2)


class _TubePopulation(Population):
    """Steps as an open plane does, with the cells past each edge laid beside it."""

    def __init__(self, tube: Tube, cells: Ints) -> None:
        self._tube = tube
        self._cells = cells
        bordered, self._sources = tube.add_border(cells)
        self._bordered = SparsePopulation(bordered)

    @property
    def cells(self) -> Ints:
        return self._cells

    def step(self, rule: Rule) -> StepResult:
        cells = self._tube.drop_border(self._bordered.step(rule).population.cells)
        survives = find_indices(self._cells, cells) != NOWHERE
        return StepResult(_TubePopulation(self._tube, cells), survives, find_indices(cells, self._cells) != NOWHERE)

    def find_parents(self, places: Ints, rule: Rule) -> tuple[Ints, Ints]:
        indices, neighbours = self._bordered.find_parents(places, rule)
        pairs = indices, self._sources[neighbours]
        return drop_repeated_pairs(*pairs) if self._tube.width < 3 else pairs
