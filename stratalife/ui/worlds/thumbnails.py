"""A quick picture of a history for a thumbnail, in numpy alone."""

import numpy as np

from ...engine.arrays import Floats
from ...engine.history import History
from ...engine.stepping import HistoryLimitError, compute_history
from ...formats.colors import hex_to_srgb
from ...recipe.run import make_run
from ...recipe.schema.recipe import Recipe
from ...recipe.worlds.registry import get_world_type
from ...tasks import run_task
from .canvas import Canvas
from .registry import INTERFACES

_MAX_GENERATIONS = 2000
_MAX_RECORDS = 4_000_000


def run_and_draw_thumbnail(recipe: Recipe) -> Floats:
    """Run a recipe and return its thumbnail. A long or large run is cut short, so that this takes about a second."""
    generations = min(recipe.run.generations, _MAX_GENERATIONS)
    try:
        history = run_task(compute_history(make_run(recipe), generations, max_records=_MAX_RECORDS))
    except HistoryLimitError as error:
        history = error.history
    return draw_thumbnail(recipe, history)


def draw_thumbnail(recipe: Recipe, history: History) -> Floats:
    """Return a square picture of the last generation in the recipe's colours, as rows of sRGB, top row first."""
    world_type = get_world_type(recipe)
    spectrum = np.array([hex_to_srgb(recipe[f"look.color_{number}"]) for number in range(1, 8)])
    around, up = world_type.default_view
    canvas = Canvas(hex_to_srgb(recipe.look.background), spectrum, around + recipe.camera.around, up + recipe.camera.up)
    INTERFACES[world_type.key].draw_thumbnail(canvas, recipe, history)
    return canvas.get_pixels()
