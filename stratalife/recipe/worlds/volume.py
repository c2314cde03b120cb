"""The volume: Life in 3D, shown as a cloud of cells."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ...engine.arrays import Floats, Ints
from ...engine.history import History
from ...engine.worlds.edges import Edges
from ...engine.worlds.world import World
from ...errors import StratalifeError
from ...formats.patterns.pattern import Pattern
from ..canvas import Canvas
from .lattice import LatticeWorldType
from .world_type import Feature, Side

if TYPE_CHECKING:
    from ..schema.recipe import Recipe

ANCESTRY_GENERATIONS = 11.0
"""A volume's horizon, which is how far back it shows an ancestry."""
_PATTERN_SIDES = 50, 256
_PICTURE_THICKNESS = 3
"""How many layers of cells a picture fills."""


class VolumeType(LatticeWorldType):
    key = "volume"
    name = "Life 3D"
    default_preset = "life-3d"
    features = Feature.CLOUD | Feature.EDGES | Feature.PATTERNS
    dimensions = 3
    sides = (Side("width", "Width"), Side("depth", "Depth"), Side("height", "Height"))
    size_form = "N or WxDxH"
    default_view = (20.0, 13.0)
    icon = "MESH_CUBE"
    button_label = "3D"
    button_description = "Add a cloud of random cells that grows in three dimensions, and run it"
    runs_when_added = True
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

    def draw_thumbnail(self, canvas: Canvas, recipe: Recipe, history: History) -> None:
        positions = history.world.centres(history.alive(history.last_generation))
        radii = np.linalg.norm(positions, axis=1)
        extent = max(float(radii.max(initial=0)), 4)
        # The near right quarter is left out, to show the inside.
        is_drawn = (canvas.to_view(positions)[:, [0, 2]] < 0).any(axis=1) | (len(positions) < 500)
        canvas.draw_dots(positions[is_drawn] / extent, canvas.color_at_depth(radii[is_drawn] / extent), 0.42 / extent)
