"""Trying a rule without keeping lineage, to see whether it is worth watching."""

import math
from typing import NamedTuple

import numpy as np

from ...tasks import Progress, Task
from ..arrays import NOWHERE, find_indices, set_difference
from ..decay import DecayingCells
from ..randomness import RandomDraws
from ..run import Run

_MOST_FILL = {2: 0.45, 3: 0.28}
"""Of the world, by its dimensions. A volume's leaves a margin below a third, for starts that were not tried."""

_LOOK_BACK = 12
"""What repeats with a period of 1, 2, 3, 4, 6 or 12 is the same this many generations later."""


class Behaviour(NamedTuple):
    growth: float
    """The last population, as a multiple of the first."""
    activity: float
    """The share of the living that are newborn, at the end."""
    fill: float
    """The share of the world that is alive, at the end."""
    novelty: float
    """The share of the living that were not alive twelve generations before."""
    pace: float
    """What share of the trial it took to get halfway to its largest population."""

    @property
    def merit(self) -> float:
        """From 0 to 1. Where nearly every cell is newborn the picture boils, and no form lasts."""
        calm = math.exp(-(((self.activity - 0.3) / 0.3) ** 2))
        return (
            min(self.novelty / 0.35, 1)
            * calm
            * math.sqrt(min(self.fill / 0.04, 1))
            * (0.15 + 0.85 * min(self.pace / 0.45, 1))
        )


def try_rule(run: Run, generations: int, most_fill: float | None = None) -> Task[Behaviour | None]:
    """None, as soon as the rule dies out, freezes or fills the world."""
    world, rule = run.world, run.step_settings.rule
    most_fill = most_fill or _MOST_FILL[world.dimensions]
    cells, states = run.start.fill(world, RandomDraws(run.seed, 0))
    alive = earlier = world.make_population(cells[states == 1])
    decay, populations, room = (
        DecayingCells(cells[:0], states[:0]),
        [len(alive)],
        world.cell_count or len(world.spawn_cells),
    )
    for generation in range(1, generations + 1):
        before, (alive, stays, _) = alive, alive.step(rule)
        if rule.states > 2:
            alive = world.make_population(set_difference(alive.cells, decay.cells))
            decay = decay.after(run, generation, before.cells, alive.cells)
        born = len(alive) - int(np.count_nonzero(stays))
        populations.append(len(alive))
        # A start that fills the world has a few generations to thin out.
        if not born or len(alive) > room * (most_fill if generation > 8 else 0.6):
            return None
        if generation == generations - _LOOK_BACK:
            earlier = alive
        if generation % 16 == 0:
            yield Progress("Trying a rule", generation, generations)
    halfway = int(np.argmax(np.array(populations) >= max(populations) / 2))
    novelty = float((find_indices(alive.cells, earlier.cells) == NOWHERE).mean())
    shares = len(alive) / max(populations[0], 1), born / len(alive), len(alive) / room
    # A start that is as full as it will get has no growth to pace.
    return Behaviour(*shares, novelty, halfway / generations if populations[0] < room / 20 else 1)
