"""Trying a rule without keeping lineage, to see whether it is worth watching."""

import math
from typing import NamedTuple

import numpy as np

from ...tasks import Progress, Task
from ..run import Run
from ..snapshot import make_first_snapshot

_MAX_FILL_BY_DIMENSIONS = {2: 0.45, 3: 0.28}
"""The share of the world that may be alive. A volume's is below a third, as a margin for starts that were not tried."""

# A start that fills the world gets a few generations to thin out, under a looser limit.
_EARLY_GENERATIONS = 8
_MAX_EARLY_FILL = 0.6

_NOVELTY_GENERATIONS = 12
"""Anything with a period of 1, 2, 3, 4, 6 or 12 is the same after this many generations."""


class Behaviour(NamedTuple):
    """What was measured in one trial of a rule."""

    growth: float
    """The last population, as a multiple of the first."""
    activity: float
    """The share of the living cells that are newborn, at the end."""
    fill: float
    """The share of the world that is alive, at the end."""
    novelty: float
    """The share of the living cells, at the end, that were not alive twelve generations before."""
    pace: float
    """The share of the trial that it took to reach half of its largest population."""

    @property
    def merit(self) -> float:
        """How well worth watching the rule is, from 0 to 1."""
        novelty_score = min(self.novelty / 0.35, 1)
        # If nearly every cell is newborn, the picture is noise in which no shape lasts.
        activity_score = math.exp(-(((self.activity - 0.3) / 0.3) ** 2))
        fill_score = math.sqrt(min(self.fill / 0.04, 1))
        pace_score = 0.15 + 0.85 * min(self.pace / 0.45, 1)
        return novelty_score * activity_score * fill_score * pace_score


def try_rule(run: Run, generations: int, max_fill: float | None = None) -> Task[Behaviour | None]:
    """Return how the run's rule behaves, or None as soon as it dies out, freezes or fills too much of the world."""
    world = run.world
    rule = run.step_settings.rule
    max_fill = max_fill or _MAX_FILL_BY_DIMENSIONS[world.dimensions]
    capacity = world.cell_count or len(world.spawn_cells)

    alive = make_first_snapshot(run).alive
    automaton = world.make_automaton(rule, alive, np.ones(len(alive), int))
    novelty_baseline = automaton
    alive_counts = [len(alive)]

    for generation in range(1, generations + 1):
        previous = automaton
        automaton = previous.advance(1)
        alive_count = automaton.count_living()
        # A population that has grown has newborns, so they need not be counted.
        has_births = alive_count > alive_counts[-1] or automaton.count_newborn(previous)
        alive_counts.append(alive_count)

        allowed_fill = max_fill if generation > _EARLY_GENERATIONS else _MAX_EARLY_FILL
        if not has_births or alive_count > capacity * allowed_fill:
            return None
        if generation == generations - _NOVELTY_GENERATIONS:
            novelty_baseline = automaton
        if generation % 16 == 0:
            yield Progress("Trying a rule", generation, generations)

    halfway_generation = int(np.argmax(np.array(alive_counts) >= max(alive_counts) / 2))
    # A start that already fills much of the world has no growth to time, so it gets the best pace.
    has_room_to_grow = alive_counts[0] < capacity / 20
    return Behaviour(
        growth=alive_count / max(alive_counts[0], 1),
        activity=automaton.count_newborn(previous) / alive_count,
        fill=alive_count / capacity,
        novelty=automaton.count_newborn(novelty_baseline) / alive_count,
        pace=halfway_generation / generations if has_room_to_grow else 1,
    )
