"""Planes and volumes that have edges."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import prod

import numpy as np

from ..arrays import Floats, Ints, gather
from .edges import DEAD, Bounds, Edges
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
        return PaddedPopulation.of(self._layout, cells)

    def cells_at_offsets(self, anchors: Ints, offsets: Ints) -> Ints:
        return self.cells_at(self._move_inside(self.coordinates(anchors) + offsets))

    def compute_link_wraps(self, centres: Floats, links: Ints) -> Floats | None:
        if not self._layout.has_joined_edges or not len(links):
            return None
        # Only a child that lies on an edge can have a parent across it, and few do.
        on_edge = np.zeros(len(centres), bool)
        for along in np.ascontiguousarray(centres.T[: self.dimensions]):
            on_edge |= (along == along.min()) | (along == along.max())
        near = np.flatnonzero(gather(on_edge, links[:, 1]))
        parents = centres.take(links[near, 0], axis=0)
        children = centres.take(links[near, 1], axis=0)
        is_far = (np.abs(children - parents) > 1).any(axis=1)
        if not is_far.any():
            return None
        wraps = np.zeros((len(links), 3), np.float32)
        wraps[near[is_far]] = self._find_beside(parents[is_far], children[is_far]) - parents[is_far]
        return wraps

    def list_shifts(self, before: Ints, after: Ints, farthest: int) -> Iterator[tuple[Shift, Ints]]:
        if not self.edges.is_periodic:
            yield from super().list_shifts(before, after, farthest)
            return
        start = self.coordinates(before)
        rotations = map(_rotations, start.T, self.coordinates(after).T, self.size)
        along = [[step for step in steps if abs(step) <= farthest] for steps in rotations]
        for shift in sorted(product(*along), key=lambda shift: sum(map(abs, shift))):
            yield shift, self.cells_at(self._move_inside(start + shift))

    def _find_beside(self, parents: Floats, children: Floats) -> Floats:
        """Return the position just outside the grid from which each child saw its parent. All are (n, 3) centres."""
        offsets = list_block_offsets((3,) * self.dimensions)
        distinct, which = np.unique(self.cell_at(children), return_inverse=True)
        around = self.cells_at_offsets(distinct.repeat(len(offsets)), np.tile(offsets, (len(distinct), 1)))
        is_parent = around.reshape(len(distinct), -1)[which] == self.cell_at(parents)[:, None]
        steps = np.pad(offsets * self._handedness, ((0, 0), (0, 3 - self.dimensions)))
        positions: Floats = children + steps[is_parent.argmax(axis=1)]
        return positions

    def _move_inside(self, coordinates: Ints) -> Ints:
        half = np.array(self.size) // 2
        moved: Ints = self.edges.move_inside(coordinates + half, self.size) - half
        return moved

    @cached_property
    def _layout(self) -> PaddedLayout:
        return PaddedLayout(self.size, self.edges)


def _rotations(before: Ints, after: Ints, side: int) -> list[int]:
    """The shifts along one wrapped axis that carry the cells' spread along it onto the other's."""
    a, b = (np.bincount(values % side, minlength=side) for values in (before, after))
    candidates = (np.flatnonzero(b == a.max()) - a.argmax()) % side
    return [int(s - side if s > side // 2 else s) for s in candidates if np.array_equal(np.roll(a, s), b)]
