"""Computing the part of an open plane that its board shows, generation by generation."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ....engine.arrays import Floats
from ....engine.history import History
from ....engine.worlds.open_plane import OpenPlane
from ....tasks import Progress, Task
from ...figure.world_attributes import WorldAttributes
from ..lattice_placement import compute_middle

_SMOOTHED_GENERATIONS = 10
"""Generations over which the board's edges are smoothed, so that it glides and does not jitter."""
_MARGIN = _SMOOTHED_GENERATIONS / 2 + 1
"""The most cells by which a smoothed edge can lag behind the fastest cell."""


def compute_board_attribute(history: History) -> Task[WorldAttributes]:
    """Return the `board` attribute for an open plane, and nothing for other planes, whose boards do not move."""
    world = history.world
    yield Progress("Moving the board", 0, 1)
    return WorldAttributes({"board": _compute_boards(history, world)} if isinstance(world, OpenPlane) else {})


def _compute_boards(history: History, world: OpenPlane) -> Floats:
    """Return a (last + 1, 3) array with the x and y of the board's middle, and its side.

    The board leaves the start region only as far as it must to hold the cells.
    """
    home = compute_middle(world.region)[:2]
    side = max(world.region)
    populated = np.flatnonzero(np.diff(history.starts))
    if not len(populated):
        return np.tile([*home, side], (history.last_generation + 1, 1))
    # An empty generation keeps the board of the one before.
    latest_populated = np.maximum(
        np.searchsorted(populated, np.arange(history.last_generation + 1), side="right") - 1, 0
    )
    centres = world.centres(history.cell)[:, :2]
    low, high = (
        sign * _smooth(np.maximum.reduceat(sign * centres, history.starts[populated])[latest_populated])
        for sign in (-1, 1)
    )
    sides = np.maximum((high - low).max(axis=1, keepdims=True), side)
    return np.hstack([np.clip(home, high - sides / 2, low + sides / 2), sides])


def _smooth(edges: Floats) -> Floats:
    """Return smoothed edges that stay outside the given ones. Larger values are farther out."""

    def list_recent(values: Floats) -> Floats:
        return sliding_window_view(
            np.pad(values, ((_SMOOTHED_GENERATIONS - 1, 0), (0, 0)), "edge"), _SMOOTHED_GENERATIONS, axis=0
        )

    # The margin opens at the same pace as the lag, so that drawing near an edge does not move the board.
    margin = np.minimum(np.arange(len(edges)) + 0.5, _MARGIN)[:, None]
    smoothed: Floats = list_recent(list_recent(edges).max(axis=2)).mean(axis=2, dtype=float) + margin
    return smoothed
