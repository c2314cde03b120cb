"""The drum's entry in the registry."""

import numpy as np

from ...engine.worlds.drum import Drum
from .stacked import StackedWorldType
from .world_type import PictureAreas, Side


class DrumType(StackedWorldType):
    key = "drum"
    name = "Drum"
    default_preset = "drum"
    sides = (Side("rows", "Rows", 2, 100),)
    default_view = (20.0, 30.0)

    def make_world(self, recipe):
        return Drum(*self.get_sides(recipe))

    def get_default_horizon(self, sides):
        return 20

    def locate_in_picture(self, recipe, cells, width, height):
        sides = self.get_sides(recipe)
        x, y, z = self.make_world(recipe).centres(cells).T
        column = (np.arctan2(x, -y) / (2 * np.pi) + 0.5) * width
        return PictureAreas(column, (1 - z) / 2 * height, width / sides[0] / 6, height / sides[0] / 2)
