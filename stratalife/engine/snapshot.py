"""One generation of a run, with all that is needed to compute the next."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .additions import add_and_withhold_cells
from .arrays import NOWHERE, Ints, find_indices, merge_sets, set_difference
from .decay import DecayingCells, find_decaying_cells, split_states
from .history import History, Origin
from .randomness import RandomDraws
from .run import Run
from .worlds.population import Population


class Snapshot(NamedTuple):
    generation: int
    alive: Ints
    decaying: DecayingCells
    steady_generations: int | None
    """For how long the number of living cells has stayed the same, or None if that has not been counted."""

    def has_same_cells(self, other: "Snapshot") -> bool:
        return np.array_equal(self.alive, other.alive) and all(map(np.array_equal, self.decaying, other.decaying))

    def after_cycles(self, period: int, times: int) -> "Snapshot":
        """Return the snapshot so many periods later, given that a whole period has just been counted."""
        steady = self.steady_generations
        if steady is not None and steady >= period:
            steady += period * times
        return self._replace(generation=self.generation + period * times, steady_generations=steady)


class NextGeneration(NamedTuple):
    """A generation's living cells, and how each came to live. Any that are not survivors or births are founders."""

    population: Population
    survivors_before: Ints
    """The survivors, as indices among the cells of the generation before."""
    survivors_now: Ints
    """The same survivors, as indices in `population`."""
    births: Ints
    """The cells that were born by the rule, as indices in `population`."""


def make_first_snapshot(run: Run) -> Snapshot:
    """Return generation 0."""
    alive, decaying = split_states(*run.start.fill(run.world, RandomDraws(run.seed, 0)))
    if 0 in run.drawings:
        drawn, erased = run.drawings[0]
        alive = np.union1d(set_difference(alive, erased), drawn)
    return Snapshot(0, alive.astype(run.world.dtype), decaying.drop_edited_cells(run, 0), 0)


def take_snapshot(run: Run, history: History, generation: int) -> Snapshot:
    populations = np.diff(history.starts[: generation - history.first_generation + 2])
    (changes,) = np.diff(populations).nonzero()
    if len(changes):
        steady: int | None = len(populations) - 2 - int(changes[-1])
    else:
        steady = add_steady_generations(history.origin.steady_generations, len(populations) - 1)
    return Snapshot(generation, history.alive(generation), find_decaying_cells(run, history, generation), steady)


def begin_history(run: Run, snapshot: Snapshot) -> History:
    """Return a history of that one generation."""
    origin = Origin(snapshot.generation, snapshot.decaying, snapshot.steady_generations)
    return History(run.world, np.array([0, len(snapshot.alive)]), snapshot.alive, np.empty((0, 2), np.int32), origin)


def drop_generations_before(run: Run, history: History, generation: int) -> History:
    if generation <= history.first_generation:
        return history
    snapshot = take_snapshot(run, history, generation)
    dropped = history.first_record(generation)
    return History(
        history.world,
        history.starts[generation - history.first_generation :] - dropped,
        history.cell[dropped:],
        history.links[history.first_link(generation + 1) :] - dropped,
        Origin(generation, snapshot.decaying, snapshot.steady_generations, history.origin.dropped_records + dropped),
    )


def add_steady_generations(steady_generations: int | None, count: int) -> int | None:
    return None if steady_generations is None else steady_generations + count


def iterate_generations(run: Run, snapshot: Snapshot) -> Iterator[tuple[Population, NextGeneration, Snapshot]]:
    """Yield, for each later generation, the population before it, how it came about, and its snapshot."""
    generation, alive, decaying, steady = snapshot
    previous = run.world.make_population(alive)
    while True:
        generation += 1
        step = _compute_next_generation(run, generation, previous, decaying.cells, steady or 0)
        population = step.population
        decaying = decaying.advance_to(run, generation, previous.cells, population.cells)
        steady = add_steady_generations(steady, 1) if len(population) == len(previous) else 0
        yield previous, step, Snapshot(generation, population.cells, decaying, steady)
        previous = population
        del step


def _compute_next_generation(
    run: Run, generation: int, previous: Population, decaying_cells: Ints, steady_generations: int
) -> NextGeneration:
    """Apply the rule to `previous`, and then decay, random additions and the user's drawing, in that order."""
    settings = run.get_step_settings(generation - 1)
    population, survives, is_survivor = previous.step(settings.rule)
    (survivors,) = survives.nonzero()
    if not (len(decaying_cells) or settings.is_random or generation in run.drawings):
        return NextGeneration(population, survivors, is_survivor.nonzero()[0], (~is_survivor).nonzero()[0])

    born_cells = set_difference(population.cells.compress(~is_survivor), decaying_cells)
    founders = decaying_cells[:0]
    if settings.is_random:
        draws = RandomDraws(run.seed, generation)
        occupied_sets = [previous.cells, decaying_cells]
        born_cells, founders = add_and_withhold_cells(
            run.world, settings, draws, len(survivors), born_cells, occupied_sets, steady_generations
        )

    if generation in run.drawings:
        drawn, erased = run.drawings[generation]
        survivors = survivors[find_indices(previous.cells[survivors], erased) == NOWHERE]
        born_cells = set_difference(born_cells, erased)
        newly_drawn = set_difference(drawn, previous.cells[survivors], born_cells)
        founders = np.union1d(set_difference(founders, erased), newly_drawn)

    cells, (survivors_now, births, _) = merge_sets(previous.cells.take(survivors), born_cells, founders)
    return NextGeneration(run.world.make_population(cells), survivors, survivors_now, births)
