"""The living cells of one generation, which is what a world steps."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from ..arrays import NOWHERE, Flags, Ints
from ..rules.rule import Rule


class Population(ABC):
    """The living cells in the layout that their world steps fastest. `step` returns the next in the same layout."""

    @property
    @abstractmethod
    def cells(self) -> Ints:
        """The living cells, sorted."""

    @property
    def places(self) -> Ints:
        """The index of each of `cells` in the layout."""
        return self.cells

    def __len__(self) -> int:
        return len(self.places)

    @abstractmethod
    def step(self, rule: Rule) -> "StepResult":
        """Return the next generation by the rule alone, without decay, random additions or drawing."""

    @abstractmethod
    def find_parents(self, places: Ints, rule: Rule) -> tuple[Ints, Ints]:
        """Return each pair of a newborn's place and a parent once, as indices in `places` and indices in `cells`."""


class StepResult(NamedTuple):
    population: Population
    survives: Flags
    """For each cell that lived before, whether it survives."""
    is_survivor: Flags
    """For each cell that lives now, whether it is a survivor."""


def list_living_pairs(neighbour_indices: Ints) -> tuple[Ints, Ints]:
    """Return the row and the value of each entry of a (places, neighbours) table, skipping NOWHERE: not alive."""
    (entries,) = (neighbour_indices.ravel() != NOWHERE).nonzero()
    return entries // max(neighbour_indices.shape[1], 1), neighbour_indices.take(entries)


def drop_repeated_pairs(places: Ints, neighbours: Ints) -> tuple[Ints, Ints]:
    """Return each pair once. A cell that is a neighbour on two sides counts twice for the rule, but is one parent."""
    pairs = np.unique(np.column_stack([places, neighbours]), axis=0)
    return pairs[:, 0], pairs[:, 1]
