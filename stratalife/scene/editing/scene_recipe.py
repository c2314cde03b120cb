"""Reading a figure, its camera and its render settings as one recipe."""

from bpy.types import Scene

from ...recipe.schema.recipe import Recipe
from ..figure.figure import Figure
from ..film.film import Film
from ..masks.mask import list_masks
from ..stage.backdrop import is_staged
from ..stage.render_settings import read_render_settings


def read_scene_recipe(figure: Figure, scene: Scene) -> Recipe:
    """Return the recipe that reproduces the picture. Settings that a film animates have their rest values."""
    film = Film(figure, scene)
    values = {f"camera.{name}": value for name, value in vars(film.view).items()}
    values["mask.on"] = bool(list_masks(figure))
    if is_staged(scene):
        values |= {f"render.{name}": value for name, value in read_render_settings(scene).items()}
    if not film.is_keyed and figure.present < figure.last_generation - 1e-3:
        values["playback.still"] = round(figure.present, 3)
    return figure.recipe.updated(values | film.rest)
