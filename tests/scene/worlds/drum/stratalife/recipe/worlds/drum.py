"""The drum's entry in the registry."""

import numpy as np

from ...engine.worlds.drum import Drum
from .stacked import StackedWorldType, ThumbnailPlacement
from .world_type import Feature, PictureAreas, Side


class DrumType(StackedWorldType):
    key = "drum"
    name = "Drum"
    default_preset = "drum"
    features = Feature.STACKED
    sides = (Side("rows", "Rows", 2, 100),)
    default_view = (20.0, 30.0)
    icon = "MESH_CYLINDER"
    button_label = "Drum"
    button_description = "Start Life on the side of a drum"

    def make_world(self, recipe):
        return Drum(*self.get_sides(recipe))

    def get_default_horizon(self, sides):
        return 20

    def place_in_thumbnail(self, recipe, history, records):
        depths = (history.generation[records] + 1) / (history.last_generation + 1)
        return ThumbnailPlacement(history.world.centres(history.cell[records]) * depths[:, None] * 0.7, depths, 0.03)

    def locate_in_picture(self, recipe, cells, width, height):
        sides = self.get_sides(recipe)
        x, y, z = self.make_world(recipe).centres(cells).T
        column = (np.arctan2(x, -y) / (2 * np.pi) + 0.5) * width
        return PictureAreas(column, (1 - z) / 2 * height, width / sides[0] / 6, height / sides[0] / 2)
