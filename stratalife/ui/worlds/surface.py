"""The surface in the interface."""

import numpy as np

from ...engine.arrays import Floats, Ints
from ...engine.history import History
from ...formats.colors import hex_to_srgb
from ...recipe.schema.recipe import Recipe
from ...recipe.worlds.registry import get_world_type
from ...recipe.worlds.stacked import compute_shell_radii
from ...recipe.worlds.surface import get_surface, measure_cell_width
from .canvas import Canvas
from .stacked import StackedInterface, ThumbnailPlacement


class SurfaceInterface(StackedInterface):
    icon = "MESH_TORUS"
    button_label = "New Torus"
    button_description = "Add a ring of random cells, with its history inside"

    def place_in_thumbnail(self, recipe: Recipe, history: History, records: Ints) -> ThumbnailPlacement:
        """Finding the skeleton needs Blender, so the past sinks by the shape's mean thickness."""
        faces = get_surface(recipe).faces
        centres = (faces.centres - faces.middle) / faces.radius
        thickness = 0.6 * (centres * faces.area_vectors).sum() / faces.areas.sum()
        cells = history.cell[records]
        generations = history.generation[records]
        depths = compute_shell_radii(
            generations, history.last_generation, get_world_type(recipe).get_horizon(recipe), recipe.view.gradient
        )
        positions = centres[cells] - faces.normals[cells] * (thickness * (1 - depths))[:, None]
        return ThumbnailPlacement(positions, depths, 0.3 * measure_cell_width(faces))

    def draw_skin(self, canvas: Canvas, recipe: Recipe, cells: Floats) -> Floats:
        faces = get_surface(recipe).faces
        centres = (faces.centres - faces.middle) / faces.radius
        colors = np.tile(hex_to_srgb(recipe.look.skin_color), (len(faces), 1))
        # Behind everything, as a backdrop in the surface's shape.
        canvas.draw_dots(centres, colors, 0.5 * measure_cell_width(faces), lift=-0.8)
        return cells
