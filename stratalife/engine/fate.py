"""Finding whether a run dies, stands still, oscillates or moves, as far as its history proves it."""

from bisect import bisect_left
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from .arrays import Ints
from .decay import find_occupied_cells
from .escapes import find_escape
from .history import History
from .run import Run
from .worlds.world import Shift


@dataclass(frozen=True)
class Fate:
    """How a run ends up, and from which generation. `shift` is how far it moves in each period."""

    kind: Literal["dies", "still", "oscillates", "moves", "settles", "unsettled", "random", "spreads", "ends"]
    generation: int = 0
    period: int = 0
    shift: Shift = ()
    since: int = 0
    """The first generation that could be looked at."""
    gliders: int = 0
    other_ships: int = 0
    """How many leave a run that settles. Its period is that of what stays behind."""
    is_only_capped: bool = False
    """Whether all that is random is which births an upper limit stops."""

    def __str__(self) -> str:
        when = f"generation {self.generation}{' or earlier' if 0 < self.since == self.generation else ''}"
        unsettled = f"No repeat since generation {self.since}" if self.since else f"Not settled yet at {when}"
        ships = [(self.gliders, "glider"), (self.other_ships, "other spaceship" if self.gliders else "spaceship")]
        leaving = " and ".join(f"{count} {name}{'s' * (count > 1)}" for count, name in ships if count)
        return {
            "dies": f"Dies at {when}",
            "still": f"Still from {when}",
            "oscillates": f"Oscillates with period {self.period}, from {when}",
            "moves": f"Moves by {self.shift} every {self.period}, from {when}",
            "settles": f"Settles at {when}, with {leaving} leaving",
            "spreads": "Still spreading",
            "ends": f"The spread ends at {when}",
            "unsettled": unsettled,
            "random": "The upper limit stops births at random" if self.is_only_capped else "Random births are on",
        }[self.kind]


def find_fate(run: Run, history: History, in_place: bool = False) -> Fate:
    """Return the run's fate, by looking for an earlier generation that equals the last one, in place or shifted.

    A state that has repeated once repeats for ever, so no state but the last needs to be looked for. With `in_place`,
    a shifted state does not count.
    """
    return replace(_find_fate_in_span(run, history, in_place), since=history.first_generation)


def _find_fate_in_span(run: Run, history: History, in_place: bool) -> Fate:
    first = history.first_generation
    last = history.last_generation
    earliest = max([first, *run.step_changes, *run.drawings, run.influences.last_change])
    settings = run.get_step_settings(max(last, earliest))
    populations = np.diff(history.starts)
    if run.influences.is_sowing_from(last + 1) and not settings.is_spread:
        return Fate("random")
    if settings.is_spread and not settings.is_random:
        end = first + int(np.flatnonzero(populations).max(initial=-1)) + 1
        return Fate("spreads") if populations[-1] else Fate("ends", end)
    # What moves would come to an influence.
    in_place = in_place or bool(run.influences)
    if settings.is_random:
        return Fate("random", is_only_capped=not replace(settings, upper_limit=0).is_random)
    if earliest > last:
        return Fate("unsettled", last)
    if not populations[-1] and settings.rule.min_parents > 0:
        return Fate("dies", first + int(np.flatnonzero(populations).max(initial=-1)) + 1)

    candidates = np.flatnonzero(populations[earliest - first : -1] == populations[-1]) + earliest
    for generation in reversed(candidates.tolist()):
        period = last - generation
        shift = _find_shift_after_period(run, history, generation, period)
        if shift is None or (in_place and any(shift)):
            continue
        cycle_start = _find_cycle_start(run, history, earliest, period)
        if any(shift):
            return Fate("moves", cycle_start, period, shift)
        return Fate("still" if period == 1 else "oscillates", cycle_start, period, shift)
    if not in_place and (escape := find_escape(run, history, earliest)):
        gliders = sum(ship.is_glider for ship in escape.ships)
        others = len(escape.ships) - gliders
        return Fate("settles", escape.generation, escape.ash_period, gliders=gliders, other_ships=others)
    return Fate("unsettled", last)


def _find_cycle_start(run: Run, history: History, earliest: int, period: int) -> int:
    """Return the first generation, from `earliest` on, that repeats after this period."""

    def repeats(generation: int) -> bool:
        return _find_shift_after_period(run, history, generation, period) is not None

    return earliest + bisect_left(range(earliest, history.last_generation - period), True, key=repeats)


def _find_shift_after_period(run: Run, history: History, generation: int, period: int) -> Shift | None:
    """Return how far a generation has moved one period later, or None if it has changed in any other way."""
    before = history.alive(generation)
    after = history.alive(generation + period)
    # Most generations differ in their living cells, so compare those before working out the decaying ones.
    shift = _find_shift(run, (before, np.ones(len(before), int)), (after, np.ones(len(after), int)), period)
    if shift is None or run.max_states == 2:
        return shift
    return _find_shift(
        run,
        find_occupied_cells(run, history, generation),
        find_occupied_cells(run, history, generation + period),
        period,
    )


def _find_shift(run: Run, before: tuple[Ints, Ints], after: tuple[Ints, Ints], period: int) -> Shift | None:
    """Return the shift that turns one pair of cells and states into the other, or None if there is none."""
    cells_before, states_before = before
    cells_after, states_after = after
    if len(cells_before) != len(cells_after):
        return None
    if not len(cells_before):
        return (0,) * run.world.dimensions

    # Nothing travels faster than the rule's range, so a longer shift could only be a symmetry of the pattern.
    reach = max(settings.rule.range for settings in (run.step_settings, *run.step_changes.values()))
    for shift, moved_cells in run.world.list_shifts(cells_before, cells_after, max_distance=period * reach):
        order = np.argsort(moved_cells, kind="stable")
        if np.array_equal(moved_cells[order], cells_after) and np.array_equal(states_before[order], states_after):
            return shift
    return None
