"""Planes and volumes that have edges."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product
from math import prod

import numpy as np

from .arrays import Flags, Floats, Ints
from .lattice import Lattice
from .rule import BLOCK, LAYER, Neighbourhood, Rule
from .world import FiniteWorld, Shift, block_offsets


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

    def step(self, alive: Ints, rule: Rule) -> tuple[Flags, Ints]:
        corners, middle = self._corners(alive), sum(self._padded_strides)
        padded = self._padded(corners, 1, np.zeros(prod(self._padded_shape), np.uint8))
        counts = self._counts(padded, rule.neighbourhood)
        born = rule.gives_birth(counts) > padded[middle:-middle].view(bool)
        born &= self._is_corner
        return rule.survives(counts.take(corners)), self._cells_at_corners(np.flatnonzero(born))

    def _counts(self, padded: Ints, neighbourhood: Neighbourhood) -> Ints:
        """Each cell's count is gathered at the first corner of its block, so every sum is of whole slices."""
        strides = self._padded_strides
        size = len(padded) - 2 * sum(strides)
        if len(neighbourhood | {(0, 0, 0)}) == 3**self.dimensions:
            # A full block is a sum of three along each axis in turn.
            sums = padded
            for stride in strides:
                sums = sums[: -2 * stride] + sums[stride:-stride] + sums[2 * stride :]
            return sums if (0, 0, 0) in neighbourhood else sums - padded[sum(strides) :][:size]
        counts = np.zeros(size, np.uint8)
        for offset in neighbourhood:
            counts += padded[np.add(offset[: self.dimensions], 1) @ strides :][:size]
        return counts

    def living_neighbours(self, cells: Ints, alive: Ints, neighbourhood: Neighbourhood) -> tuple[Ints, Ints]:
        """A number for each cell has a bit for each living neighbour. Taking the bits off one at a time costs as
        many passes as a cell has parents, where looking at every neighbour would cost 26.
        """
        taken, size, steps = self._corners(alive), prod(self._padded_shape), self._block_steps
        living = self._padded(taken, 1, np.zeros(size, np.uint8))
        # It is read only where a cell lives.
        index = self._padded(taken, np.arange(len(alive), dtype=np.int32), np.empty(size, np.int32))
        # Three bits for each row of three. Adding bytes is much quicker than multiplying or shifting them.
        threes = living[2:] + living[2:]
        threes += living[1:-1]
        threes += threes
        threes += living[:-2]
        which, corners = np.arange(len(cells)), self._corners(cells)
        left = np.zeros(len(cells), np.int32)
        for step in steps[::3][::-1].tolist():
            left <<= 3
            left += threes[step:].take(corners)
        left &= _counted_bits(self, neighbourhood)
        found: list[tuple[Ints, Ints]] = [(which[:0], index[:0])]
        while left.any():
            if not left.all():
                more = np.flatnonzero(left)
                which, corners, left = which.take(more), corners.take(more), left.take(more)
            lowest = left & -left
            left ^= lowest
            # The exponent of a power of two, as a float, is the number of its bit.
            bit = (lowest.astype(np.float32).view(np.int32) >> 23) - 127
            found.append((which, index.take(corners + steps.take(bit))))
        children, parents = map(np.concatenate, zip(*found, strict=True))
        return children, parents

    def around(self, anchors: Ints, offsets: Ints) -> Ints:
        return self.cells_at(self._wrap(self.coordinates(anchors) + offsets))

    def wraps(self, centres: Floats, links: Ints) -> Floats | None:
        if not self.wrapped or not len(links):
            return None
        # Only a child that lies on an edge can have a parent across it, and few do.
        on_edge = np.zeros(len(centres), bool)
        for along in centres.T[: self.dimensions]:
            on_edge |= (along == along.min()) | (along == along.max())
        near = np.flatnonzero(on_edge.take(links[:, 1]))
        gaps = centres[links[near, 1]] - centres[links[near, 0]]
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

    def _padded(self, corners: Ints, values: Ints | int, flat: Ints) -> Ints:
        """Fill in the world as a flat array, with a border that shows what lies past each edge."""
        flat[sum(self._padded_strides) :][corners] = values
        for axis in range(self.dimensions if self.wrapped else 0):
            layers = flat.reshape(self._padded_shape).swapaxes(0, axis)
            layers[0], layers[-1] = layers[-2], layers[1]
        return flat

    def _corners(self, cells: Ints) -> Ints:
        """Where each cell's block begins in the padded world. Dividing is quicker than looking it up."""
        corners = cells
        for axis in range(1, self.dimensions):
            corners = corners + cells // prod(self.size[:axis]) * (2 * self._padded_strides[axis - 1])
        return corners.astype(np.intp)

    def _cells_at_corners(self, corners: Ints) -> Ints:
        cells = corners = corners.astype(self.dtype)
        for axis in range(1, self.dimensions):
            cells = cells - corners // self._padded_strides[axis] * (2 * prod(self.size[: axis - 1]))
        return cells

    @cached_property
    def _padded_shape(self) -> list[int]:
        return [side + 2 for side in self.size[::-1]]

    @cached_property
    def _padded_strides(self) -> list[int]:
        return [prod(side + 2 for side in self.size[:axis]) for axis in range(self.dimensions)]

    @cached_property
    def _is_corner(self) -> Flags:
        """Whether a cell's block begins at each place that has a count."""
        return np.pad(np.ones(self.size[::-1], bool), (0, 2)).ravel()[: -2 * sum(self._padded_strides)]

    @cached_property
    def _block_steps(self) -> Ints:
        """From a block's first corner to each of its places."""
        return (block_offsets((3,) * self.dimensions) + 1) @ self._padded_strides


@lru_cache(maxsize=8)
def _counted_bits(grid: Grid, neighbourhood: Neighbourhood) -> int:
    """A bit for each place in a block that is counted. Along a wrapped side of 1 or 2, several are one cell."""
    block = BLOCK if grid.dimensions == 3 else LAYER
    places = {
        tuple(part % side if grid.wrapped else part for part, side in zip(offset, grid.size, strict=False)): bit
        for bit, offset in enumerate(block)
        if offset in neighbourhood
    }
    return sum(1 << bit for bit in places.values())


def _rotations(before: Ints, after: Ints, side: int) -> list[int]:
    """The shifts along one wrapped axis that carry the cells' spread along it onto the other's."""
    a, b = (np.bincount(values % side, minlength=side) for values in (before, after))
    candidates = (np.flatnonzero(b == a.max()) - a.argmax()) % side
    return [int(s - side if s > side // 2 else s) for s in candidates if np.array_equal(np.roll(a, s), b)]
