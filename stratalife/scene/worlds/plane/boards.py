"""The part of an open plane that its board shows, generation by generation."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ....engine.arrays import Floats
from ....engine.history import History
from ....engine.worlds.open_plane import OpenPlane
from ..lattice_placement import compute_middle

_MEMORY = 10
"""Generations over which the board's edges are smoothed, so that it glides and does not jitter."""
_MARGIN = _MEMORY / 2 + 1
"""As far as the smoothed edge can lag behind the fastest cell."""


def compute_board_attribute(history: History) -> dict[str, Floats]:
    """Only an open plane's board moves."""
    world = history.world
    return {"board": _compute_boards(history, world)} if isinstance(world, OpenPlane) else {}


def _compute_boards(history: History, world: OpenPlane) -> Floats:
    """(last + 1, 3) the board's middle in x and y, and its side. It leaves the start region only as far as it must."""
    home, side = compute_middle(world.region)[:2], max(world.region)
    filled = np.flatnonzero(np.diff(history.starts))
    if not len(filled):
        return np.tile([*home, side], (history.last + 1, 1))
    # An empty generation keeps the board of the one before.
    nearest = np.maximum(np.searchsorted(filled, np.arange(history.last + 1), side="right") - 1, 0)
    places = world.centres(history.cell)[:, :2]
    low, high = (
        sign * _smooth(np.maximum.reduceat(sign * places, history.starts[filled])[nearest]) for sign in (-1, 1)
    )
    sides = np.maximum((high - low).max(axis=1, keepdims=True), side)
    return np.hstack([np.clip(home, high - sides / 2, low + sides / 2), sides])


def _smooth(edges: Floats) -> Floats:
    def recent(values: Floats) -> Floats:
        return sliding_window_view(np.pad(values, ((_MEMORY - 1, 0), (0, 0)), "edge"), _MEMORY, axis=0)

    # The margin opens at the same pace as the lag, so that drawing near an edge does not move the board.
    margin = np.minimum(np.arange(len(edges)) + 0.5, _MARGIN)[:, None]
    smoothed: Floats = recent(recent(edges).max(axis=2)).mean(axis=2, dtype=float) + margin
    return smoothed
