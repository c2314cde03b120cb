"""The living cells of one generation, which is what a world steps."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from ..arrays import NOWHERE, Flags, Ints
from ..rules.neighbourhoods import Neighbourhood
from ..rules.rule import Rule


class Population(ABC):
    """Each world lays its living out in its own way. One generation hands that layout to the next, ready made."""

    @property
    @abstractmethod
    def cells(self) -> Ints:
        """Sorted."""

    @property
    def places(self) -> Ints:
        """Where each of `cells` is in the layout."""
        return self.cells

    def __len__(self) -> int:
        return len(self.places)

    @abstractmethod
    def step(self, rule: Rule) -> "StepResult":
        """The next generation, by the rule alone."""

    @abstractmethod
    def find_living_neighbours(self, places: Ints, neighbourhood: Neighbourhood) -> tuple[Ints, Ints]:
        """Each pair of a place and a living neighbour of it, once: as indices in `places`, and indices in `cells`."""


class StepResult(NamedTuple):
    now: Population
    stays: Flags
    """For each cell that lived before, whether it survives."""
    stayed: Flags
    """For each cell that lives now, whether it is a survivor."""


def list_living_pairs(found: Ints) -> tuple[Ints, Ints]:
    """`beside` from an (n, k) table of indices in which NOWHERE marks the neighbours that are not alive."""
    (filled,) = (found.ravel() != NOWHERE).nonzero()
    return filled // max(found.shape[1], 1), found.take(filled)


def drop_repeated_pairs(places: Ints, neighbours: Ints) -> tuple[Ints, Ints]:
    """A cell that is a neighbour twice over counts twice, but is one parent."""
    pairs = np.unique(np.column_stack([places, neighbours]), axis=0)
    return pairs[:, 0], pairs[:, 1]
