"""Computing the part of an open plane that its board shows, generation by generation."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ....engine.arrays import Floats
from ....engine.history import History
from ....engine.worlds.open_plane import OpenPlane
from ....engine.worlds.tube import Tube
from ....tasks import Progress, Task
from ...storage.world_attributes import WorldAttributes
from ..lattice_placement import compute_middle

_SMOOTHED_GENERATIONS = 10
"""Generations over which the board's edges are smoothed, so that it glides and does not jitter."""
_MARGIN = _SMOOTHED_GENERATIONS / 2 + 1
"""The most cells by which a smoothed edge can lag behind the fastest cell."""
_ROOM_ACROSS = 1.25
_MIN_ASPECT = 0.3


def compute_board_attribute(history: History) -> Task[WorldAttributes]:
    """Return the board's attributes for an open plane, and nothing for other planes, whose boards do not move."""
    world = history.world
    yield Progress("Moving the board", 0, 1)
    return WorldAttributes(_compute_boards(history, world) if isinstance(world, OpenPlane) else {})


def _compute_boards(history: History, world: OpenPlane) -> dict[str, Floats]:
    """Return two (generations, 3) arrays: the x and y of the board's middle with its longer side, and its size.

    The board leaves the start region only as far as it must to hold the cells. It is square unless they lie in a band.
    """
    home = compute_middle(world.region)[:2]
    side = max(world.region)
    populated = np.flatnonzero(np.diff(history.starts))
    if not len(populated):
        return {"board": np.tile([*home, side], (len(history.generations), 1))}
    # An empty generation keeps the board of the one before.
    latest_populated = np.maximum(np.searchsorted(populated, np.arange(len(history.generations)), side="right") - 1, 0)
    centres = world.centres(history.cell)[:, :2]
    low, high = (
        sign * _smooth(np.maximum.reduceat(sign * centres, history.starts[populated])[latest_populated])
        for sign in (-1, 1)
    )
    longer = np.maximum((high - low).max(axis=1, keepdims=True), side)
    sizes = np.clip((high - low) * _ROOM_ACROSS, np.maximum(longer * _MIN_ASPECT, side), longer)
    middles = np.clip(home, high - sizes / 2, low + sizes / 2)
    if isinstance(world, Tube):
        sizes[:, world.across] = world.width
        middles[:, world.across] = compute_middle((world.width,) * 2)[world.across]
        longer = sizes.max(axis=1, keepdims=True)
    return {"board": np.hstack([middles, longer]), "board_size": np.hstack([sizes, longer * 0])}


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
