"""A grid's cells as bits. Each row of its padded array begins a new word."""

from collections.abc import Sequence
from math import prod
from typing import Self

import numpy as np

from ..arrays import Ints, gather
from ..rules.rule import Rule
from ..worlds.automaton import Automaton
from ..worlds.padded_grid import PaddedLayout
from .bits import LAST_BIT, ONE, Words, count_bits, pack_states, unpack_states
from .step import step_planes


class PackedLayout:
    """Where the cells of a grid lie among its bits, and how its border is filled."""

    def __init__(self, padded: PaddedLayout) -> None:
        self._padded = padded
        self._row_length = padded.shape[-1]
        row_words = -(-self._row_length // 64)
        self._row_bits = 64 * row_words
        self.word_count = prod(padded.shape[:-1]) * row_words
        self.strides = [stride // self._row_length * row_words for stride in padded.strides[1:]]
        self.inner = slice(sum(self.strides), -sum(self.strides))
        """The words that a step has a result for."""
        is_cell = np.pad(np.ones(padded.size[::-1], bool), 1).reshape(-1, self._row_length)
        is_cell = np.pad(is_cell, ((0, 0), (0, self._row_bits - self._row_length)))
        self.is_cell: Words = np.packbits(is_cell, bitorder="little").view("<u8").astype(np.uint64)
        self._plan_border(self._to_bits(padded.border), self._to_bits(padded.border_sources))

    def cells_to_bits(self, cells: Ints) -> Ints:
        return self._to_bits(self._padded.cells_to_places(cells) + self._padded.middle_step)

    def bits_to_cells(self, bits: Ints) -> Ints:
        indices = bits - bits // self._row_bits * (self._row_bits - self._row_length)
        return self._padded.places_to_cells(indices - self._padded.middle_step)

    def add_border(self, living: Words) -> Words:
        """Return a copy in whose border the cells past each edge can be seen."""
        living = living.copy()
        if len(self._targets):
            moved = (gather(living, self._sources) & self._masks) << self._up >> self._down
            living[self._targets] |= np.bitwise_or.reduceat(moved, self._first_moves)
        return living

    def _to_bits(self, indices: Ints) -> Ints:
        """Convert indices in the padded array."""
        return indices + indices // self._row_length * (self._row_bits - self._row_length)

    def _plan_border(self, targets: Ints, sources: Ints) -> None:
        """Group the bits that go from one word to another by the same shift, so that each group is a single move."""
        moves = ((targets >> 6) * self.word_count + (sources >> 6)) * 128 + (targets & 63) - (sources & 63) + 64
        moves, groups = np.unique(moves, return_inverse=True)
        self._masks = np.zeros(len(moves), np.uint64)
        np.bitwise_or.at(self._masks, groups, ONE << (sources & 63).astype(np.uint64))
        shifts = moves % 128 - 64
        self._up = shifts.clip(0).astype(np.uint64)
        self._down = (-shifts).clip(0).astype(np.uint64)
        target_words, self._sources = np.divmod(moves // 128, self.word_count)
        self._targets, self._first_moves = np.unique(target_words, return_index=True)


class PackedGrid(Automaton):
    def __init__(self, layout: PackedLayout, rule: Rule, planes: Sequence[Words]) -> None:
        """The planes are as `pack_states` has them, with an empty border."""
        self._layout = layout
        self._rule = rule
        self._planes = planes

    @classmethod
    def from_cells(cls, layout: PackedLayout, rule: Rule, cells: Ints, states: Ints) -> Self:
        return cls(layout, rule, list(pack_states(layout.cells_to_bits(cells), states, layout.word_count, rule.states)))

    def advance(self, count: int) -> Self:
        layout = self._layout
        is_cell = layout.is_cell[layout.inner]
        planes = self._planes
        for _ in range(count):
            living = layout.add_border(planes[0])
            before = living << ONE
            before[1:] |= living[:-1] >> LAST_BIT
            after = living >> ONE
            after[:-1] |= living[1:] << LAST_BIT
            results = step_planes(self._rule, [living, *planes[1:]], before, after, layout.strides)
            planes = [np.zeros_like(living) for _ in results]
            for plane, result in zip(planes, results, strict=True):
                np.bitwise_and(result, is_cell, out=plane[layout.inner])
        return type(self)(layout, self._rule, planes)

    def list_cells(self) -> tuple[Ints, Ints]:
        bits, states = unpack_states(self._planes)
        return self._layout.bits_to_cells(bits), states

    def count_living(self) -> int:
        return count_bits(self._planes[0])

    def count_newborn(self, earlier: Self) -> int:
        return count_bits(self._planes[0] & ~earlier._planes[0])

    def repeat_since(self, earlier: Self, times: int) -> Self | None:
        return self if all(map(np.array_equal, self._planes, earlier._planes)) else None
