"""A grid's living cells as one flat array of bytes, with a border that shows what lies past each edge.

A cell's place there is the first corner of the block around it, so its neighbours lie at fixed steps onward, and
every sum over neighbours is a sum of whole slices.
"""

from functools import cached_property, lru_cache
from itertools import product
from math import prod

import numpy as np

from ..arrays import NOWHERE, Flags, Ints, find_indices, gather
from ..rules.neighbourhoods import OFFSETS_BY_DIMENSIONS, Neighbourhood, sort_offsets
from ..rules.rule import Rule, Surroundings
from .edges import Edges
from .population import Population, StepResult, drop_repeated_pairs
from .world import list_block_offsets

_EXPONENT_BIAS = 127
_BORDER_CELLS_AT_ONCE = 2**18


class PaddedLayout:
    """Where the cells of a grid lie in its padded array."""

    def __init__(self, size: tuple[int, ...], edges: Edges) -> None:
        self.size = size
        self.shape = [side + 2 for side in size[::-1]]
        self.length = prod(self.shape)
        self.strides = [prod(side + 2 for side in size[:axis]) for axis in range(len(size))]
        self.middle = sum(self.strides)
        """From a block's first corner to its own cell."""
        steps = (list_block_offsets((3,) * len(size)) + 1) @ self.strides
        self.rows: list[int] = steps[::3].tolist()
        """From a block's first corner to each of its rows of three."""
        self.step_by_exponent = np.pad(steps, (_EXPONENT_BIAS, 0))
        """To a block's nth cell, by the exponent that 2 to the n has as a single-precision float."""
        self.is_place: Flags = np.pad(np.ones(size[::-1], bool), (0, 2)).ravel()[: -2 * self.middle]
        self._border, self._border_sources = self._map_border(edges)
        self.has_joined_edges = bool(len(self._border))
        self.has_repeated_neighbours = self._find_repeated_neighbours(steps)
        """Whether two neighbours of a cell can be one cell, as along a wrapped side of 1 or 2."""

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

    def fill_border(self, flat: Ints) -> Ints:
        """Copy into the border the cells that lie past each edge, in place."""
        flat[self._border] = gather(flat, self._border_sources)
        return flat

    def _map_border(self, edges: Edges) -> tuple[Ints, Ints]:
        """Return the indices in the border that stand for a cell, and the indices of those cells."""
        border = np.flatnonzero(np.pad(np.zeros(self.size[::-1], bool), 1, constant_values=True))
        borders = []
        sources = []
        for part in np.array_split(border, len(border) // _BORDER_CELLS_AT_ONCE + 1):
            places = edges.move_inside(np.column_stack(np.unravel_index(part, self.shape)[::-1]) - 1, self.size)
            inside = ((places >= 0) & (places < self.size)).all(axis=1)
            borders.append(part[inside])
            sources.append(places[inside] @ self.strides + self.middle)
        return np.concatenate(borders), np.concatenate(sources)

    def _find_repeated_neighbours(self, steps: Ints) -> bool:
        """If any cell sees another twice, a corner does."""
        if not self.has_joined_edges:
            return False
        corners = np.array(list(product(*((0, side - 1) for side in self.size)))) @ self.strides
        blocks = corners[:, None] + steps
        in_border = find_indices(blocks, self._border)
        blocks = np.where(in_border == NOWHERE, blocks, self._border_sources[in_border])
        return bool((np.diff(np.sort(blocks), axis=1) == 0).any())


class PaddedPopulation(Population):
    def __init__(self, layout: PaddedLayout, places: Ints, living: Ints) -> None:
        self._layout, self._places, self._living = layout, places, layout.fill_border(living)

    @classmethod
    def of(cls, layout: PaddedLayout, cells: Ints) -> "PaddedPopulation":
        places, living = layout.places(cells), np.zeros(layout.length, np.uint8)
        living[layout.middle :][places] = 1
        return cls(layout, places, living)

    @cached_property
    def cells(self) -> Ints:
        return self._layout.cells(self._places)

    @property
    def places(self) -> Ints:
        return self._places

    def step(self, rule: Rule) -> StepResult:
        layout = self._layout
        counts = self._count_neighbours(rule.neighbourhood)
        surroundings = Surroundings(self._places, counts, lambda: self._list_neighbours(rule.neighbourhood))
        living = np.zeros(layout.length, np.uint8)
        by_place = living[layout.middle : -layout.middle].view(bool)
        np.logical_and(rule.find_next_living(surroundings), layout.is_place, out=by_place)
        stays = gather(by_place, self._places)
        (places,) = by_place.nonzero()
        return StepResult(
            PaddedPopulation(layout, places, living), stays, gather(self._living[layout.middle :], places).view(bool)
        )

    def find_living_neighbours(self, places: Ints, neighbourhood: Neighbourhood) -> tuple[Ints, Ints]:
        """Taking bits off one at a time costs as many passes as a cell has parents, where a volume has 26 to try."""
        layout, left = self._layout, self._living_bits(places, neighbourhood)
        # It is read only where a cell lives.
        index = np.empty(layout.length, np.int32)
        index[layout.middle :][self._places] = np.arange(len(self), dtype=np.int32)
        layout.fill_border(index)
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
        pairs = np.concatenate(asked), np.concatenate(found)
        return drop_repeated_pairs(*pairs) if layout.has_repeated_neighbours else pairs

    def _list_neighbours(self, neighbourhood: Neighbourhood) -> list[Ints]:
        layout = self._layout
        offsets = np.array(sort_offsets(neighbourhood), int).reshape(-1, 3)[:, : len(layout.size)]
        return [self._living[layout.middle + step :][: len(layout.is_place)] for step in offsets @ layout.strides]

    def _count_neighbours(self, neighbourhood: Neighbourhood) -> Ints:
        """How many living neighbours each place has."""
        layout, living = self._layout, self._living
        size = len(layout.is_place)
        if len(neighbourhood) - ((0, 0, 0) in neighbourhood) < 3 ** len(layout.size) - 1:
            counts = np.zeros(size, np.uint8)
            for neighbours in self._list_neighbours(neighbourhood):
                counts += neighbours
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
        bits &= _make_bit_mask(len(layout.size), neighbourhood)
        return bits


@lru_cache(maxsize=8)
def _make_bit_mask(dimensions: int, neighbourhood: Neighbourhood) -> int:
    """Return a number with a bit for each cell of a block that is in the neighbourhood."""
    return sum(1 << bit for bit, offset in enumerate(OFFSETS_BY_DIMENSIONS[dimensions]) if offset in neighbourhood)
