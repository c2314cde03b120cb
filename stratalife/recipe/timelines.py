"""A history turned about: for each cell, its states through time. Masks and baked images look cells up in it.

A cell's timeline runs only from just before its first life to just after its last change, so cells that Life passes
once take little room. A state is a code and a family colour. The code is 1 more than the age of a living cell, minus
the generations since a dead one last lived, or NEVER.
"""

from typing import NamedTuple

import numpy as np

from ..engine.arrays import NOWHERE, Floats, Ints, find_indices
from ..engine.rules.spread import SpreadRule
from ..engine.run import Run
from ..engine.spreading import list_neighbours
from ..errors import StratalifeError
from .run import make_run
from .schema.recipe import Recipe
from .spans import Span
from .spreads import is_spread
from .visits import add_visits

NEVER = -1e9
MAX_ROWS = 2**24
"""Nodes count in single precision."""


class Timelines(NamedTuple):
    cells: Ints
    """The cells that ever live, sorted. The next four arrays have a value for each."""
    arrivals: Floats
    starts: Ints
    """The generation of its first state."""
    lengths: Ints
    rows: Ints
    """Where its first state is in `states`."""
    states: Floats
    """(states, 4) the code, and linear RGB."""


class CellValues(NamedTuple):
    """What a mask tells of each cell. Between two generations the values ease from one to the next."""

    alive: Floats
    age: Floats
    trail: Floats


def make_timelines(recipe: Recipe, span: Span) -> Timelines:
    history, traits = span.history, span.traits
    assert traits
    earlier = span.earlier_visits
    visits = add_visits(earlier, history, traits.family, len(history.cell))
    numbers = visits.cells.searchsorted(history.cell)

    # A cell that lives to the end only ages after its last birth.
    ends = visits.last + 1
    final = history.get_records(history.last_generation)
    ends[numbers[final]] = history.last_generation - traits.age[final]
    starts = np.maximum(visits.first - 1, history.first_generation)
    lengths = np.maximum(ends - starts, 0).astype(np.int64) + 1
    rows = lengths.cumsum() - lengths
    check_rows(int(lengths.sum()))

    steps = history.generation - starts[numbers]
    is_held = steps < lengths[numbers]
    states = np.zeros((int(lengths.sum()), 4), np.float32)
    states[rows, 0] = NEVER
    known = visits.cells.searchsorted(earlier.cells)
    states[rows[known]] = np.column_stack([earlier.last - starts[known], earlier.family])
    states[(rows[numbers] + steps)[is_held]] = np.column_stack([traits.age + 1, traits.family])[is_held]

    # The other states follow from the one that was given last.
    latest = np.maximum.accumulate(np.where(states[:, 0] != 0, np.arange(len(states)), 0))
    passed = np.arange(len(states)) - latest
    states = states.take(latest, axis=0)
    states[:, 0] = np.where(passed > 0, np.minimum(states[:, 0], 0) - passed, states[:, 0])
    arrivals = visits.first.astype(float)
    if is_spread(recipe):
        arrivals = _smooth_arrivals(make_run(recipe), visits.cells, arrivals)
    return Timelines(visits.cells, arrivals, starts, lengths, rows, states)


def _smooth_arrivals(run: Run, cells: Ints, arrivals: Floats) -> Floats:
    """Chance leaves a spread's front ragged at the size of a cell, so each arrival is averaged with those beside it."""
    rule = run.step_settings.rule
    assert isinstance(rule, SpreadRule)
    neighbours, _ = list_neighbours(run.world, rule, cells)
    numbers = np.column_stack([np.arange(len(cells)), find_indices(neighbours, cells)])
    # NOWHERE reads the 0 that is added after the arrivals.
    smooth: Floats = np.append(arrivals, 0)[numbers].sum(axis=1) / (numbers != NOWHERE).sum(axis=1)
    return smooth


def check_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise StratalifeError(
            f"A mask of this run would hold {count:,} states of cells, and the limit is {MAX_ROWS:,}. "
            "Keep fewer generations (run.keep), or use fewer cells."
        )


def sample_timelines(timelines: Timelines, present: float, trail: float) -> CellValues:
    """Return the values of the timelines' cells, with trails that fade over so many generations."""
    generation, share = divmod(present, 1)
    share = share**2 * (3 - 2 * share)

    def read(generation: int) -> Floats:
        steps = generation - timelines.starts
        held = steps.clip(0, timelines.lengths - 1)
        codes = timelines.states[timelines.rows + held, 0]
        codes = codes + np.sign(codes) * (steps - held)
        return np.array([codes > 0, np.maximum(codes - 1, 0), (1 + codes / trail).clip(0, 1)])

    return CellValues(*(read(int(generation)) * (1 - share) + read(int(generation) + 1) * share))
