"""Planes and volumes that have edges."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .arrays import NOWHERE, Floats, Ints
from .lattice import Lattice
from .rule import BLOCK, LAYER, Neighbourhood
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

    def count(self, alive: Ints, neighbourhood: Neighbourhood) -> Ints:
        padded, strides = self._padded(alive, 1, 0, np.uint8), self._padded_strides.tolist()
        counts = np.zeros_like(padded)
        # Each cell's count is gathered at the first corner of its block, so every sum is of whole slices.
        gathered = counts[: len(padded) - 2 * sum(strides)]
        if len(neighbourhood | {(0, 0, 0)}) == 3**self.dimensions:
            # A full block is a sum of three along each axis in turn.
            sums = padded
            for stride in strides:
                sums = sums[: -2 * stride] + sums[stride:-stride] + sums[2 * stride :]
            gathered += sums
            if (0, 0, 0) not in neighbourhood:
                gathered -= padded[sum(strides) :][: len(gathered)]
        else:
            for offset in neighbourhood:
                gathered += padded[np.add(offset[: self.dimensions], 1) @ strides :][: len(gathered)]
        return counts.reshape(self._padded_shape)[(slice(0, -2),) * self.dimensions].ravel()

    def living_neighbours(self, cells: Ints, alive: Ints, neighbourhood: Neighbourhood) -> tuple[Ints, Ints]:
        """A number for each cell has a bit for each living neighbour. Taking the bits off one at a time costs as
        many passes as a cell has parents, where looking at every neighbour would cost 26.
        """
        index = self._padded(alive, np.arange(len(alive), dtype=np.int32), NOWHERE, np.int32)
        living, row = (index != NOWHERE).view(np.uint8), int(self._padded_strides[1])
        threes = (living[:-2] + living[1:-1] * 2 + living[2:] * 4).astype(np.uint16)
        nines = threes[: -2 * row] + threes[row:-row] * 8 + threes[2 * row :] * 64
        steps = (block_offsets((3,) * self.dimensions) + 1) @ self._padded_strides
        which, corners = np.arange(len(cells)), self._padded_cells.take(cells) - self._padded_strides.sum()
        left = np.zeros(len(cells), np.int32)
        for number, step in enumerate(steps[::9].tolist()):
            left |= nines[step:].take(corners).astype(np.int32) << 9 * number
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
        low, high = centres.min(axis=0), centres.max(axis=0)
        on_edge = ((centres == low) | (centres == high))[:, : self.dimensions].any(axis=1)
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

    def _padded(self, cells: Ints, values: Ints | int, blank: int, dtype: Any) -> NDArray[Any]:
        """The world as a flat array, with a border that shows what lies past each edge."""
        padded = np.full(self._padded_shape, blank, dtype)
        padded.ravel()[self._padded_cells.take(cells)] = values
        for axis in range(self.dimensions if self.wrapped else 0):
            layers = padded.swapaxes(0, axis)
            layers[0], layers[-1] = layers[-2], layers[1]
        return padded.ravel()

    @cached_property
    def _padded_shape(self) -> list[int]:
        return [side + 2 for side in self.size[::-1]]

    @cached_property
    def _padded_strides(self) -> Ints:
        return np.cumprod([1, *(side + 2 for side in self.size[:-1])])

    @cached_property
    def _padded_cells(self) -> Ints:
        places = np.arange(prod(self._padded_shape)).reshape(self._padded_shape)
        return places[(slice(1, -1),) * self.dimensions].ravel()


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
