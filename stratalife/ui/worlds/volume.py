"""The volume in the interface."""

import numpy as np

from ...engine.history import History
from ...recipe.schema.recipe import Recipe
from .canvas import Canvas
from .world_interface import WorldInterface


class VolumeInterface(WorldInterface):
    icon = "MESH_CUBE"
    button_label = "New Volume"
    button_description = "Add a cloud of random cells that grows in three dimensions, and run it"
    runs_when_added = True

    def draw_thumbnail(self, canvas: Canvas, recipe: Recipe, history: History) -> None:
        positions = history.world.centres(history.alive(history.last_generation))
        radii = np.linalg.norm(positions, axis=1)
        extent = max(float(radii.max(initial=0)), 4)
        # The near right quarter is left out, to show the inside.
        is_drawn = (canvas.to_view(positions)[:, [0, 2]] < 0).any(axis=1) | (len(positions) < 500)
        canvas.draw_dots(positions[is_drawn] / extent, canvas.color_at_depth(radii[is_drawn] / extent), 0.42 / extent)
