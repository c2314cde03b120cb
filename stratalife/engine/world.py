"""What the engine asks of a world."""

from abc import ABC, abstractmethod

import numpy as np

from .arrays import Floats, Ints

NOWHERE = -1


class World(ABC):
    """The cells and who neighbours whom. A cell is a number; sets of cells are sorted arrays."""

    @property
    @abstractmethod
    def cells(self) -> int:
        """How many cells there are."""

    @abstractmethod
    def count(self, alive: Ints) -> Ints:
        """(cells,) how many living neighbours each cell has."""

    @abstractmethod
    def neighbours(self, cells: Ints) -> Ints:
        """(n, k) the cells that each of these counts as its neighbours."""

    @abstractmethod
    def centres(self, cells: Ints) -> Floats:
        """(n, 3) where these cells are."""

    def find(self, cells: Ints, among: Ints) -> Ints:
        """Each cell's index in the set `among`, or NOWHERE."""
        index = np.full(self.cells, NOWHERE, np.int32)
        index[among] = np.arange(len(among), dtype=np.int32)
        return index.take(cells)
