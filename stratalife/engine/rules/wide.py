"""Wide rules, which see further than the cells that touch: Larger than Life and HROT."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Flags, Ints, gather
from .neighbourhoods import Neighbourhood
from .rule import Rule, Surroundings
from .totalistic import TotalisticRule

PARENTS = 3
"""A newborn's parents are so many of its nearest living neighbours."""
Intervals = tuple[tuple[int, int], ...]
"""The lowest and the highest count of each, in order and apart."""

VOLUME_SHAPES: dict[str, Callable[[int, Ints], Flags]] = {
    "M": lambda r, axes: abs(axes).max(axis=0) <= r,
    "N": lambda r, axes: abs(axes).sum(axis=0) <= r,
    "C": lambda r, axes: (axes**2).sum(axis=0) <= r * r + r,
    "2": lambda r, axes: (axes**2).sum(axis=0) <= r * r,
}
"""By the letter after N: which offsets within the range are neighbours. A plane has these too."""
_PLANE_SHAPES: dict[str, Callable[[int, Ints, Ints], Flags]] = {
    "+": lambda r, x, y: x * y == 0,
    "X": lambda r, x, y: abs(x) == abs(y),
    "*": lambda r, x, y: (x * y == 0) | (abs(x) == abs(y)),
    "#": lambda r, x, y: (abs(x) == 1) | (abs(y) == 1),
    "H": lambda r, x, y: abs(x - y) <= r,
    "A": lambda r, x, y: (x * y == 0) | (x == y),
    "3": lambda r, x, y: ((x * y == 0) & (x + y < 0)) | ((x == y) & (x > 0)),
}
SHAPES = (*VOLUME_SHAPES, *_PLANE_SHAPES)


@dataclass(frozen=True)
class WideRule:
    """The counts leave out the cell itself."""

    range: int
    birth: Intervals
    survival: Intervals
    shape: str = "M"
    """One of SHAPES, or `@` and hexadecimal digits with a bit for each offset but the middle, row by row."""
    states: int = 2
    dimensions: int = 2

    @cached_property
    def mask(self) -> Flags:
        """Which offsets are neighbours. Its last axis is x."""
        sides = (2 * self.range + 1,) * self.dimensions
        axes = np.indices(sides, np.int32)[::-1] - self.range
        if self.shape in VOLUME_SHAPES:
            mask = VOLUME_SHAPES[self.shape](self.range, axes)
        elif self.shape in _PLANE_SHAPES:
            mask = _PLANE_SHAPES[self.shape](self.range, *axes)
        else:
            bits = np.array(list(f"{int(self.shape[1:], 16):0{4 * len(self.shape[1:])}b}")) == "1"
            mask = np.insert(bits, len(bits) // 2, False).reshape(sides)
        mask[(self.range,) * self.dimensions] = False
        return mask

    @cached_property
    def size(self) -> int:
        """How many neighbours a cell has on a flat grid."""
        return int(self.mask.sum())

    @property
    def neighbourhood(self) -> Neighbourhood:
        offsets = np.pad(np.argwhere(self.mask)[:, ::-1] - self.range, ((0, 0), (0, 3 - self.dimensions)))
        return frozenset(map(tuple, offsets.tolist()))

    @property
    def min_parents(self) -> int:
        return min(self.birth[0][0] if self.birth else 1, PARENTS)

    def find_next_living(self, surroundings: Surroundings) -> Flags:
        counts = surroundings.count_neighbours()
        next_living = is_within(counts, self.birth)
        next_living[surroundings.living] = is_within(gather(counts, surroundings.living), self.survival)
        return next_living

    def to_text(self, dimensions: int) -> str:
        """Every Golly reads the older notation, so that is used where it will do."""
        if len(self.birth) == len(self.survival) == 1 and self.shape in ("M", "N", "C"):
            survival, birth = ("{}..{}".format(*each[0]) for each in (self.survival, self.birth))
            return f"R{self.range},C{self.states if self.states > 2 else 0},M0,S{survival},B{birth},N{self.shape}"
        survival, birth = (
            ",".join(f"{low}-{high}" if high > low else str(low) for low, high in each)
            for each in (self.survival, self.birth)
        )
        return f"R{self.range},C{self.states},S{survival},B{birth},N{self.shape}"

    def resize(self, reach: int) -> "WideRule":
        """Return the rule at another range, with its counts in proportion."""
        resized = replace(self, range=reach, shape=self.shape if self.shape in SHAPES else "M")
        factor = resized.size / max(self.size, 1)
        birth, survival = (
            merge_intervals(
                ((round(low * factor) or min(low, 1), round(high * factor)) for low, high in each), resized.size
            )
            for each in (self.birth, self.survival)
        )
        return replace(resized, birth=birth, survival=survival)

    def simplify(self) -> Rule:
        """Return a rule of range 1 as the plain rule that it is."""
        if self.range > 1:
            return self
        birth, survival = (
            frozenset(count for low, high in each for count in range(low, high + 1))
            for each in (self.birth, self.survival)
        )
        return TotalisticRule(birth, survival, self.neighbourhood, self.states)


def merge_intervals(intervals: Iterable[tuple[int, int]], highest: int) -> Intervals:
    """Return the same counts as `Intervals`, but for any that lie outside 0 to `highest`."""
    merged: list[tuple[int, int]] = []
    for low, high in sorted((max(low, 0), min(high, highest)) for low, high in intervals):
        if merged and low <= merged[-1][1] + 1:
            merged[-1] = merged[-1][0], max(merged[-1][1], high)
        elif low <= high:
            merged.append((low, high))
    return tuple(merged)


def is_within(counts: Ints, intervals: Intervals) -> Flags:
    found = np.zeros(counts.shape, bool)
    for low, high in intervals:
        found |= (counts >= low) & (counts <= high)
    return found
