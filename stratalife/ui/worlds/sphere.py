"""The sphere in the interface."""

from ...engine.arrays import Floats, Ints
from ...engine.history import History
from ...formats.colors import hex_to_srgb
from ...recipe.schema.recipe import Recipe
from ...recipe.worlds.registry import get_sides, get_world_type
from ...recipe.worlds.stacked import compute_shell_radii
from .canvas import Canvas
from .stacked import StackedInterface, ThumbnailPlacement


class SphereInterface(StackedInterface):
    icon = "MESH_UVSPHERE"
    button_label = "New Sphere"
    button_description = "Add a sphere of random cells that plays the Game of Life, and keeps its history inside"
    thumbnail_horizons = 1.5

    def place_in_thumbnail(self, recipe: Recipe, history: History, records: Ints) -> ThumbnailPlacement:
        generations = history.generation[records]
        radii = compute_shell_radii(
            generations, history.last_generation, get_world_type(recipe).get_horizon(recipe), recipe.view.gradient
        )
        positions = history.world.centres(history.cell[records]) * radii[:, None]
        return ThumbnailPlacement(positions, radii, 0.5 / get_sides(recipe)[0])

    def draw_skin(self, canvas: Canvas, recipe: Recipe, cells: Floats) -> Floats:
        canvas.draw_globe(hex_to_srgb(recipe.look.skin_color))
        near_side: Floats = cells[canvas.to_view(cells)[:, 2] > 0]
        return near_side
