"""Ways to fill generation 0."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from .arrays import Ints
from .chance import Chance, Purpose
from .world import World


class Start(Protocol):
    def founders(self, world: World, chance: Chance) -> Ints:
        """The sorted cells that live in generation 0."""


@dataclass(frozen=True)
class Soup:
    """Each cell lives with the same chance."""

    density: float

    def founders(self, world: World, chance: Chance) -> Ints:
        return np.flatnonzero(chance.coins(Purpose.START, world.cells, self.density))


@dataclass(frozen=True)
class Given:
    """Exactly these cells."""

    cells: tuple[int, ...]

    def founders(self, world: World, chance: Chance) -> Ints:
        return np.unique(np.array(self.cells, np.int64))
