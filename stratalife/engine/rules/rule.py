"""What the engine asks of a rule, whatever its family."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from ..arrays import Flags, Ints
from .neighbourhoods import Neighbourhood

MAX_STATES = 256


class Surroundings(NamedTuple):
    """What a rule can see of the n cells that might live in the next generation."""

    living: Ints
    """The indices of those that live now."""
    counts: Ints
    """(n,) how many living neighbours each has."""
    list_neighbours: Callable[[], list[Ints]]
    """Returns an (n,) array for each neighbour in reading order, with 1 where it lives. Slower than `counts`."""


class Rule(Protocol):
    """A rule is immutable."""

    def __hash__(self) -> int: ...

    @property
    def neighbourhood(self) -> Neighbourhood:
        """The cells that it looks at. Those that live are a newborn's parents."""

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
