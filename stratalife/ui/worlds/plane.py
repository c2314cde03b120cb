"""The plane in the interface."""

import numpy as np

from ...engine.arrays import Ints
from ...engine.history import History
from ...recipe.schema.recipe import Recipe
from ...recipe.worlds.plane import compute_box_depths
from ...recipe.worlds.registry import get_world_type
from .stacked import StackedInterface, ThumbnailPlacement


class PlaneInterface(StackedInterface):
    icon = "MESH_GRID"
    button_label = "New Board"
    button_description = "Add a flat board of random cells, with its history hanging below"

    def place_in_thumbnail(self, recipe: Recipe, history: History, records: Ints) -> ThumbnailPlacement:
        centres = history.world.centres(history.cell[records])
        depths = compute_box_depths(
            history.generation[records], history.last_generation, get_world_type(recipe).get_horizon(recipe)
        ).clip(0, 1)
        low = centres.min(axis=0, initial=0)
        high = centres.max(axis=0, initial=0)
        side = max(float((high - low).max()), 8)
        positions = (centres - (low + high) / 2) * 1.4 / side + np.outer(depths - 0.5, (0, 0, 0.95))
        return ThumbnailPlacement(positions, depths, 0.6 / side)
