"""One generation of a run, with all that is needed to compute the next."""

from typing import NamedTuple

import numpy as np

from .additions import add_and_withhold_cells
from .arrays import NOWHERE, Ints, disjoint_union, find_indices, merge_sets, set_difference
from .decay import Decay, DecayingCells, find_decaying_cells, split_states
from .history import History, Origin
from .randomness import RandomDraws
from .rules.spread import SpreadRule
from .run import Run
from .spreading import step_spread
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
    parents: Ints | None = None
    """If each of those has just one parent, its index among the cells of the generation before."""


def make_first_snapshot(run: Run) -> Snapshot:
    """Return generation 0."""
    alive, decaying = split_states(*run.start.fill(run.world, RandomDraws(run.seed, 0)))
    if (sown := run.influences.sow(run.seed, 0)) is not None:
        alive = np.union1d(alive, set_difference(sown, decaying.cells))
    alive = alive[~run.influences.find_barred(alive, 0)]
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


class Stepper:
    """Goes on from a snapshot, one generation at a time, for as long as the settings stay the same."""

    def __init__(self, run: Run, snapshot: Snapshot) -> None:
        self._run = run
        self.generation = snapshot.generation
        self.population = run.world.populate(run.get_step_settings(snapshot.generation).rule, snapshot.alive)
        self._decay = Decay.begin(run, snapshot.generation, snapshot.decaying)
        self._steady = snapshot.steady_generations

    def take_snapshot(self) -> Snapshot:
        return Snapshot(self.generation, self.population.cells, self._decay.list_cells(), self._steady)

    def step(self) -> NextGeneration:
        previous = self.population
        self.generation += 1
        step = self._compute_next_generation()
        self.population = step.population
        self._decay.advance(previous.cells, self.population.cells)
        self._steady = add_steady_generations(self._steady, 1) if len(self.population) == len(previous) else 0
        return step

    def _compute_next_generation(self) -> NextGeneration:
        """Apply the rule, and then decay, random additions, the influences and the user's drawing, in that order."""
        run, generation, previous = self._run, self.generation, self.population
        settings = run.get_step_settings(generation - 1)
        sown = run.influences.sow(run.seed, generation)
        spread = None
        if isinstance(settings.rule, SpreadRule):
            spread = step_spread(run, settings.rule, generation, previous.cells, self._decay)
            survivors, born, _ = spread
        else:
            population, survives, is_survivor = previous.step(settings.rule)
            (survivors,) = survives.nonzero()
            is_edited = generation in run.drawings or sown is not None or run.influences.bars(generation)
            if not (self._decay.count or settings.is_random or is_edited):
                return NextGeneration(population, survivors, is_survivor.nonzero()[0], (~is_survivor).nonzero()[0])
            born = population.cells.compress(~is_survivor)
            born = born[self._decay.find_empty(born, born[:0])] if self._decay.count else born

        founders = born[:0]
        if settings.is_random:
            draws = RandomDraws(run.seed, generation)
            occupied_sets = [previous.cells, self._decay.list_cells().cells]
            born, founders = add_and_withhold_cells(
                run.world, settings, draws, len(survivors), born, occupied_sets, self._steady or 0
            )
        if sown is not None:
            sown = set_difference(sown.compress(self._decay.find_empty(sown, previous.cells)), born, founders)
            founders = disjoint_union(founders, sown.astype(founders.dtype))
        if run.influences.bars(generation):
            survivors = survivors[~run.influences.find_touched(previous.cells[survivors], generation, "kill")]
            born, founders = (cells[~run.influences.find_barred(cells, generation)] for cells in (born, founders))
        if generation in run.drawings:
            drawn, erased = run.drawings[generation]
            survivors = survivors[find_indices(previous.cells[survivors], erased) == NOWHERE]
            born = set_difference(born, erased)
            newly_drawn = set_difference(drawn, previous.cells[survivors], born)
            founders = np.union1d(set_difference(founders, erased), newly_drawn)

        cells, (survivors_now, births, _) = merge_sets(previous.cells.take(survivors), born, founders)
        parents = spread.parents[find_indices(born, spread.born)] if spread else None
        return NextGeneration(run.world.populate(settings.rule, cells), survivors, survivors_now, births, parents)
