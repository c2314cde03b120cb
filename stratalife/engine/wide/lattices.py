"""Wide rules on planes and in volumes. The living cells are laid in an array, with a margin of the rule's range."""

from abc import abstractmethod
from collections.abc import Callable
from functools import cached_property
from math import prod
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ...errors import StratalifeError
from ..arrays import NOWHERE, Flags, Ints, gather
from ..packed.tiles import PLANE_SIDE
from ..rules.rule import Rule
from ..rules.wide import PARENTS, WideRule, is_within
from ..worlds.automaton import Automaton
from ..worlds.population import Population, StepResult, drop_repeated_pairs
from .counting import count_neighbours
from .nearest import find_nearest_living

MAX_PLACES = 2**26


class Box(NamedTuple):
    """A grid's shape as an array, with x last."""

    shape: tuple[int, ...]
    is_wrapped: bool

    def pad(self, values: NDArray[Any], margin: int) -> NDArray[Any]:
        return np.pad(values, margin, "wrap") if self.is_wrapped else np.pad(values, margin)

    def to_padded(self, places: Ints, margin: int) -> Ints:
        """Return where places of the flattened array are once it is padded."""
        padded, stride = np.zeros(len(places), np.intp), 1
        for side in reversed(self.shape):
            higher = places // side
            padded += (places - higher * side + margin) * stride
            places, stride = higher, stride * (side + 2 * margin)
        return padded


class _Laid(NamedTuple):
    """Living cells in an array."""

    living: Flags
    box: Box
    to_cells: Callable[[Ints], Ints]
    """From places in the flattened array, which keep their order."""
    to_places: Callable[[Ints], Ints]


class _ArrayPopulation(Population):
    def __init__(self, rule: WideRule, cells: Ints) -> None:
        self._rule = rule
        self._cells = cells

    @property
    def cells(self) -> Ints:
        return self._cells

    @abstractmethod
    def lay_out(self) -> _Laid: ...

    @abstractmethod
    def replace_cells(self, cells: Ints) -> Self: ...

    @cached_property
    def _laid(self) -> _Laid:
        return self.lay_out()

    @cached_property
    def _padded(self) -> Flags:
        return self._laid.box.pad(self._laid.living, self._rule.range)

    def step(self, rule: Rule) -> StepResult:
        living, _, to_cells, to_places = self._laid
        following = _find_next_living(living, self._padded, self._rule).ravel()
        (places,) = following.nonzero()
        survives = following[to_places(self._cells)]
        return StepResult(self.replace_cells(to_cells(places)), survives, living.ravel()[places])

    def find_parents(self, places: Ints, rule: Rule) -> tuple[Ints, Ints]:
        _, box, _, to_places = self._laid
        margin = self._rule.range
        found = find_nearest_living(self._padded, box.to_padded(to_places(places), margin), places, self._rule).ravel()
        children = np.arange(len(places)).repeat(PARENTS)
        if NOWHERE in found:
            children, found = children[found != NOWHERE], found[found != NOWHERE]
        indices = np.empty(box.shape, np.int32)
        indices.ravel()[to_places(self._cells)] = np.arange(len(self._cells), dtype=np.int32)
        parents = gather(box.pad(indices, margin).ravel(), found)
        return drop_repeated_pairs(children, parents) if min(box.shape) <= 2 * margin else (children, parents)


class WideGridPopulation(_ArrayPopulation):
    def __init__(self, box: Box, rule: WideRule, cells: Ints) -> None:
        super().__init__(rule, cells)
        self._box = box

    def lay_out(self) -> _Laid:
        living = np.zeros(prod(self._box.shape), bool)
        living[self._cells] = True
        return _Laid(living.reshape(self._box.shape), self._box, lambda places: places.astype(np.int32), np.asarray)

    def replace_cells(self, cells: Ints) -> Self:
        return type(self)(self._box, self._rule, cells)


class WideOpenPopulation(_ArrayPopulation):
    """Only the rows and columns within range of a living cell are laid out, so cells that drift apart cost no more."""

    def lay_out(self) -> _Laid:
        rows, columns = (_list_near(each, self._rule.range) for each in np.divmod(self._cells, PLANE_SIDE))
        if (len(rows) + 2 * self._rule.range) * (len(columns) + 2 * self._rule.range) > MAX_PLACES:
            raise StratalifeError(
                f"The cells have spread over {len(columns):,} x {len(rows):,} places, and the limit for a wide rule is "
                f"{MAX_PLACES:,}. Run fewer generations, or choose dead or wrapped edges."
            )

        def to_cells(places: Ints) -> Ints:
            row, column = np.divmod(places, len(columns))
            cells: Ints = rows[row] * PLANE_SIDE + columns[column]
            return cells

        def to_places(cells: Ints) -> Ints:
            row, column = np.divmod(cells, PLANE_SIDE)
            return rows.searchsorted(row) * len(columns) + columns.searchsorted(column)

        living = np.zeros((len(rows), len(columns)), bool)
        living.ravel()[to_places(self._cells)] = True
        return _Laid(living, Box(living.shape, False), to_cells, to_places)

    def replace_cells(self, cells: Ints) -> Self:
        return type(self)(self._rule, cells)


class WideGridAutomaton(Automaton):
    """A byte for each cell's state."""

    stride = 4

    def __init__(self, box: Box, rule: WideRule, states: Ints) -> None:
        self._box = box
        self._rule = rule
        self._states = states

    @classmethod
    def from_cells(cls, box: Box, rule: WideRule, cells: Ints, states: Ints) -> Self:
        array = np.zeros(prod(box.shape), np.uint8)
        array[cells] = states
        return cls(box, rule, array.reshape(box.shape))

    def advance(self, count: int) -> Self:
        rule, states = self._rule, self._states
        for _ in range(count):
            living = states == 1
            following = _find_next_living(living, self._box.pad(living, rule.range), rule)
            if rule.states == 2:
                states = following.view(np.uint8)
            else:
                aged = (states + 1) * ((states > 0) & (states < rule.states - 1))
                states = np.where(following & (states < 2), np.uint8(1), aged)
        return type(self)(self._box, rule, states)

    def list_cells(self) -> tuple[Ints, Ints]:
        cells = np.flatnonzero(self._states).astype(np.int32)
        return cells, self._states.ravel()[cells].astype(int)

    def count_living(self) -> int:
        return int(np.count_nonzero(self._states == 1))

    def count_newborn(self, earlier: Self) -> int:
        return int(np.count_nonzero((self._states == 1) & (earlier._states != 1)))

    def repeat_since(self, earlier: Self, times: int) -> Self | None:
        return self if np.array_equal(self._states, earlier._states) else None


def _find_next_living(living: Flags, padded: Flags, rule: WideRule) -> Flags:
    counts = count_neighbours(padded, rule)
    following: Flags = (is_within(counts, rule.birth) > living) | (is_within(counts, rule.survival) & living)
    return following


def _list_near(values: Ints, reach: int) -> Ints:
    """Return, in order, all whole numbers within reach of one of these. With none, it is any one number."""
    values = np.unique(values) if len(values) else np.array([PLANE_SIDE // 2])
    counts = np.diff(values, prepend=values[0] - 2 * reach - 1).clip(max=2 * reach + 1)
    near: Ints = np.repeat(values + reach + 1 - counts.cumsum(), counts) + np.arange(counts.sum())
    return near
