"""What lies past the edges of a grid."""

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

from ..arrays import Ints


class Edges(ABC):
    """One way to join a grid's edges. Stepping, links and placing patterns all follow from `move_inside`."""

    name: ClassVar[str]
    """Its value of the setting `world.edges`."""
    is_periodic: ClassVar[bool] = False
    """Whether the grid looks the same from every cell, so that a pattern can move for ever."""

    @abstractmethod
    def move_inside(self, places: Ints, size: tuple[int, ...]) -> Ints:
        """Map (n, axes) places, counted from the grid's corner, to the cells that they stand for.

        A place that stands for no cell is left outside.
        """


class _DeadEdges(Edges):
    name = "dead"

    def move_inside(self, places: Ints, size: tuple[int, ...]) -> Ints:
        return places


class _WrappedEdges(Edges):
    name = "wrapped"
    is_periodic = True

    def move_inside(self, places: Ints, size: tuple[int, ...]) -> Ints:
        return places % size


DEAD: Edges = _DeadEdges()
WRAPPED: Edges = _WrappedEdges()
EDGES = {edges.name: edges for edges in (DEAD, WRAPPED)}


class Bounds(NamedTuple):
    size: tuple[int, ...]
    edges: Edges
