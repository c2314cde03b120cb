"""The part of the API that needs Blender. Its functions take and return a figure as its Blender object."""

from collections.abc import Iterable, Mapping
from os import fspath
from pathlib import Path
from typing import Any

import bpy

from .. import errors as _errors
from .. import files as _files
from .. import tasks as _tasks
from ..engine import history as _history
from ..engine.lineage import TraceMode
from ..errors import StratalifeError
from ..recipe import changes as _changes
from ..recipe.schema import recipe as _schema
from ..recipe.schema import run_settings as _run_settings
from ..recipe.schema import value_types as _value_types
from ..recipe.schema.recipe import Recipe
from ..recipe.starts import lettering as _lettering
from ..recipe.starts import pictures as _pictures
from ..recipe.starts import sources as _recipe_sources
from ..scene import presets as _presets
from ..scene.figure.data import FigureData as _FigureData
from ..scene.figure.figure import Figure as _Figure
from ..scene.figure.figure import check_presents_held as _check_presents_held
from ..scene.film.film import Film as _Film
from ..scene.output import stills as _stills
from ..scene.output.rendered import list_rendered_objects as _list_rendered_objects
from ..scene.sources import objects as _objects
from ..scene.sources import pictures as _picture_files
from ..scene.sources import surfaces as _surface_sources
from ..scene.sources import text as _text
from ..scene.stage import setup as _stage_setup
from . import Cell, File, Life

__all__ = [
    "adjust",
    "color_from_picture",
    "commit",
    "create_figure",
    "draw",
    "extend",
    "highlight",
    "key_film",
    "life_of",
    "render",
    "show",
    "stage",
    "start_from_mesh",
    "start_from_picture",
    "start_from_text",
    "start_from_vertex_group",
    "surface_from",
]

_SECTIONS_NEEDING_A_RUN = ("world", "start", "run")
_COMMITTED_KEYS = [f"run.{name}" for name in _run_settings.STEP_SETTING_TYPES]


def create_figure(recipe: Recipe) -> bpy.types.Object:
    """Run a recipe, add its figure to the current collection, and return its object.

    The scene moves to its last generation, unless the user has set the frame range or the playhead.
    """
    figure = _Figure.create(recipe)
    figure.show_still(recipe)
    _presets.remember_preset(figure, "Untitled", recipe)
    figure_object: bpy.types.Object = figure.object
    return figure_object


def life_of(figure: bpy.types.Object) -> Life:
    """Return a figure's history, with a recipe that reproduces the figure in its current state."""
    return Life(_presets.read_scene_recipe(_Figure(figure), bpy.context.scene), _Figure(figure).read_history())


def adjust(figure: bpy.types.Object, settings: Mapping[str, Any]) -> None:
    """Change settings that need no new run, by key: `{"look.name": "ink"}`."""
    for key in settings:
        if _schema.get_setting(key).section in _SECTIONS_NEEDING_A_RUN or key in ("highlight.cells", "playback.still"):
            raise StratalifeError(
                f"{key} cannot be adjusted. Use create_figure with another recipe, highlight or show."
            )
    _presets.adjust_settings(_Figure(figure), bpy.context.scene, dict(settings))


def show(figure: bpy.types.Object, generation: float) -> None:
    """Move the scene to the frame that shows a generation."""
    _Figure(figure).show(generation)


def highlight(
    figure: bpy.types.Object, cells: Iterable[Cell], generation: int | None = None, mode: TraceMode = "ancestors"
) -> None:
    """Highlight the lineage of cells that are alive in a generation, which defaults to the one being shown.

    `mode` is as in `Life.trace`. An empty list of cells clears the highlight.
    """
    _Figure(figure).highlight(cells, generation, mode=mode)


def draw(figure: bpy.types.Object, cells: Iterable[Cell], generation: int | None = None, erase: bool = False) -> None:
    """Bring cells to life, or erase them, in a generation, by default the one being shown. The future is run again."""
    wrapper = _Figure(figure)
    generation = _resolve_generation(wrapper, generation)
    recipe = _changes.add_drawing(wrapper.stored_recipe, generation, wrapper.world.find_cells(list(cells)), erase)
    _replace_history(wrapper, wrapper.compute_change(recipe, generation))


def commit(figure: bpy.types.Object, settings: Mapping[str, Any], generation: int | None = None) -> None:
    """Change the rule or the additions from a generation on, by default the one being shown.

    `settings` are by key, such as `{"run.rule": "B36/S23"}`.
    """
    for key in settings:
        if key not in _COMMITTED_KEYS:
            raise StratalifeError(f"{key} cannot be changed in mid-run. These can: {', '.join(_COMMITTED_KEYS)}.")
    wrapper = _Figure(figure)
    generation = _resolve_generation(wrapper, generation)
    recipe = _changes.add_settings_change(wrapper.stored_recipe, generation, dict(settings))
    _replace_history(wrapper, wrapper.compute_change(recipe, generation + 1))


def extend(figure: bpy.types.Object, generation: int) -> None:
    """Compute the run up to a later generation. Keyframes that Stratalife wrote follow it."""
    wrapper = _Figure(figure)
    last = max(_schema.get_setting("run.generations").read(generation), wrapper.last_generation)
    _replace_history(wrapper, wrapper.compute_extension(last))


def stage(figure: bpy.types.Object, parts: Iterable[str] | None = None) -> None:
    """Set the scene up for a figure. Nothing is deleted.

    `parts` are any of "camera", "background", "glow", "color_management" and "samples". By default they are all those
    for which the scene has no settings of its user's own.
    """
    chosen = None if parts is None else [parts] if isinstance(parts, str) else list(parts)
    _name, recipe = _presets.get_figure_preset(_Figure(figure))
    _stage_setup.set_up_stage(bpy.context.scene, [_Figure(figure)], recipe.camera, chosen)


def key_film(figure: bpy.types.Object, shots: Iterable[str | Mapping[str, Any]]) -> None:
    """Keyframe the camera and the figure for a list of shots, written as in a recipe's `film.shots`.

    An empty list removes the film.
    """
    _Film(_Figure(figure), bpy.context.scene).write_keys(list(shots))


def render(path: File) -> None:
    """Render the current frame to a .png, .jpg or .exr file, with the scene's own render settings."""
    _files.check_output(Path(path), *_files.IMAGE_FORMATS)
    _check_presents_held(_list_rendered_objects(bpy.context.scene))
    _stills.render_still(bpy.context.scene, Path(path))


def start_from_picture(
    recipe: Recipe, path: File, threshold: float = 0.5, invert: bool = False, channel: str = "auto"
) -> Recipe:
    """Return a copy of the recipe that starts from an image file, as `api.start_from_pixels` does from an array."""
    return _recipe_sources.start_from_pixels(
        recipe, _picture_files.read_picture(Path(path)), threshold, invert, channel
    )


def start_from_text(
    recipe: Recipe, text: str, font: File | None = None, threshold: float = 0.5, invert: bool = False
) -> Recipe:
    """Return a copy of the recipe whose starting cells spell a text of one or more lines.

    `font` is the path of a font file. The recipe's `start.scale`, `start.x` and `start.y` place the text.
    """
    recipe = _text.start_from_text(recipe, text, fspath(font or ""), threshold, invert)
    _lettering.warn_if_illegible(recipe)
    return recipe


def start_from_mesh(recipe: Recipe, mesh: bpy.types.Object, invert: bool = False) -> Recipe:
    """Return a copy of a volume's recipe whose cells start alive inside a closed mesh, or outside it with `invert`."""
    return _recipe_sources.start_from_triangles(recipe, _objects.read_closed_surface(mesh), invert)


def surface_from(recipe: Recipe, object: bpy.types.Object, cells: int | None = None) -> Recipe:
    """Return a copy of the recipe that plays on a mesh, text, curve or metaball, with its modifiers and instances.

    The faces are used as they are, unless `cells` asks for a remesh to about so many quads. They are in the object's
    own space, so a figure stands where the object does once it has the same `matrix_world`.
    """
    faces = _objects.read_objects([object])
    return _tasks.run_task(_surface_sources.make_surface_recipe(recipe, faces, object, cells))


def start_from_vertex_group(recipe: Recipe, object: bpy.types.Object, group: str) -> Recipe:
    """Return a copy of a surface's recipe that starts from random cells where its object's vertex group has weight."""
    return _surface_sources.start_from_weights(recipe, *_surface_sources.read_vertex_group(object, group))


def color_from_picture(recipe: Recipe, path: File) -> Recipe:
    """Return a copy of the recipe coloured from an image file, as `api.color_from_pixels` does from an array."""
    return recipe.updated(_pictures.make_family_settings(_picture_files.read_picture(Path(path))))


def _resolve_generation(figure: _Figure, generation: int | None) -> int:
    if generation is None:
        figure.check_present_held()
        return figure.generation
    generation = _value_types.validate_whole_number("The generation", generation)
    _history.check_held(generation, figure.generations)
    return generation


def _replace_history(figure: _Figure, task: _tasks.Task[_FigureData]) -> None:
    data = _tasks.run_task(task)
    figure.replace_history(data)
    if data.warning:
        _errors.warn_user(data.warning)
