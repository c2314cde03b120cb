"""What becomes of a run, as far as its history proves."""

from bisect import bisect_left
from dataclasses import dataclass
from typing import Literal

import numpy as np

from .arrays import Ints
from .decay import find_occupied_cells
from .history import History
from .run import Run
from .worlds.world import Shift


@dataclass(frozen=True)
class Fate:
    kind: Literal["dies", "still", "oscillates", "moves", "unsettled", "random"]
    generation: int = 0
    period: int = 0
    shift: Shift = ()

    def __str__(self) -> str:
        return {
            "dies": f"Dies at generation {self.generation}",
            "still": f"Still from generation {self.generation}",
            "oscillates": f"Oscillates with period {self.period}, from generation {self.generation}",
            "moves": f"Moves by {self.shift} every {self.period}, from generation {self.generation}",
            "unsettled": f"Not settled yet at generation {self.generation}",
            "random": "No fate: cells are added or withheld at random",
        }[self.kind]


def find_fate(run: Run, history: History) -> Fate:
    """A state that has come back, in place or moved, must go on doing so. Only the last state need be looked for."""
    last, settled = history.last, max([0, *run.step_changes, *run.drawings])
    settings, populations = run.get_step_settings(max(last, settled)), np.diff(history.starts)
    if settings.random:
        return Fate("random")
    if settled > last:
        return Fate("unsettled", last)
    if not populations[last] and settings.rule.min_parents > 0:
        return Fate("dies", int(np.flatnonzero(populations).max(initial=-1)) + 1)
    for earlier in np.flatnonzero(populations[settled:last] == populations[last])[::-1] + settled:
        period = last - int(earlier)
        if (shift := _recurrence(run, history, last - period, period)) is not None:
            first = settled + bisect_left(
                range(settled, last - period), True, key=lambda at: _recurrence(run, history, at, period) is not None
            )
            return Fate("moves" if any(shift) else "still" if period == 1 else "oscillates", first, period, shift)
    return Fate("unsettled", last)


def _recurrence(run: Run, history: History, generation: int, period: int) -> Shift | None:
    """How far a generation has moved a period later, or None if it is not the same then."""
    before, after = history.alive(generation), history.alive(generation + period)
    # Most states differ in their living cells, which spares working out the decaying ones.
    shift = _shift(run, (before, np.ones(len(before), int)), (after, np.ones(len(after), int)), period)
    if shift is None or run.max_states == 2:
        return shift
    return _shift(
        run,
        find_occupied_cells(run, history, generation),
        find_occupied_cells(run, history, generation + period),
        period,
    )


def _shift(run: Run, before: tuple[Ints, Ints], after: tuple[Ints, Ints], period: int) -> Shift | None:
    if len(before[0]) != len(after[0]):
        return None
    if not len(before[0]):
        return (0,) * run.world.dimensions
    # Nothing travels more than a cell a generation, so a longer shift could only be a symmetry of the pattern.
    for shift, moved in run.world.list_shifts(before[0], after[0], farthest=period):
        order = np.argsort(moved, kind="stable")
        if np.array_equal(moved[order], after[0]) and np.array_equal(before[1][order], after[1]):
            return shift
    return None
