"""The volume: Life in 3D, shown as a cloud of cells."""

from typing import Any

import numpy as np

from ...engine.arrays import Floats, Ints
from ...engine.worlds.edges import Edges
from ...engine.worlds.world import World
from ...errors import StratalifeError
from ...formats.patterns.pattern import Pattern
from ..schema.recipe import Recipe
from .lattice import LatticeWorldType
from .world_type import Side

ANCESTRY_GENERATIONS = 11.0
"""A volume's horizon, which is how far back it shows an ancestry."""
_PATTERN_SIDES = 50, 256
_PICTURE_THICKNESS = 3
"""How many layers of cells a picture fills."""


class VolumeType(LatticeWorldType):
    key = "volume"
    name = "Life 3D"
    default_preset = "life-3d"
    dimensions = 3
    sides = (Side("width", "Width"), Side("depth", "Depth"), Side("height", "Height"))
    size_form = "N or WxDxH"
    default_view = (20.0, 13.0)
    cell_count_label = "Cells in the volume"

    def make_endless_world(self, recipe: Recipe, edges: Edges | None) -> World:
        raise StratalifeError("world.edges of a volume must be dead or wrapped. Only a plane can be open.")

    def get_default_horizon(self, sides: tuple[int, ...]) -> float:
        return ANCESTRY_GENERATIONS

    def get_pattern_settings(self, pattern: Pattern) -> dict[str, Any]:
        return {"world.size": int(np.clip(pattern.extent.max() * 1.3, *_PATTERN_SIDES))}

    def measure_down(self, centres: Floats, sides: tuple[int, ...]) -> Floats:
        """Measure along Z, because a picture stands upright in a volume."""
        return -centres[:, 2] - (1 - sides[-1] % 2)

    def list_picture_cells(self, world: World, sides: tuple[int, ...]) -> Ints:
        return world.cells_in_block((sides[0], _PICTURE_THICKNESS, sides[2]))
