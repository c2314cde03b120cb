"""What the engine asks of a rule, whatever its family."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import numpy as np

from ..arrays import Flags, Ints
from .neighbourhoods import Neighbourhood

MAX_STATES = 256


class Surroundings(NamedTuple):
    """What a rule can see of the n cells that might live in the next generation."""

    living: Ints
    """The indices of those that live now."""
    count_neighbours: Callable[[], Ints]
    """Returns how many living neighbours each has."""
    list_arrangements: Callable[[], Ints]
    """Returns a byte for each, with a bit for each living neighbour in reading order. It holds eight at most."""


class Rule(Protocol):
    """A rule is immutable."""

    def __hash__(self) -> int: ...

    @property
    def range(self) -> int:
        """How many cells far it sees."""

    @property
    def neighbourhood(self) -> Neighbourhood:
        """The cells that it looks at. At range 1, all of those that live are a newborn's parents."""

    @property
    def states(self) -> int:
        """Empty, alive, and then the stages of decay. A decaying cell blocks births and is not alive."""

    @property
    def min_parents(self) -> int:
        """The fewest living neighbours with which a cell can be born."""

    def find_next_living(self, surroundings: Surroundings) -> Flags:
        """Return an (n,) array of the cells that live in the next generation. The engine applies decay."""

    def to_text(self, dimensions: int) -> str:
        """Return the rule in a notation that Golly reads, where there is one."""


def pack_arrangements(neighbours: Sequence[Ints], count: int) -> Ints:
    """Turn an array of bytes for each neighbour, with 1 where it lives, into `count` arrangements."""
    arrangements = np.zeros(count, np.uint8)
    for living in reversed(neighbours):
        # Adding bytes is much quicker than shifting them.
        arrangements += arrangements
        arrangements += living
    return arrangements
