"""The part of an open plane that its board shows, generation by generation."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..engine.arrays import Floats
from ..engine.history import History
from ..engine.open_plane import OpenPlane

_MEMORY = 10
"""Generations over which the board's edges are smoothed, so that it glides and does not jitter."""
_MARGIN = _MEMORY / 2 + 1
"""As far as the smoothed edge can lag behind the fastest cell."""


def boards(history: History) -> Floats:
    """(last + 1, 3) the board's middle in x and y, and its side. It leaves the start region only as far as it must."""
    world = history.world
    assert isinstance(world, OpenPlane)
    home, side = middle_of(world.region)[:2], max(world.region)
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


def middle_of(sides: tuple[int, ...]) -> Floats:
    """(3,) the middle of a plane or a volume, among its cells' centres. An even side has no middle cell."""
    x, y, z = (0.5 * (side % 2 - 1) for side in (*sides, 1)[:3])
    return np.array([x, -y if len(sides) == 2 else y, z])
