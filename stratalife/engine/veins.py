"""Veins: a history's lives as a tree, in lines that lie on the world.

Each life hangs from one parent. Its heir is its child with the most descendants, and a line is a chain of heirs. A line
begins with one more point, on the life that it branches from.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .arrays import NOWHERE, Flags, Floats, Ints
from .history import History
from .lineage import number_lives

GROWTH_STEPS = 4
_TIMES = 24
"""Descendants are counted at so many moments."""
_SMOOTHING_ROUNDS = 3


class Veins(NamedTuple):
    """All but `sizes` have a row for each point, line by line."""

    sizes: Ints
    records: Ints
    """The first of each point's life."""
    positions: Floats
    times: Floats
    """The generation in which a vein's tip comes to it."""
    heights: Ints
    """The most births in a row that descend from it."""
    grown: Floats
    """The generation in which it has all its descendants."""
    shares: Floats
    """(points, GROWTH_STEPS) its descendants at even steps up to then, as a share of the most that any life has."""
    deaths: Ints
    """The last generation of its life, or past the history's last."""
    is_root: Flags
    """Whether it is a line's first point, and has no parent."""


def trace_veins(history: History) -> Veins:
    births = np.flatnonzero(history.is_newborn)
    lives = number_lives(history)
    born = history.generation[births]
    deaths = np.empty(len(births), np.int32)
    deaths[lives] = history.generation
    parents, is_joined = _choose_parents(history, lives, births)
    # Lives are numbered in the order of their births, so a parent's generation comes before its child's.
    groups = [slice(*pair) for pair in pairwise([*np.flatnonzero(np.diff(born, prepend=-1)).tolist(), len(born)])]

    moments = np.linspace(history.first_generation, history.last_generation, _TIMES)
    counts, heights, latest = _count_descendants(born, parents, groups, moments)
    parents[~is_joined] = NOWHERE
    heirs = _choose_heirs(parents, counts[:, -1])
    positions = _smooth(history.world.centres(history.cell[births]).astype(float), parents, heirs)
    times = _time_tips(born, parents, heirs, groups, history.last_generation)

    lives_in_lines, sizes, is_branching = _list_lines(parents, heirs, groups)
    # A line's first point lies on the parent, and is as thick as the line.
    where = np.where(is_branching, parents[lives_in_lines], lives_in_lines)
    grown = np.maximum(latest, times + 1)[lives_in_lines]
    steps = (
        times[lives_in_lines, None]
        + (grown - times[lives_in_lines])[:, None] * np.arange(1, GROWTH_STEPS + 1) / GROWTH_STEPS
    )
    shares = _interpolate(counts[lives_in_lines], moments, steps)
    shares[:, -1] = counts[lives_in_lines, -1]
    shares /= counts[:, -1].max(initial=1)
    point_heights = heights[lives_in_lines] + is_branching
    ends = np.where(deaths < history.last_generation, deaths, 2**24)[lives_in_lines]
    is_root = parents[lives_in_lines] == NOWHERE
    return Veins(sizes, births[where], positions[where], times[where], point_heights, grown, shares, ends, is_root)


def _choose_parents(history: History, lives: Ints, births: Ints) -> tuple[Ints, Flags]:
    """Return each life's nearest parent or NOWHERE, and whether it lies beside that and not across a wrapped edge."""
    links = history.links[~history.is_survival_link]
    ends = history.world.centres(history.cell[links].ravel())
    gaps = np.linalg.norm(ends[::2] - ends[1::2], axis=1)
    order = np.argsort(-gaps, kind="stable")
    parents = np.full(len(births), NOWHERE)
    parents[lives[links[order, 1]]] = lives[links[order, 0]]
    is_joined = np.ones(len(births), bool)
    if history.world.has_coordinates:
        is_joined[lives[links[order, 1]]] = gaps[order] < 2
    return parents, is_joined


def _count_descendants(born: Ints, parents: Ints, groups: list[slice], moments: Floats) -> tuple[Floats, Ints, Ints]:
    """Return each life's (moments,) descendants with itself, its height, and its last descendant's birth."""
    # NOWHERE is -1, so founders add to the extra row at the end.
    counts = np.vstack([born[:, None] <= moments, np.zeros(len(moments), np.float32)])
    heights = np.zeros(len(born) + 1, np.int32)
    latest = np.append(born, 0)
    for group in reversed(groups):
        order = group.start + np.argsort(parents[group], kind="stable")
        distinct, firsts = np.unique(parents[order], return_index=True)
        counts[distinct] += np.add.reduceat(counts[order], firsts)
        heights[distinct] = np.maximum(heights[distinct], np.maximum.reduceat(heights[order], firsts) + 1)
        latest[distinct] = np.maximum(latest[distinct], np.maximum.reduceat(latest[order], firsts))
    return counts[:-1], heights[:-1], latest[:-1]


def _choose_heirs(parents: Ints, descendants: Floats) -> Ints:
    heirs = np.full(len(parents) + 1, NOWHERE)
    order = np.argsort(descendants, kind="stable")
    # Of the values that are assigned to one element, the last stays.
    heirs[parents[order]] = order
    return heirs[:-1]


def _smooth(positions: Floats, parents: Ints, heirs: Ints) -> Floats:
    """Average each life with its parent and its heir. Founders stay."""
    own = np.arange(len(parents))
    before = np.where(parents == NOWHERE, own, parents)
    after = np.where((heirs == NOWHERE) | (parents == NOWHERE), own, heirs)
    for _ in range(_SMOOTHING_ROUNDS):
        positions = (positions + positions.take(before, axis=0) + positions.take(after, axis=0)) / 3
    return positions


def _time_tips(born: Ints, parents: Ints, heirs: Ints, groups: list[slice], last: int) -> Floats:
    """A tip goes at an even pace, a little behind the front, and never leaves a point before it has come there."""
    times = born.astype(float)
    after = np.where(heirs == NOWHERE, np.arange(len(born)), heirs)
    for _ in range(_SMOOTHING_ROUNDS):
        times = (times + times[after]) / 2
    times = np.append(np.where(parents == NOWHERE, born, times), -1)
    for group in groups:
        earlier = times[parents[group]]
        times[group] = np.maximum(times[group], earlier + np.minimum((last - earlier) / 4, 1))
    return times[:-1]


def _list_lines(parents: Ints, heirs: Ints, groups: list[slice]) -> tuple[Ints, Ints, Flags]:
    """Return the lives line by line, the lines' sizes, and which entries stand for the parent that a line leaves."""
    own = np.arange(len(parents))
    is_heir = (parents != NOWHERE) & (heirs[parents] == own)
    heads = own.copy()
    for group in groups:
        heads[group] = np.where(is_heir[group], heads[parents[group]], heads[group])
    # A line of one life would be a twig too short to show.
    kept = np.flatnonzero(is_heir | (heirs != NOWHERE))
    branching = kept[~is_heir[kept] & (parents[kept] != NOWHERE)]
    lives = np.concatenate([branching, kept])
    order = np.argsort(heads[lives], kind="stable")
    return lives[order], np.unique(heads[lives], return_counts=True)[1], order < len(branching)


def _interpolate(values: Floats, moments: Floats, times: Floats) -> Floats:
    """Return each row's values at its own times."""
    places = np.interp(times, moments, np.arange(len(moments)))
    before = places.astype(int).clip(0, len(moments) - 2)
    low, high = (np.take_along_axis(values, before + step, axis=1) for step in (0, 1))
    found: Floats = low + (high - low) * (places - before)
    return found
