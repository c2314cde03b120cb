"""Planes and volumes that have edges."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import prod

import numpy as np

from ...errors import StratalifeError
from ..arrays import Floats, Ints, gather
from ..packed.grid import PackedGrid, PackedLayout
from ..rules.rule import Rule
from ..rules.wide import WideRule
from ..wide.lattices import Box, WideGridAutomaton, WideGridPopulation
from .automaton import Automaton
from .edges import DEAD, WIDE_EDGES_MESSAGE, WRAPPED, Bounds, Edges
from .lattice import Lattice
from .padded_grid import PaddedLayout, PaddedPopulation
from .world import FiniteWorld, Shift, list_block_offsets


@dataclass(frozen=True)
class Grid(Lattice, FiniteWorld):
    """A plane or a volume of a fixed size."""

    size: tuple[int, ...]
    edges: Edges = DEAD

    @property
    def sides(self) -> tuple[int, ...]:
        return self.size

    @property
    def cell_count(self) -> int:
        return prod(self.size)

    @property
    def bounds(self) -> Bounds:
        return Bounds(self.size, self.edges)

    def describe(self) -> str:
        return f"{' x '.join(map(str, self.size))} {'plane' if self.dimensions == 2 else 'volume'}"

    def make_smaller(self, max_side: int) -> "Grid":
        return Grid(tuple(min(side, max_side) for side in self.size), self.edges)

    def make_population(self, cells: Ints) -> PaddedPopulation:
        return PaddedPopulation.from_cells(self._layout, cells)

    def check_rule(self, rule: Rule) -> None:
        super().check_rule(rule)
        if rule.range > 1 and self.edges not in (DEAD, WRAPPED):
            raise StratalifeError(WIDE_EDGES_MESSAGE)
        if self.edges == WRAPPED and rule.range > max(min(self.size) // 2, 1):
            raise StratalifeError(
                f"At range {rule.range}, a wrapped world needs {2 * rule.range} cells along each side. "
                f"Enlarge the {self.describe()}."
            )

    def make_wide_population(self, rule: WideRule, cells: Ints) -> WideGridPopulation:
        return WideGridPopulation(self._box, rule, cells)

    def make_automaton(self, rule: Rule, cells: Ints, states: Ints) -> Automaton:
        if isinstance(rule, WideRule):
            return WideGridAutomaton.from_cells(self._box, rule, cells, states)
        return PackedGrid.from_cells(self._packed_layout, rule, cells, states)

    def cells_at_offsets(self, anchors: Ints, offsets: Ints) -> Ints:
        return self.cells_at(self._move_inside(self.coordinates(anchors) + offsets))

    def compute_link_wraps(self, centres: Floats, links: Ints) -> Floats | None:
        if not self._layout.has_joined_edges or not len(links):
            return None

        if self.edges.is_periodic:
            return self._compute_periodic_wraps(centres, links)
        # Only a child that lies on an edge can have a parent across it, and few do.
        is_on_edge = np.zeros(len(centres), bool)
        for values in np.ascontiguousarray(centres.T[: self.dimensions]):
            is_on_edge |= (values == values.min()) | (values == values.max())
        edge_links = np.flatnonzero(gather(is_on_edge, links[:, 1]))

        parents = centres.take(links[edge_links, 0], axis=0)
        children = centres.take(links[edge_links, 1], axis=0)
        crosses = (np.abs(children - parents) > 1).any(axis=1)
        if not crosses.any():
            return None

        wraps = np.zeros((len(links), 3), np.float32)
        wraps[edge_links[crosses]] = (
            self._find_unwrapped_positions(parents[crosses], children[crosses]) - parents[crosses]
        )
        return wraps

    def list_shifts(self, before: Ints, after: Ints, max_distance: int) -> Iterator[tuple[Shift, Ints]]:
        if not self.edges.is_periodic:
            yield from super().list_shifts(before, after, max_distance)
            return

        coordinates = self.coordinates(before)
        steps_by_axis = [
            [step for step in steps if abs(step) <= max_distance]
            for steps in map(_list_axis_shifts, coordinates.T, self.coordinates(after).T, self.size)
        ]
        for shift in sorted(product(*steps_by_axis), key=lambda shift: sum(map(abs, shift))):
            yield shift, self.cells_at(self._move_inside(coordinates + shift))

    def _compute_periodic_wraps(self, centres: Floats, links: Ints) -> Floats | None:
        """A link takes the shorter way round."""
        wraps = np.zeros((len(links), 3), np.float32)
        parents, children = links.T.astype(np.intp, order="C")
        for axis, (values, side) in enumerate(zip(np.ascontiguousarray(centres.T), self.size, strict=False)):
            steps = gather(values, children) - gather(values, parents)
            (crossing,) = (np.abs(steps) > side / 2).nonzero()
            wraps[crossing, axis] = np.sign(steps[crossing]) * side
        return wraps if wraps.any() else None

    @property
    def _box(self) -> Box:
        return Box(self.size[::-1], self.edges == WRAPPED)

    def _find_unwrapped_positions(self, parents: Floats, children: Floats) -> Floats:
        """Return the position just outside the grid from which each child saw its parent. All are (n, 3) centres."""
        offsets = list_block_offsets((3,) * self.dimensions)
        cells, inverse = np.unique(self.cells_at_points(children), return_inverse=True)
        blocks = self.cells_at_offsets(cells.repeat(len(offsets)), np.tile(offsets, (len(cells), 1)))
        is_parent = blocks.reshape(len(cells), -1)[inverse] == self.cells_at_points(parents)[:, None]
        steps = np.pad(offsets * self._axis_signs, ((0, 0), (0, 3 - self.dimensions)))
        positions: Floats = children + steps[is_parent.argmax(axis=1)]
        return positions

    def _move_inside(self, coordinates: Ints) -> Ints:
        half = np.array(self.size) // 2
        moved: Ints = self.edges.move_inside(coordinates + half, self.size) - half
        return moved

    @cached_property
    def _layout(self) -> PaddedLayout:
        return PaddedLayout(self.size, self.edges)

    @cached_property
    def _packed_layout(self) -> PackedLayout:
        return PackedLayout(self._layout)


def _list_axis_shifts(before: Ints, after: Ints, side: int) -> list[int]:
    """Return the shifts along one wrapped axis that turn the histogram of `before` into that of `after`."""
    counts_before = np.bincount(before % side, minlength=side)
    counts_after = np.bincount(after % side, minlength=side)
    candidates = (np.flatnonzero(counts_after == counts_before.max()) - counts_before.argmax()) % side
    return [
        int(shift - side if shift > side // 2 else shift)
        for shift in candidates
        if np.array_equal(np.roll(counts_before, shift), counts_after)
    ]
