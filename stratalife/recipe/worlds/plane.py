"""The plane: flat Life on a board, with its history hanging below."""

import math
from typing import Any

import numpy as np

from ...engine.arrays import Floats, Ints
from ...engine.worlds.edges import Edges
from ...engine.worlds.open_plane import OpenPlane
from ...engine.worlds.tube import Tube
from ...engine.worlds.world import World
from ...formats.patterns.pattern import Pattern
from ..schema.recipe import Recipe
from .lattice import LatticeWorldType
from .stacked import StackedWorldType
from .world_type import Side

HORIZON_PER_BOARD_CELL = 1.6
"""The default horizon has this many generations for each cell of the board's longer side."""
FLAT_HEIGHT = 0.01
"""The height of the box under a board that lies at its origin, which keeps it just clear of a floor."""
MIN_BOARD_HORIZON = 30
MAX_BOARD_HORIZON = 240
_MIN_PATTERN_BOARD = 30
_MAX_PATTERN_BOARD = 4096


def compute_box_depths(generations: Ints, present: float, horizon: float) -> Floats:
    """Return where each generation lies in a plane's box: 1 on the board and 0 on the floor."""
    return 1 - (present - generations) / min(max(present, horizon / 8), horizon)


class PlaneType(LatticeWorldType, StackedWorldType):
    key = "plane"
    name = "Life 2D"
    default_preset = "life-2d"
    sides = (Side("width", "Width"), Side("depth", "Depth"))
    size_form = "N or WxH"
    default_view = (32.0, 24.0)
    color_wheel_axis = 1

    def make_endless_world(self, recipe: Recipe, edges: Edges | None) -> World:
        sides = self.get_sides(recipe)
        region = (recipe.start.region,) * 2 if recipe.start.region else sides
        return Tube(region, sides[1 - edges.axis], edges) if edges else OpenPlane(region)

    def choose_horizon(self, recipe: Recipe) -> float:
        """The generations that are kept fill the box, however few they are."""
        return min(super().choose_horizon(recipe), recipe.run.keep or math.inf)

    def get_default_horizon(self, sides: tuple[int, ...]) -> float:
        return min(max(HORIZON_PER_BOARD_CELL * max(sides), MIN_BOARD_HORIZON), MAX_BOARD_HORIZON)

    def get_pattern_settings(self, pattern: Pattern) -> dict[str, Any]:
        side = int(np.clip(pattern.extent.max() * 1.3, _MIN_PATTERN_BOARD, _MAX_PATTERN_BOARD))
        return {"world.edges": "open", "world.size": side}

    def measure_down(self, centres: Floats, sides: tuple[int, ...]) -> Floats:
        return -centres[:, 1]
