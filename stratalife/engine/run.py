"""Stepping a world through its generations, keeping who came from whom."""

from dataclasses import dataclass

import numpy as np

from ..errors import StratalifeError
from ..work import Progress, Work, finish
from .arrays import Ints
from .chance import Chance, Purpose
from .history import History
from .rule import Rule
from .starts import Start
from .world import NOWHERE, World

MOST_RECORDS = 2**27


@dataclass(frozen=True)
class Run:
    """All that decides which cells live."""

    world: World
    rule: Rule
    start: Start
    seed: int = 0
    spontaneous: float = 0.0


def simulate(run: Run, generations: int, past: History | None = None) -> History:
    """The run's history up to a generation, continuing an earlier history of the same run if given."""
    return finish(simulating(run, generations, past))


def simulating(run: Run, generations: int, past: History | None = None, most: int = MOST_RECORDS) -> Work[History]:
    """`simulate`, a generation at a time. A history of more than `most` records or links is refused."""
    past = past or _beginning(run)
    kept = min(past.last, generations)
    starts = past.starts[: kept + 2].tolist()
    link_count = int(past.link_starts[kept + 1])
    cells, links = [past.cell[: starts[-1]]], [past.links[:link_count]]
    alive = past.alive(kept)
    for generation in range(kept + 1, generations + 1):
        before, alive = alive, _step(run, alive, Chance(run.seed, generation))
        cells.append(alive)
        links.append(_links(run.world, run.rule, before, alive) + np.array(starts[-2:], np.int32))
        starts.append(starts[-1] + len(alive))
        link_count += len(links[-1])
        if max(starts[-1], link_count) > most:
            raise StratalifeError(
                f"The history passes the limit of {most:,} records or links at generation {generation}. "
                "Lower the number of generations or the world's size."
            )
        yield Progress("Running", generation - kept, generations - kept)
    return History(run.world, np.array(starts), np.concatenate(cells), np.concatenate(links))


def _beginning(run: Run) -> History:
    founders = run.start.founders(run.world, Chance(run.seed, 0)).astype(np.int32)
    return History(run.world, np.array([0, len(founders)]), founders, np.empty((0, 2), np.int32))


def _step(run: Run, alive: Ints, chance: Chance) -> Ints:
    was = np.zeros(run.world.cells, bool)
    was[alive] = True
    lives = run.rule.lives(was, run.world.count(alive))
    if run.spontaneous:
        lives |= chance.coins(Purpose.SPONTANEOUS, len(was), run.spontaneous) & ~was
    return np.flatnonzero(lives).astype(np.int32)


def _links(world: World, rule: Rule, before: Ints, after: Ints) -> Ints:
    """(links, 2) rows of an index in `before` and an index in `after`."""
    earlier = world.find(after, among=before)
    survivors, newborn = np.flatnonzero(earlier != NOWHERE), np.flatnonzero(earlier == NOWHERE)
    around = world.find(world.neighbours(after[newborn]), among=before)
    is_parent = around != NOWHERE
    # A cell that the rule did not bring to life is a founder, whoever lives next to it.
    is_parent &= rule.lives(np.zeros(len(newborn), bool), is_parent.sum(axis=1))[:, None]
    parents = np.concatenate([earlier[survivors], around[is_parent]])
    children = np.concatenate([survivors, np.repeat(newborn, is_parent.sum(axis=1))])
    return np.column_stack([parents, children]).astype(np.int32)
