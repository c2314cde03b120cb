"""A grid's living cells as one flat array of bytes, with a border that shows what lies past each edge.

A cell's block is the 3 x 3 or 3 x 3 x 3 cells around it, and its place is the index in that array of the block's first
corner. So its neighbours lie at fixed steps after its place, and every sum over neighbours is a sum of whole slices.
"""

from functools import cached_property, lru_cache
from itertools import product
from math import prod

import numpy as np

from ..arrays import NOWHERE, Flags, Ints, find_indices, gather
from ..rules.neighbourhoods import OFFSETS_BY_DIMENSIONS, Neighbourhood, sort_offsets
from ..rules.rule import Rule, Surroundings, pack_arrangements
from .edges import Edges
from .population import Population, StepResult, drop_repeated_pairs
from .world import list_block_offsets

_FLOAT32_EXPONENT_BIAS = 127
_FLOAT32_MANTISSA_BITS = 23
_BORDER_CELLS_PER_BATCH = 2**18


class PaddedLayout:
    """Where the cells of a grid lie in its padded array."""

    def __init__(self, size: tuple[int, ...], edges: Edges) -> None:
        self.size = size
        self.shape = [side + 2 for side in size[::-1]]
        self.length = prod(self.shape)
        self.strides = [prod(side + 2 for side in size[:axis]) for axis in range(len(size))]
        self.middle_step = sum(self.strides)
        """The step from a block's first corner to its middle cell."""
        steps = (list_block_offsets((3,) * len(size)) + 1) @ self.strides
        self.row_steps: list[int] = steps[::3].tolist()
        """The steps from a block's first corner to each of its rows of three."""
        self.step_by_exponent = np.pad(steps, (_FLOAT32_EXPONENT_BIAS, 0))
        """The step to a block's nth cell, indexed by the exponent bits of 2**n as a float32."""
        self.is_place: Flags = np.pad(np.ones(size[::-1], bool), (0, 2)).ravel()[: -2 * self.middle_step]
        """False for the indices whose block has its middle in the border."""

        self.border, self.border_sources = self._map_border(edges)
        """The indices in the border that stand for a cell, and the indices of those cells."""
        self.has_joined_edges = bool(len(self.border))
        self.has_repeated_neighbours = self._has_repeated_neighbours(steps)
        """Whether two neighbours of a cell can be one cell, as along a wrapped side of 1 or 2."""

    def cells_to_places(self, cells: Ints) -> Ints:
        # Dividing is faster than looking up a table.
        places = cells
        for axis in range(1, len(self.size)):
            places = places + cells // prod(self.size[:axis]) * (2 * self.strides[axis - 1])
        return places.astype(np.intp)

    def places_to_cells(self, places: Ints) -> Ints:
        places = places.astype(np.int32)
        cells = places
        for axis in range(1, len(self.size)):
            cells = cells - places // self.strides[axis] * (2 * prod(self.size[: axis - 1]))
        return cells

    def find_living_border(self, living: Ints) -> tuple[Ints, Ints]:
        """Return the indices in the border that stand for a living cell, and the indices of those cells."""
        (found,) = gather(living, self.border_sources).view(bool).nonzero()
        return gather(self.border, found), gather(self.border_sources, found)

    def _map_border(self, edges: Edges) -> tuple[Ints, Ints]:
        """Return the indices in the border that stand for a cell, and the indices of those cells."""
        border = np.flatnonzero(np.pad(np.zeros(self.size[::-1], bool), 1, constant_values=True))
        borders = []
        sources = []
        for batch in np.array_split(border, len(border) // _BORDER_CELLS_PER_BATCH + 1):
            places = edges.move_inside(np.column_stack(np.unravel_index(batch, self.shape)[::-1]) - 1, self.size)
            is_inside = ((places >= 0) & (places < self.size)).all(axis=1)
            borders.append(batch[is_inside])
            sources.append(places[is_inside] @ self.strides + self.middle_step)
        return np.concatenate(borders), np.concatenate(sources)

    def _has_repeated_neighbours(self, steps: Ints) -> bool:
        if not self.has_joined_edges:
            return False

        # If any cell has the same neighbour twice, a corner cell does, so only the corners are checked.
        corners = np.array(list(product(*((0, side - 1) for side in self.size)))) @ self.strides
        blocks = corners[:, None] + steps
        border_indices = find_indices(blocks, self.border)
        blocks = np.where(border_indices == NOWHERE, blocks, self.border_sources[border_indices])
        return bool((np.diff(np.sort(blocks), axis=1) == 0).any())


class PaddedPopulation(Population):
    """Stores the padded array, with 1 for each living cell, and the places of those cells."""

    def __init__(self, layout: PaddedLayout, places: Ints, living: Ints) -> None:
        self._layout = layout
        self._places = places
        self._living_border, self._living_border_sources = layout.find_living_border(living)
        living[self._living_border] = 1
        self._living = living

    @classmethod
    def from_cells(cls, layout: PaddedLayout, cells: Ints) -> "PaddedPopulation":
        places = layout.cells_to_places(cells)
        living = np.zeros(layout.length, np.uint8)
        living[layout.middle_step :][places] = 1
        return cls(layout, places, living)

    @cached_property
    def cells(self) -> Ints:
        return self._layout.places_to_cells(self._places)

    @property
    def places(self) -> Ints:
        return self._places

    def step(self, rule: Rule) -> StepResult:
        layout = self._layout
        surroundings = Surroundings(
            self._places,
            lambda: self._count_neighbours(rule.neighbourhood),
            lambda: pack_arrangements(self._list_neighbours(rule.neighbourhood), len(layout.is_place)),
        )

        living = np.zeros(layout.length, np.uint8)
        is_alive = living[layout.middle_step : -layout.middle_step].view(bool)
        np.logical_and(rule.find_next_living(surroundings), layout.is_place, out=is_alive)

        survives = gather(is_alive, self._places)
        (places,) = is_alive.nonzero()
        population = PaddedPopulation(layout, places, living)
        is_survivor = gather(self._living[layout.middle_step :], places).view(bool)
        return StepResult(population, survives, is_survivor)

    def find_parents(self, places: Ints, rule: Rule) -> tuple[Ints, Ints]:
        layout = self._layout
        bits = self._compute_neighbour_bits(places, rule.neighbourhood)

        # Each living cell's index in `cells`. The rest is never read, so it can stay uninitialised.
        cell_indices = np.empty(layout.length, np.int32)
        cell_indices[layout.middle_step :][self._places] = np.arange(len(self), dtype=np.int32)
        cell_indices[self._living_border] = gather(cell_indices, self._living_border_sources)

        # Each pass takes the lowest bit off every place. That needs only as many passes as a cell has parents, where
        # trying each neighbour would need 26 in a volume.
        place_indices = np.arange(len(places))
        place_batches = [place_indices[:0]]
        neighbour_batches = [np.empty(0, np.int32)]
        while unfinished_count := np.count_nonzero(bits):
            if unfinished_count < len(bits):
                (unfinished,) = (bits != 0).nonzero()
                place_indices = gather(place_indices, unfinished)
                places = gather(places, unfinished)
                bits = gather(bits, unfinished)
            lowest_bit = bits & -bits
            bits ^= lowest_bit
            neighbours = gather(
                layout.step_by_exponent, lowest_bit.astype(np.float32).view(np.int32) >> _FLOAT32_MANTISSA_BITS
            )
            neighbours += places
            place_batches.append(place_indices)
            neighbour_batches.append(gather(cell_indices, neighbours))

        # Joining the batches is when a large world needs the most memory.
        del bits, cell_indices
        pairs = (np.concatenate(place_batches), np.concatenate(neighbour_batches))
        return drop_repeated_pairs(*pairs) if layout.has_repeated_neighbours else pairs

    def _list_neighbours(self, neighbourhood: Neighbourhood) -> list[Ints]:
        """Return an array for each neighbour in reading order, with 1 at the places where that neighbour lives."""
        layout = self._layout
        offsets = np.array(sort_offsets(neighbourhood), int).reshape(-1, 3)[:, : len(layout.size)]
        return [self._living[layout.middle_step + step :][: len(layout.is_place)] for step in offsets @ layout.strides]

    def _count_neighbours(self, neighbourhood: Neighbourhood) -> Ints:
        """Return how many living neighbours each place has."""
        layout = self._layout
        living = self._living
        place_count = len(layout.is_place)
        includes_self = (0, 0, 0) in neighbourhood
        other_neighbour_count = len(neighbourhood) - 1 if includes_self else len(neighbourhood)
        if other_neighbour_count < 3 ** len(layout.size) - 1:
            counts = np.zeros(place_count, np.uint8)
            for neighbours in self._list_neighbours(neighbourhood):
                counts += neighbours
            return counts

        # The sum over a full block takes fewer passes as sums of three along each axis in turn.
        sums = living
        for stride in layout.strides:
            previous = sums
            sums = previous[: -2 * stride] + previous[stride:-stride]
            sums += previous[2 * stride :]
        if not includes_self:
            sums -= living[layout.middle_step :][:place_count]
        return sums

    def _compute_neighbour_bits(self, places: Ints, neighbourhood: Neighbourhood) -> Ints:
        """Return for each place a number with a bit for each living neighbour."""
        layout = self._layout
        living = self._living
        # Three bits for each row of three. Adding bytes is much quicker than multiplying or shifting them.
        row_bits = living[2:] + living[2:]
        row_bits += living[1:-1]
        row_bits += row_bits
        row_bits += living[:-2]

        bits = np.zeros(len(places), np.int32)
        for row_step in reversed(layout.row_steps):
            bits <<= 3
            bits += gather(row_bits[row_step:], places)
        bits &= _make_bit_mask(len(layout.size), neighbourhood)
        return bits


@lru_cache(maxsize=8)
def _make_bit_mask(dimensions: int, neighbourhood: Neighbourhood) -> int:
    """Return a number with a bit for each cell of a block that is in the neighbourhood."""
    return sum(1 << bit for bit, offset in enumerate(OFFSETS_BY_DIMENSIONS[dimensions]) if offset in neighbourhood)
