"""A grid's living cells as one flat array of bytes, with a border that shows what lies past each edge.

A cell's place there is the first corner of the block around it, so its neighbours lie at fixed steps onward, and
every sum over neighbours is a sum of whole slices.
"""

from functools import cached_property, lru_cache
from math import prod

import numpy as np

from .arrays import Flags, Ints, gather
from .population import Population, Step
from .rule import BLOCKS, Neighbourhood, Rule
from .world import block_offsets

_EXPONENT_BIAS = 127


class Layout:
    """Where the cells of a grid lie in its padded array."""

    def __init__(self, size: tuple[int, ...], wrapped: bool) -> None:
        self.size, self.wrapped = size, wrapped
        self.shape = [side + 2 for side in size[::-1]]
        self.length = prod(self.shape)
        self.strides = [prod(side + 2 for side in size[:axis]) for axis in range(len(size))]
        self.middle = sum(self.strides)
        """From a block's first corner to its own cell."""
        steps = (block_offsets((3,) * len(size)) + 1) @ self.strides
        self.rows: list[int] = steps[::3].tolist()
        """From a block's first corner to each of its rows of three."""
        self.step_by_exponent = np.pad(steps, (_EXPONENT_BIAS, 0))
        """To a block's nth cell, by the exponent that 2 to the n has as a single-precision float."""
        self.is_place: Flags = np.pad(np.ones(size[::-1], bool), (0, 2)).ravel()[: -2 * self.middle]

    def places(self, cells: Ints) -> Ints:
        """Dividing is quicker than looking them up."""
        places = cells
        for axis in range(1, len(self.size)):
            places = places + cells // prod(self.size[:axis]) * (2 * self.strides[axis - 1])
        return places.astype(np.intp)

    def cells(self, places: Ints) -> Ints:
        cells = places = places.astype(np.int32)
        for axis in range(1, len(self.size)):
            cells = cells - places // self.strides[axis] * (2 * prod(self.size[: axis - 1]))
        return cells

    def bordered(self, flat: Ints) -> Ints:
        """Copy each side's cells to the border beyond the opposite side, if the edges are wrapped."""
        for axis in range(len(self.size) if self.wrapped else 0):
            layers = flat.reshape(self.shape).swapaxes(0, axis)
            layers[0], layers[-1] = layers[-2], layers[1]
        return flat


class Padded(Population):
    def __init__(self, layout: Layout, places: Ints, living: Ints) -> None:
        self._layout, self._places, self._living = layout, places, layout.bordered(living)

    @classmethod
    def of(cls, layout: Layout, cells: Ints) -> "Padded":
        places, living = layout.places(cells), np.zeros(layout.length, np.uint8)
        living[layout.middle :][places] = 1
        return cls(layout, places, living)

    @cached_property
    def cells(self) -> Ints:
        return self._layout.cells(self._places)

    @property
    def places(self) -> Ints:
        return self._places

    def step(self, rule: Rule) -> Step:
        layout, counts = self._layout, self._counts(rule.neighbourhood)
        living = np.zeros(layout.length, np.uint8)
        by_place = living[layout.middle : -layout.middle].view(bool)
        np.logical_and(rule.gives_birth(counts), layout.is_place, out=by_place)
        by_place[self._places] = stays = rule.survives(gather(counts, self._places))
        (places,) = by_place.nonzero()
        return Step(Padded(layout, places, living), stays, gather(self._living[layout.middle :], places).view(bool))

    def beside(self, places: Ints, neighbourhood: Neighbourhood) -> tuple[Ints, Ints]:
        """Taking bits off one at a time costs as many passes as a cell has parents, where a volume has 26 to try."""
        layout, left = self._layout, self._living_bits(places, neighbourhood)
        # It is read only where a cell lives.
        index = np.empty(layout.length, np.int32)
        index[layout.middle :][self._places] = np.arange(len(self), dtype=np.int32)
        layout.bordered(index)
        which = np.arange(len(places))
        asked, found = [which[:0]], [index[:0]]
        while remaining := np.count_nonzero(left):
            if remaining < len(left):
                (more,) = (left != 0).nonzero()
                which, places, left = gather(which, more), gather(places, more), gather(left, more)
            lowest = left & -left
            left ^= lowest
            neighbours = gather(layout.step_by_exponent, lowest.astype(np.float32).view(np.int32) >> 23)
            neighbours += places
            asked.append(which)
            found.append(gather(index, neighbours))
        return np.concatenate(asked), np.concatenate(found)

    def _counts(self, neighbourhood: Neighbourhood) -> Ints:
        """How many living neighbours each place has."""
        layout, living = self._layout, self._living
        size = len(layout.is_place)
        if len(neighbourhood) - ((0, 0, 0) in neighbourhood) < 3 ** len(layout.size) - 1:
            counts = np.zeros(size, np.uint8)
            for offset in neighbourhood:
                step = sum(part * stride for part, stride in zip(offset, layout.strides, strict=False))
                counts += living[layout.middle + step :][:size]
            return counts
        # A full block is a sum of three along each axis in turn.
        sums = living
        for stride in layout.strides:
            parts, sums = sums, sums[: -2 * stride] + sums[stride:-stride]
            sums += parts[2 * stride :]
        if (0, 0, 0) not in neighbourhood:
            sums -= living[layout.middle :][:size]
        return sums

    def _living_bits(self, places: Ints, neighbourhood: Neighbourhood) -> Ints:
        """For each place, a number with a bit for each living neighbour."""
        layout, living = self._layout, self._living
        # Three bits for each row of three. Adding bytes is much quicker than multiplying or shifting them.
        threes = living[2:] + living[2:]
        threes += living[1:-1]
        threes += threes
        threes += living[:-2]
        bits = np.zeros(len(places), np.int32)
        for row in reversed(layout.rows):
            bits <<= 3
            bits += gather(threes[row:], places)
        bits &= _counted_bits(layout.size, layout.wrapped, neighbourhood)
        return bits


@lru_cache(maxsize=8)
def _counted_bits(size: tuple[int, ...], wrapped: bool, neighbourhood: Neighbourhood) -> int:
    """A bit for each cell of a block that is counted. Along a wrapped side of 1 or 2, several are one cell."""
    cells = {
        tuple(part % side if wrapped else part for part, side in zip(offset, size, strict=False)): bit
        for bit, offset in enumerate(BLOCKS[len(size)])
        if offset in neighbourhood
    }
    return sum(1 << bit for bit in cells.values())
