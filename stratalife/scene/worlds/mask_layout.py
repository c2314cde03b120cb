"""How a mask finds a world's cells at a point of the user's object.

A mask numbers cells from 1, and 0 is none. A place is measured in cell widths.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

from ...engine.arrays import Floats, Ints
from ...engine.worlds.world import World
from ...recipe.schema.recipe import Recipe
from ...tasks import Task
from ..nodes.builder.sockets import Socket, Value

ReadMap = Callable[[Value], tuple[Socket, Socket]]
"""Returns a row of the world's map."""


class Numbering(NamedTuple):
    cell_count: int
    numbers: Ints
    values: dict[str, float]
    """For the named values of the layout's nodes."""


class Nearby(NamedTuple):
    cell: Socket
    distance: Socket
    """Squared."""


class MaskLayout(ABC):
    def __init__(self, recipe: Recipe, world: World) -> None:
        self.recipe = recipe
        self.world = world

    @abstractmethod
    def number_cells(self, cells: Ints) -> Numbering:
        """Number the cells that ever live."""

    @property
    def map_key(self) -> str:
        """Layouts with the same key have the same map."""
        return ""

    def make_map(self) -> Task[tuple[Floats, dict[str, float]] | None]:
        """Return the (n, 4) table that `list_nearby` reads, with more named values, or None if it needs none."""
        yield from ()
        return None

    @abstractmethod
    def locate(self, mesh: Socket, in_figure: Socket, skin: Socket, binding: Socket) -> tuple[Socket, Socket, Socket]:
        """Return fields of a mesh: each point's place, each face's cell, and whether all of a face is in that cell.

        `in_figure` is a point's position in the figure's own space. The skin and the binding are geometry.
        """

    @abstractmethod
    def list_nearby(self, place: Socket, side: Socket, own: Socket, read_map: ReadMap) -> list[Nearby]:
        """Return, in a shader, the cells around a place on a face that has this normal and `own` cell."""
