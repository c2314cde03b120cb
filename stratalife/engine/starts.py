"""Ways to fill generation 0."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from .arrays import Ints
from .randomness import Purpose, RandomDraws
from .worlds.world import World


class Start(Protocol):
    def fill(self, world: World, draws: RandomDraws) -> tuple[Ints, Ints]:
        """Return the sorted cells that are not empty in generation 0, and their states: 1 is alive, higher is decay."""


@dataclass(frozen=True)
class RandomStart:
    """Makes each cell alive with probability `density`, in the whole world or in a block in its middle."""

    density: float
    region: tuple[int, ...] | None = None

    def fill(self, world: World, draws: RandomDraws) -> tuple[Ints, Ints]:
        cells = world.cells_in_block(self.region) if self.region else world.spawn_cells
        cells = cells[draws.toss_coins(Purpose.START, len(cells), self.density)]
        return cells, np.ones(len(cells), int)


@dataclass(frozen=True, eq=False)
class FixedStart:
    """Fills exactly these cells, with one state for all or one for each."""

    cells: Ints
    states: Ints | int = 1

    def fill(self, world: World, draws: RandomDraws) -> tuple[Ints, Ints]:
        cells, first_indices = np.unique(np.asarray(self.cells, world.dtype), return_index=True)
        return cells, np.broadcast_to(self.states, len(self.cells))[first_indices]


@dataclass(frozen=True)
class ThinnedStart:
    """Keeps each cell of another start with probability `share`."""

    start: Start
    share: float

    def fill(self, world: World, draws: RandomDraws) -> tuple[Ints, Ints]:
        cells, states = self.start.fill(world, draws)
        is_kept = draws.toss_coins(Purpose.START, len(cells), self.share)
        return cells[is_kept], states[is_kept]
