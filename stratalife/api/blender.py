"""The part of the API that needs Blender. A figure is given and taken as its Blender object."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import bpy

from .. import files as _files
from ..engine.lineage import TraceMode
from ..errors import StratalifeError
from ..recipe.schema import recipe as _schema
from ..recipe.schema.recipe import Recipe
from ..recipe.starts import pictures as _pictures
from ..recipe.starts import sources as _starts
from ..scene import presets as _presetting
from ..scene import sources as _sources
from ..scene.figure.figure import Figure as _Figure
from ..scene.film.film import Film as _Film
from ..scene.output import stills as _stills
from ..scene.stage import setup as _staging
from . import Cell, File, Life

__all__ = [
    "adjust",
    "color_from_picture",
    "create_figure",
    "highlight",
    "key_film",
    "life_of",
    "render",
    "show",
    "stage",
    "start_from_mesh",
    "start_from_picture",
    "start_from_text",
]

_NEED_A_RUN = ("world", "start", "run")


def create_figure(recipe: Recipe) -> bpy.types.Object:
    """Add a figure to the current collection, and show its last generation."""
    figure = _Figure.create(recipe)
    figure.show_still(recipe)
    _presetting.remember_preset(figure, "Untitled", recipe)
    owner: bpy.types.Object = figure.object
    return owner


def life_of(figure: bpy.types.Object) -> Life:
    """Its history, and the recipe that reproduces it as it now is."""
    return Life(_presetting.read_scene_recipe(_Figure(figure), bpy.context.scene), _Figure(figure).history())


def adjust(figure: bpy.types.Object, settings: Mapping[str, Any]) -> None:
    """Change settings that need no new run, by key: `{"look.name": "ink"}`."""
    for key in settings:
        if _schema.get_setting(key).section in _NEED_A_RUN or key in ("highlight.cells", "playback.still"):
            raise StratalifeError(
                f"{key} cannot be adjusted. Use create_figure with another recipe, highlight or show."
            )
    _presetting.adjust_settings(_Figure(figure), bpy.context.scene, dict(settings))


def show(figure: bpy.types.Object, generation: float) -> None:
    """Move the scene to the frame that shows a generation."""
    _Figure(figure).show(generation)


def highlight(
    figure: bpy.types.Object, cells: Iterable[Cell], generation: int | None = None, mode: TraceMode = "ancestors"
) -> None:
    """Trace cells that live in a generation, by default the present. No cells clears the highlight."""
    _Figure(figure).highlight(cells, generation, mode=mode)


def stage(figure: bpy.types.Object) -> None:
    """Set up the camera, the background and the glow. Nothing is deleted."""
    _staging.set_up_stage(
        bpy.context.scene, [_Figure(figure)], _presetting.get_figure_preset(_Figure(figure))[1].camera
    )


def key_film(figure: bpy.types.Object, shots: Iterable[str | Mapping[str, Any]]) -> None:
    """Shots as in a recipe's `film.shots`. An empty list removes the film."""
    _Film(_Figure(figure), bpy.context.scene).write_keys(list(shots))


def render(path: File) -> None:
    """The current frame as .png, .jpg or .exr, with the scene's own render settings."""
    _files.check_output(Path(path), *_files.IMAGE_FORMATS)
    _stills.render_still(bpy.context.scene, Path(path))


def start_from_picture(recipe: Recipe, path: File, threshold: float = 0.5, invert: bool = False) -> Recipe:
    return _starts.start_from_pixels(recipe, _sources.read_picture(Path(path)), threshold, invert)


def start_from_text(
    recipe: Recipe, text: str, font: File | None = None, threshold: float = 0.5, invert: bool = False
) -> Recipe:
    return _starts.start_from_lettering(
        recipe, _sources.rasterize_text(text, Path(font) if font else None), threshold, invert
    )


def start_from_mesh(recipe: Recipe, mesh: bpy.types.Object, invert: bool = False) -> Recipe:
    return _starts.start_from_triangles(recipe, _sources.read_closed_surface(mesh), invert)


def color_from_picture(recipe: Recipe, path: File) -> Recipe:
    return recipe.updated(_pictures.make_family_settings(_sources.read_picture(Path(path))))
