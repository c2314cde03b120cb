"""The pattern library as a picker with pictures."""

from functools import cache
from typing import Any

import bpy
import numpy as np
from bpy.types import Context

from ...engine.arrays import Floats
from ...formats.patterns.library import LIBRARY
from ...formats.patterns.pattern import Pattern
from ...recipe.schema.value_types import make_unknown_name_error
from ..properties import get_properties
from .icons import make_icon

_PIXELS = 128
_ALIVE_COLOR = (0.7, 0.93, 1)
_EMPTY_COLOR = (0.08, 0.17, 0.42)
_BOARD_COLOR = (0.02, 0.04, 0.12)


def draw_pattern_thumbnail(pattern: Pattern) -> Floats:
    """Return a square RGB picture of the pattern as rounded tiles on a board. A volume's layers lie side by side."""
    cells = pattern.cells - pattern.corner
    if pattern.dimensions == 3:
        cells = cells[:, :2] + np.outer(cells[:, 2], (pattern.extent[0] + 1, 0))
    extent = cells.max(axis=0) + 1
    side = max(int(extent.max()) + 2, 6)
    alive = np.zeros((side, side), bool)
    x, y = (cells + (side - extent) // 2).T
    alive[y, x] = True

    # Where each row or column of pixels lies on the board, in cells.
    positions = (np.arange(_PIXELS) + 0.5) * side / _PIXELS
    cell_indices = positions.astype(int)
    is_alive = alive[np.ix_(cell_indices, cell_indices)]
    tile_colors = np.where(is_alive[..., None], _ALIVE_COLOR, _EMPTY_COLOR)

    # A tile is a superellipse of power 5, whose edge fades over one pixel.
    offsets = np.abs(positions % 1 * 2 - 1) ** 5
    distances = (offsets[:, None] + offsets) ** 0.2
    coverage = np.clip((0.88 - distances) * _PIXELS / side / 2 + 0.5, 0, 1)[..., None]
    picture: Floats = tile_colors * coverage + np.array(_BOARD_COLOR) * (1 - coverage)
    return picture


@cache
def list_pattern_items() -> list[tuple[str, str, str, int, int]]:
    """Return the picker's enum items. Blender needs Python to keep their strings alive, which the cache does."""
    return [
        (name, entry.title, entry.about, make_icon(name, draw_pattern_thumbnail(entry.to_pattern())), number)
        for number, (name, entry) in enumerate(LIBRARY.items())
    ]


def make_pattern_property() -> Any:
    """Return an operator property for the name that `get_chosen_pattern` takes."""
    return bpy.props.StringProperty(
        name="Pattern", description="A name such as glider. If empty, the one in the picker", options={"SKIP_SAVE"}
    )


def get_chosen_pattern(context: Context, name: str = "") -> Pattern:
    """Return the library's pattern of that name. With no name, return the picker's, turned as the sidebar says."""
    if not name:
        picker = get_properties(context.window_manager)
        return LIBRARY[picker.pattern].to_pattern().turned(picker.turns)
    if name not in LIBRARY:
        raise make_unknown_name_error("pattern", name, LIBRARY)
    return LIBRARY[name].to_pattern()
