"""What worlds with a stacked history share: how much of it is in sight."""

import math

import numpy as np

from ...engine.arrays import Floats, Ints
from ..schema.features import Feature
from ..schema.recipe import Recipe
from .world_type import WorldType


class StackedWorldType(WorldType):
    def count_generations_shown(self, recipe: Recipe) -> int:
        if recipe.look.links == "veins":
            return 0
        if (self.has(Feature.BOARD) and recipe.view.flat) or (
            self.has(Feature.FACES) and recipe.view.past == "nowhere"
        ):
            return 0
        # Shells stay in sight past the horizon.
        in_sight = math.ceil(self.get_horizon(recipe) * (2.3 if self.has(Feature.SHELLS) else 1)) + 1
        return min(recipe.view.generations or in_sight, in_sight)


def compute_shell_radii(generations: Ints, present: float, horizon: float, gradient: float) -> Floats:
    """Return each generation's radius, with the present at 1. Past the horizon, the outer shells keep their spacing."""
    radii: Floats = np.minimum((generations + 1) / (present + 1), 1) ** (gradient * max((present + 1) / horizon, 1))
    return radii
