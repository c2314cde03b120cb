"""Planes and volumes that have edges."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import prod

import numpy as np

from .arrays import Floats, Ints, gather
from .lattice import Lattice
from .padded import Layout, Padded
from .world import FiniteWorld, Shift


@dataclass(frozen=True)
class Grid(Lattice, FiniteWorld):
    """A plane or a volume, with dead or wrapped edges."""

    size: tuple[int, ...]
    wrapped: bool = False

    @property
    def sides(self) -> tuple[int, ...]:
        return self.size

    @property
    def cells(self) -> int:
        return prod(self.size)

    def population(self, cells: Ints) -> Padded:
        return Padded.of(self._layout, cells)

    def around(self, anchors: Ints, offsets: Ints) -> Ints:
        return self.cells_at(self._wrap(self.coordinates(anchors) + offsets))

    def wraps(self, centres: Floats, links: Ints) -> Floats | None:
        if not self.wrapped or not len(links):
            return None
        # Only a child that lies on an edge can have a parent across it, and few do.
        on_edge = np.zeros(len(centres), bool)
        for along in np.ascontiguousarray(centres.T[: self.dimensions]):
            on_edge |= (along == along.min()) | (along == along.max())
        near = np.flatnonzero(gather(on_edge, links[:, 1]))
        gaps = centres.take(links[near, 1], axis=0) - centres.take(links[near, 0], axis=0)
        wraps = np.zeros((len(links), 3), np.float32)
        wraps[near] = (gaps + np.sign(gaps)) * (np.abs(gaps) > 1)
        return wraps if wraps[near].any() else None

    def shifts(self, before: Ints, after: Ints, farthest: int) -> Iterator[tuple[Shift, Ints]]:
        # Between dead edges nothing can move for ever.
        if not self.wrapped:
            yield from super().shifts(before, after, farthest)
            return
        start = self.coordinates(before)
        rotations = map(_rotations, start.T, self.coordinates(after).T, self.size)
        along = [[step for step in steps if abs(step) <= farthest] for steps in rotations]
        for shift in sorted(product(*along), key=lambda shift: sum(map(abs, shift))):
            yield shift, self.cells_at(self._wrap(start + shift))

    def _wrap(self, coordinates: Ints) -> Ints:
        half = np.array(self.size) // 2
        return (coordinates + half) % self.size - half if self.wrapped else coordinates

    @cached_property
    def _layout(self) -> Layout:
        return Layout(self.size, self.wrapped)


def _rotations(before: Ints, after: Ints, side: int) -> list[int]:
    """The shifts along one wrapped axis that carry the cells' spread along it onto the other's."""
    a, b = (np.bincount(values % side, minlength=side) for values in (before, after))
    candidates = (np.flatnonzero(b == a.max()) - a.argmax()) % side
    return [int(s - side if s > side // 2 else s) for s in candidates if np.array_equal(np.roll(a, s), b)]
