"""Proving that an open plane has settled into ash, and ships that leave it and never meet."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .arrays import NOWHERE, Ints, find_indices
from .decay import find_occupied_cells
from .history import History
from .rules.rule import Rule
from .run import Run
from .worlds.automaton import PopulationAutomaton
from .worlds.open_plane import OpenPlane

MAX_CELLS = 10_000
MAX_SHIP_PERIOD = 32
MAX_ASH_PERIOD = 120
_MAX_SHIPS = 1000
_MAX_SHIP_SIDE = 64
_MAX_RANGE = 10
_PLANE = OpenPlane((1, 1))
_ROW = _PLANE.sides[0]

_Cells = tuple[Ints, Ints]
"""Sorted cells and their states."""


class Part(NamedTuple):
    """Cells that repeat by themselves: a ship, or all the ash."""

    phases: list[_Cells]
    shift: Ints
    """How far it moves in each period."""

    @property
    def is_glider(self) -> bool:
        return len(self.phases) == 4 and len(self.phases[0][0]) == 5 and bool((np.abs(self.shift) == 1).all())

    @property
    def velocity(self) -> tuple[float, ...]:
        return tuple(self.shift / len(self.phases))

    def get_cells(self, time: int) -> _Cells:
        periods, phase = divmod(time, len(self.phases))
        cells, states = self.phases[phase]
        return cells + periods * (self.shift @ (1, _ROW)), states


class Escape(NamedTuple):
    generation: int
    """The first in which there is nothing but the ash and the ships."""
    ash_period: int
    ships: list[Part]


def find_escape(run: Run, history: History, earliest: int) -> Escape | None:
    """Return how the last generation has settled, or None if that cannot be proved within the limits."""
    last = history.last_generation
    has_edges = run.world.cell_count is not None or run.world.bounds is not None
    if has_edges or len(history.alive(last)) > MAX_CELLS:
        return None
    rule = run.get_step_settings(last).rule
    if rule.range > _MAX_RANGE:
        return None
    cells, states = find_occupied_cells(run, history, last)
    ships = _find_ships(rule, cells, states)
    if not 0 < len(ships) <= _MAX_SHIPS:
        return None
    is_ash = ~np.isin(cells, np.concatenate([ship.phases[0][0] for ship in ships]))
    ash = _find_cycle(rule, cells[is_ash], states[is_ash])
    is_one_fleet = not is_ash.any() and len({ship.velocity for ship in ships}) == 1
    if ash is None or is_one_fleet or _may_meet(ash, ships, 2 * rule.range):
        return None

    def is_settled(generation: int) -> bool:
        parts = [part.get_cells(generation - last) for part in (ash, *ships)]
        expected = np.concatenate(parts, axis=1)
        return np.array_equal(expected[:, expected[0].argsort()], find_occupied_cells(run, history, generation))

    # The counts rule out most generations at once, and any in which ships passed through each other.
    times = np.arange(earliest, last + 1) - last
    expected_counts = sum(
        np.array([(each == 1).sum() for _, each in part.phases])[times % len(part.phases)] for part in (ash, *ships)
    )
    differing = np.flatnonzero(np.diff(history.starts)[earliest - history.first_generation :] != expected_counts)
    first = earliest + int(differing.max(initial=-1)) + 1
    return Escape(first + bisect_left(range(first, last), True, key=is_settled), len(ash.phases), ships)


def _iterate_phases(rule: Rule, cells: Ints, states: Ints, count: int) -> Iterator[_Cells]:
    """Yield the next generations, until there are `count` or the cells have exploded."""
    automaton = PopulationAutomaton.from_cells(_PLANE, rule, cells, states)
    for _ in range(count):
        automaton = automaton.advance(1)
        if automaton.count_living() > 4 * len(cells) + 100:
            return
        yield automaton.list_cells()


def _find_cycle(rule: Rule, cells: Ints, states: Ints) -> Part | None:
    phases = [(cells, states)]
    for phase in _iterate_phases(rule, cells, states, MAX_ASH_PERIOD):
        if np.array_equal(phase, phases[0]):
            return Part(phases, np.zeros(2, int))
        phases.append(phase)
    return None


def _find_ships(rule: Rule, cells: Ints, states: Ints) -> list[Part]:
    """Return the clusters that would move if they were alone. They are run together, each in a band of its own."""
    band = (3 * _MAX_SHIP_SIDE + 2 * MAX_SHIP_PERIOD * rule.range) * _ROW
    labels = _label_clusters(cells, rule.range + 2)
    is_far = np.abs(_PLANE.coordinates(cells) - _PLANE.coordinates(cells[labels])).max(axis=1) > _MAX_SHIP_SIDE
    is_small = ~np.isin(labels, labels[is_far])
    moves = np.arange(1, len(cells) + 1) * band + _ROW // 2 - cells
    spread = (cells + moves[labels])[is_small]
    order = spread.argsort()
    start = spread[order], states[is_small][order]

    unsettled = np.unique(labels[is_small])
    ships = []
    frames = [start]
    for frame in _iterate_phases(rule, *start, MAX_SHIP_PERIOD):
        limits = (unsettled[:, None] + 1) * band + (-band // 2, band // 2)
        spans = [each.searchsorted(limits) for each, _ in (start, frame)]
        is_repeated = np.zeros(len(unsettled), bool)
        for index in np.flatnonzero(np.diff(spans[0]) == np.diff(spans[1])):
            before, after = slice(*spans[0][index]), slice(*spans[1][index])
            steps = frame[0][after] - start[0][before]
            is_repeated[index] = (steps == steps[0]).all() and (frame[1][after] == start[1][before]).all()
            if is_repeated[index] and steps[0]:
                phases = [_cut_out(each, limits[index], moves[unsettled[index]]) for each in frames]
                shift = _PLANE.coordinates(frame[0][after][:1]) - _PLANE.coordinates(start[0][before][:1])
                ships.append(Part(phases, shift[0]))
        unsettled = unsettled[~is_repeated]
        if not len(unsettled):
            break
        frames.append(frame)
    return ships


def _cut_out(frame: _Cells, limits: Ints, move: int) -> _Cells:
    span = slice(*frame[0].searchsorted(limits))
    return frame[0][span] - move, frame[1][span]


def _label_clusters(cells: Ints, gap: int) -> Ints:
    """Return for each cell the index of the first cell of its cluster."""
    gaps = np.arange(-gap, gap + 1)
    near = find_indices(cells[:, None] + (gaps + gaps[:, None] * _ROW).ravel(), cells)
    labels = np.arange(len(cells))
    near = np.where(near == NOWHERE, labels[:, None], near)
    while not np.array_equal(lowest := labels[labels[near].min(axis=1, initial=len(cells))], labels):
        labels = lowest
    return labels


def _may_meet(ash: Part, ships: list[Part], reach: int) -> bool:
    """Whether a ship ever comes within reach of the ash or of another ship. Each is taken as a box that glides."""
    ash_cells = _PLANE.coordinates(np.unique(np.concatenate([cells for cells, _ in ash.phases])))
    velocities = np.array([ship.velocity for ship in ships])
    sweeps = [
        np.concatenate([_PLANE.coordinates(cells) - time * velocity for time, (cells, _) in enumerate(ship.phases)])
        for ship, velocity in zip(ships, velocities, strict=True)
    ]
    lows = np.vstack([*(sweep.min(axis=0) for sweep in sweeps), ash_cells])
    highs = np.vstack([*(sweep.max(axis=0) for sweep in sweeps), ash_cells])
    velocities = np.vstack([velocities, np.zeros_like(ash_cells)])
    for index in range(len(ships)):
        others = slice(index + 1, None)
        # Along each axis, the two are within reach while the speed times the time lies between these limits.
        limits = np.array([lows[others] - highs[index], highs[others] - lows[index]])
        limits += np.array([-1, 1])[:, None, None] * (reach + 0.01)
        with np.errstate(divide="ignore"):
            times = limits / (velocities[index] - velocities[others])
        begin, end = times.min(axis=0).max(axis=1), times.max(axis=0).min(axis=1)
        if ((begin <= end) & (end >= 0) & (begin < np.inf)).any():
            return True
    return False
