"""The pattern library as a picker with pictures."""

from functools import cache
from typing import Any

import bpy
import numpy as np

from ...engine.arrays import Floats
from ...formats.patterns.library import LIBRARY
from ...formats.patterns.pattern import Pattern
from ...recipe.schema.value_types import make_unknown_name_error
from .icons import make_icon

_PIXELS = 128


def draw_pattern_thumbnail(pattern: Pattern) -> Floats:
    """(pixels, pixels, 3) rounded tiles on a board. A volume's layers lie side by side."""
    cells = pattern.cells - pattern.corner
    if pattern.dimensions == 3:
        cells = cells[:, :2] + np.outer(cells[:, 2], (pattern.extent[0] + 1, 0))
    extent = cells.max(axis=0) + 1
    side = max(int(extent.max()) + 2, 6)
    alive = np.zeros((side, side), bool)
    x, y = (cells + (side - extent) // 2).T
    alive[y, x] = True
    along = (np.arange(_PIXELS) + 0.5) * side / _PIXELS
    off_centre = np.abs(along % 1 * 2 - 1) ** 5
    cover = np.clip((0.88 - (off_centre[:, None] + off_centre) ** 0.2) * _PIXELS / side / 2 + 0.5, 0, 1)[..., None]
    tiles = np.where(alive[np.ix_(along.astype(int), along.astype(int))][..., None], (0.7, 0.93, 1), (0.08, 0.17, 0.42))
    picture: Floats = tiles * cover + np.array((0.02, 0.04, 0.12)) * (1 - cover)
    return picture


@cache
def list_pattern_items() -> list[tuple[str, str, str, int, int]]:
    """Made when first shown. Blender needs Python to keep the strings alive, which the cache does."""
    return [
        (name, entry.title, entry.about, make_icon(name, draw_pattern_thumbnail(entry.pattern())), number)
        for number, (name, entry) in enumerate(LIBRARY.items())
    ]


def pattern_property() -> Any:
    """For an operator: the name that `get_chosen_pattern` takes."""
    return bpy.props.StringProperty(
        name="Pattern", description="A name such as glider. If empty, the one in the picker", options={"SKIP_SAVE"}
    )


def get_chosen_pattern(context: Any, name: str = "") -> Pattern:
    """The library's pattern of that name, or else the one in the picker."""
    picker = context.window_manager.stratalife
    if name and name not in LIBRARY:
        raise make_unknown_name_error("pattern", name, LIBRARY)
    return LIBRARY[name].pattern() if name else LIBRARY[picker.pattern].pattern().turned(picker.turns)
