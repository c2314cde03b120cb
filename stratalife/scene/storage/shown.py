"""What a figure shows at the current frame."""

from typing import NamedTuple

from bpy.types import Mesh
from mathutils import Matrix

from ...engine.worlds.world import World
from ...recipe.schema.recipe import Recipe
from .inputs import ModifierInputs


class Shown(NamedTuple):
    mesh: Mesh
    inputs: ModifierInputs
    recipe: Recipe
    """The settings that decide the history and its highlight."""
    world: World
    matrix_world: Matrix
    generations: range
    present: float
    generation: int
    """`present`, rounded down."""
