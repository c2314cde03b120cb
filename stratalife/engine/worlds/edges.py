"""What lies past the edges of a grid."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from ...errors import StratalifeError
from ..arrays import Ints


@dataclass(frozen=True)
class Edges(ABC):
    """One way to join a grid's edges. Stepping, links and placing patterns all follow from `move_inside`."""

    axis: int = 0
    """The axis along which a join is shifted or mirrored, or along which there is no edge."""
    shift: int = 0

    name: ClassVar[str]
    """Its value of the setting `world.edges`."""
    is_endless: ClassVar[bool] = False
    has_axis: ClassVar[bool] = False
    has_shift: ClassVar[bool] = False

    @property
    def is_periodic(self) -> bool:
        """Whether each axis simply wraps round, so that a pattern can move for ever."""
        return False

    @abstractmethod
    def move_inside(self, places: Ints, size: tuple[int, ...]) -> Ints:
        """Map (n, axes) places, counted from the grid's corner, to the cells that they stand for.

        A place that stands for no cell is left outside.
        """

    def check_size(self, size: tuple[int, ...]) -> None:
        """Raise an error if a grid of this size cannot have these edges."""
        if len(size) != 2 and self not in (DEAD, WRAPPED):
            raise StratalifeError("world.edges of a volume must be dead or wrapped, with no shift.")


class DeadEdges(Edges):
    name = "dead"

    def move_inside(self, places: Ints, size: tuple[int, ...]) -> Ints:
        return places


class WrappedEdges(Edges):
    """A torus. Going round across `axis` moves a cell along it by `shift`."""

    name = "wrapped"
    has_shift = True

    @property
    def is_periodic(self) -> bool:
        return not self.shift

    def move_inside(self, places: Ints, size: tuple[int, ...]) -> Ints:
        if self.shift:
            places = places.copy()
            places[:, self.axis] += self.shift * (places // size)[:, 1 - self.axis]
        return places % size


class KleinBottle(Edges):
    """Going round across `axis` mirrors a cell along it."""

    name = "klein-bottle"
    has_axis = True
    has_shift = True

    def move_inside(self, places: Ints, size: tuple[int, ...]) -> Ints:
        is_mirrored = (places // size)[:, 1 - self.axis] % 2 == 1
        places = places.copy()
        places[is_mirrored, self.axis] = -1 - self.shift - places[is_mirrored, self.axis]
        return places % size


class CrossSurface(Edges):
    """Going round either way mirrors a cell. A corner cell is its own neighbour."""

    name = "cross-surface"

    def move_inside(self, places: Ints, size: tuple[int, ...]) -> Ints:
        is_mirrored = (places // size)[:, ::-1] % 2 == 1
        mirrored: Ints = np.where(is_mirrored, -1 - places, places)
        return mirrored % size


class FoldedSphere(Edges):
    """A square whose top is joined to its left side, and whose bottom to its right. Golly calls it a sphere."""

    name = "folded-sphere"

    def move_inside(self, places: Ints, size: tuple[int, ...]) -> Ints:
        side = size[0]
        reflected = np.where(places < 0, -1 - places, np.where(places >= side, 2 * side - 1 - places, places))
        # Past a corner lies the corner itself.
        crosses_one_edge = (reflected != places).sum(axis=1, keepdims=True) == 1
        return np.where(crosses_one_edge, reflected[:, ::-1], reflected)

    def check_size(self, size: tuple[int, ...]) -> None:
        super().check_size(size)
        if size[0] != size[1]:
            raise StratalifeError(f"A folded sphere must be square, not {size[0]} x {size[1]}.")


class TubeEdges(Edges):
    name = "tube"
    is_endless = True
    has_axis = True

    def move_inside(self, places: Ints, size: tuple[int, ...]) -> Ints:
        return np.where(np.arange(2) == self.axis, places, places % size)


class StripEdges(DeadEdges):
    name = "strip"
    is_endless = True
    has_axis = True


DEAD: Edges = DeadEdges()
WRAPPED: Edges = WrappedEdges()
WIDE_EDGES_MESSAGE = "A rule whose range is above 1 needs open, dead or wrapped edges, with no shift."
EDGE_TYPES: dict[str, type[Edges]] = {
    each.name: each
    for each in (DeadEdges, WrappedEdges, KleinBottle, CrossSurface, FoldedSphere, TubeEdges, StripEdges)
}


def make_edges(name: str, axis: int, shift: int, size: tuple[int, ...]) -> Edges:
    """Return the edges of this name, without an axis or a shift that means nothing to them."""
    edge_type = EDGE_TYPES[name]
    if edge_type is KleinBottle:
        # Any other shift only moves the mirror's line. So Golly keeps just a shift of 1, on an even side.
        shift = int(shift != 0 and size[axis] % 2 == 0)
    shift *= edge_type.has_shift
    return edge_type(axis if edge_type.has_axis or shift else 0, shift)


class Bounds(NamedTuple):
    size: tuple[int, ...]
    """0 along an endless axis."""
    edges: Edges
