"""Ways to fill generation 0."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from .arrays import Ints
from .randomness import Purpose, RandomDraws
from .worlds.world import World


class Start(Protocol):
    def fill(self, world: World, draws: RandomDraws) -> tuple[Ints, Ints]:
        """The sorted cells that are not empty in generation 0, and their states: 1 is alive, more is decaying."""


@dataclass(frozen=True)
class RandomStart:
    """Each cell lives with the same chance, in the whole world or in a block in its middle."""

    density: float
    region: tuple[int, ...] | None = None

    def fill(self, world: World, draws: RandomDraws) -> tuple[Ints, Ints]:
        cells = world.cells_in_block(self.region) if self.region else world.spawn_cells
        cells = cells[draws.toss_coins(Purpose.START, len(cells), self.density)]
        return cells, np.ones(len(cells), int)


@dataclass(frozen=True, eq=False)
class FixedStart:
    """Exactly these cells."""

    cells: Ints
    states: Ints | int = 1

    def fill(self, world: World, draws: RandomDraws) -> tuple[Ints, Ints]:
        cells, first = np.unique(np.asarray(self.cells, world.dtype), return_index=True)
        return cells, np.broadcast_to(self.states, len(self.cells))[first]


@dataclass(frozen=True)
class ThinnedStart:
    """Each cell of another start stays with the same chance."""

    start: Start
    share: float

    def fill(self, world: World, draws: RandomDraws) -> tuple[Ints, Ints]:
        cells, states = self.start.fill(world, draws)
        kept = draws.toss_coins(Purpose.START, len(cells), self.share)
        return cells[kept], states[kept]
