"""What the engine asks of a world."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np

from .arrays import Floats, Ints
from .population import Population
from .rule import Rule

CellName = int | tuple[int, ...]
"""A cell's number, or on a plane or in a volume its coordinates."""
Shift = tuple[int, ...]


class World(ABC):
    """The cells and who neighbours whom. A cell is a number."""

    dtype: ClassVar[Any] = np.int32

    @property
    @abstractmethod
    def cells(self) -> int | None:
        """How many cells there are, or None if there is no end to them."""

    @property
    def dimensions(self) -> int:
        return 2

    def name(self, cell: int) -> CellName:
        """What users call a cell."""
        return int(cell)

    @abstractmethod
    def check(self, rule: Rule) -> None:
        """Refuse a rule that this world cannot run."""

    @abstractmethod
    def population(self, cells: Ints) -> Population:
        """A set of cells as the living of a generation."""

    @abstractmethod
    def centres(self, cells: Ints) -> Floats:
        """(n, 3) where these cells are."""

    @abstractmethod
    def around(self, anchors: Ints, offsets: Ints) -> Ints:
        """(n,) the cells at (n, dimensions) offsets from one anchor or from n, or NOWHERE."""

    @property
    @abstractmethod
    def middle(self) -> int:
        """The cell around which starts are placed."""

    @property
    @abstractmethod
    def arena(self) -> Ints:
        """The cells in which random founders may appear."""

    @abstractmethod
    def block(self, sides: tuple[int, ...]) -> Ints:
        """The cells of a rectangle or a box around the middle, as far as it fits."""

    def wraps(self, centres: Floats, links: Ints) -> Floats | None:
        """(links, 3) what brings each parent's centre beside its child's, if any link crosses a wrapped edge."""
        return None

    def shifts(self, before: Ints, after: Ints, farthest: int) -> Iterator[tuple[Shift, Ints]]:
        """Moves of up to so many cells that might carry one set onto another, each with `before` so moved."""
        yield (0,) * self.dimensions, before


class FiniteWorld(World):
    """A world that has an end."""

    @property
    @abstractmethod
    def cells(self) -> int: ...

    @property
    def arena(self) -> Ints:
        return np.arange(self.cells, dtype=self.dtype)


def block_offsets(sides: tuple[int, ...]) -> Ints:
    """(n, axes) the coordinates of a centred block, with the first axis running fastest."""
    offsets: Ints = np.indices(sides[::-1]).reshape(len(sides), -1)[::-1].T - np.array(sides) // 2
    return offsets
