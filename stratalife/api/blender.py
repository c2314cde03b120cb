"""The part of the API that needs Blender. Its functions take and return a figure as its Blender object."""

from collections.abc import Iterable, Mapping, Sequence
from os import fspath
from pathlib import Path
from typing import Any

import bpy

from ..engine import history as _history
from ..engine.lineage import TraceMode
from ..errors import StratalifeError
from ..errors import warn_user as _warn_user
from ..files import IMAGE_FORMATS as _IMAGE_FORMATS
from ..files import check_output as _check_output
from ..recipe import changes as _changes
from ..recipe.presets import catalog as _catalog
from ..recipe.schema import recipe as _schema
from ..recipe.schema import run_settings as _run_settings
from ..recipe.schema import value_types as _value_types
from ..recipe.schema.recipe import Recipe
from ..recipe.starts import lettering as _lettering
from ..recipe.starts import pictures as _pictures
from ..recipe.starts import sources as _recipe_sources
from ..scene.editing import artwork as _artwork
from ..scene.editing import change as _change
from ..scene.editing import highlights as _highlights
from ..scene.editing import history as _stored_history
from ..scene.editing import influences as _influences
from ..scene.editing import on_objects as _on_objects
from ..scene.editing import overgrowing as _overgrowing
from ..scene.editing import playhead as _playhead
from ..scene.editing import presets as _presets
from ..scene.editing import props as _props
from ..scene.editing import runs as _runs
from ..scene.editing import scene_recipe as _scene_recipe
from ..scene.editing import updates as _updates
from ..scene.editing.data import FigureData as _FigureData
from ..scene.export import mask_images as _mask_images
from ..scene.figure import figure as _figures
from ..scene.figure.figure import Figure as _Figure
from ..scene.figure.rendered import list_rendered_objects as _list_rendered_objects
from ..scene.masks import parts as _mask_parts
from ..scene.migrations import migrate_file as _migrate_file
from ..scene.nodes.groups import markers as _markers
from ..scene.output import stills as _stills
from ..scene.sources import objects as _objects
from ..scene.sources import pictures as _picture_files
from ..scene.sources import surfaces as _surface_sources
from ..scene.sources import text as _text
from ..scene.stage import setup as _stage_setup
from ..tasks import Task as _Task
from ..tasks import run_task as _run_task
from . import Cell, File, Life

__all__ = [
    "add_influence",
    "add_mask",
    "adjust",
    "bake",
    "cells_group",
    "color_from_picture",
    "commit",
    "create_figure",
    "draw",
    "extend",
    "highlight",
    "key_film",
    "life_of",
    "overgrow",
    "remove_mask",
    "render",
    "reveal_material",
    "show",
    "stage",
    "start_from_mesh",
    "start_from_picture",
    "start_from_text",
    "start_from_vertex_group",
    "surface_from",
    "update_influences",
]

_COMMITTED_KEYS = [f"run.{name}" for name in _run_settings.STEP_SETTING_TYPES]


def create_figure(recipe: Recipe, on: bpy.types.Object | None = None) -> bpy.types.Object:
    """Run a recipe, add its figure to the current collection, and return its object.

    With `on`, the living cells lie on that object, which stays as it is, and move and bend with it. The scene moves to
    the last generation, unless the user has set the frame range or the playhead.
    """
    _migrate_file()
    if on is None:
        figure = _change.create_figure(recipe)
        _props.add_props(figure)
    else:
        data = _run_task(_on_objects.compute_on_object(recipe, on))
        figure = _on_objects.create_on_object(data, on)
        recipe = figure.recipe.updated({"playback.still": recipe.playback.still})
    _playhead.show_still(figure, recipe)
    _presets.remember_preset(figure, "Untitled", recipe)
    figure_object: bpy.types.Object = figure.object
    return figure_object


def overgrow(
    object: bpy.types.Object,
    at: Sequence[Sequence[float]] = (),
    preset: str | Recipe = _overgrowing.DEFAULT_PRESET,
    settings: Mapping[str, Any] | None = None,
    cells: int | None = None,
) -> bpy.types.Object:
    """Spread over an object from the places nearest to some points of the world, and return the figure.

    With no points it starts low on the front. `settings` change the preset, by key: `{"playback.end_frame": 200}`.
    """
    _migrate_file()
    recipe = (preset if isinstance(preset, Recipe) else _catalog.load_recipe(preset)).updated(settings or {})
    figure = _on_objects.create_on_object(_run_task(_overgrowing.compute_overgrowth(recipe, object, at, cells)), object)
    _playhead.show_still(figure, recipe)
    _presets.remember_preset(figure, preset if isinstance(preset, str) else "Untitled", figure.recipe)
    figure_object: bpy.types.Object = figure.object
    return figure_object


def add_influence(
    figure: bpy.types.Object,
    object: bpy.types.Object | bpy.types.Collection | bpy.types.Image,
    effect: str,
    distance: float | None = None,
    density: float | None = None,
    color: str | None = None,
    vertex_group: str | None = None,
) -> None:
    """Let an object "seed", "kill", "block" or "slow" the cells that it touches as it moves, and run again.

    A seed has a `density` and a family `color`. With a `vertex_group`, the object's weights count and not its place.
    """
    wrapper = _open(figure)
    options = {"distance": distance, "density": density, "color": color, "vertex_group": vertex_group}
    _influences.apply_influences(wrapper, _run_task(_influences.compute_added(wrapper, [object], effect, **options)))


def update_influences(figure: bpy.types.Object) -> None:
    """Bake again the influences that have moved. `render` does so by itself."""
    _influences.update_influences([_open(figure).object])


def add_mask(figure: bpy.types.Object, object: bpy.types.Object | None = None) -> bpy.types.NodeTree:
    """Give an object the attributes of a figure's Life, and return the shader group Stratalife Mask for its materials.

    By default the object is the one that the figure lies on. A plane is projected along its own Z axis.
    """
    wrapper = _open(figure)
    _on_objects.add_mask(wrapper, object)
    group = _mask_parts.find_group(wrapper, _mask_parts.SHADER_ROLE)
    assert group
    return group


def reveal_material(figure: bpy.types.Object, where: str = "alive", object: bpy.types.Object | None = None) -> None:
    """Show a second material on an object where cells are "alive", have left a "trail", or have ever "reached".

    It adds the mask if need be. `adjust` changes the material and its edge, with the `mask` settings.
    """
    _on_objects.reveal_material(_open(figure), where, object)


def remove_mask(figure: bpy.types.Object) -> None:
    """Take a figure's mask off every object, which leaves those as they were."""
    _on_objects.remove_all_masks(_open(figure))


def cells_group() -> bpy.types.NodeTree:
    """Return the Geometry Nodes group Stratalife Cells, which gives a figure's living cells as points."""
    return _markers.ensure_cells_group()


def bake(figure: bpy.types.Object, path: File, frames: Iterable[int] | None = None, size: int | None = None) -> None:
    """Write a figure's mask as numbered .png or .exr images, by default of the scene's frames, and its arrival map.

    `size` is the pixels across an object's UV map, or across each cell of a plane.
    """
    scene = bpy.context.scene
    chosen = range(scene.frame_start, scene.frame_end + 1) if frames is None else list(frames)
    _run_task(_mask_images.bake_images(_open(figure), scene, Path(path), chosen, size))


def life_of(figure: bpy.types.Object) -> Life:
    """Return a figure's history, with a recipe that reproduces the figure in its current state."""
    view = _open(figure)
    _complete_lineage([view])
    span = view.read_span()
    return Life(_scene_recipe.read_scene_recipe(view, bpy.context.scene), span.history, span.traits)


def adjust(figure: bpy.types.Object, settings: Mapping[str, Any]) -> None:
    """Change settings that need no new run, by key: `{"look.name": "ink"}`."""
    for key in settings:
        if _schema.get_setting(key).section in _run_settings.CELL_SECTIONS or key in (
            "highlight.cells",
            "playback.still",
            "mask.on",
        ):
            raise StratalifeError(
                f"{key} cannot be adjusted. Use create_figure with another recipe, highlight, show or add_mask."
            )
    _change.change_figure(_open(figure), settings)


def show(figure: bpy.types.Object, generation: float) -> None:
    """Move the scene to the frame that shows a generation."""
    _playhead.show_generation(_open(figure), generation)


def highlight(
    figure: bpy.types.Object, cells: Iterable[Cell], generation: int | None = None, mode: TraceMode = "ancestors"
) -> None:
    """Highlight the lineage of cells that are alive in a generation, which defaults to the one being shown.

    `mode` is as in `Life.trace`. An empty list of cells clears the highlight.
    """
    _highlights.highlight_cells(_open(figure), cells, generation, mode=mode)


def draw(figure: bpy.types.Object, cells: Iterable[Cell], generation: int | None = None, erase: bool = False) -> None:
    """Bring cells to life, or erase them, in a generation, by default the one being shown. The future is run again."""
    wrapper = _open(figure)
    generation = _resolve_generation(wrapper, generation)
    recipe = _changes.add_drawing(wrapper.stored_recipe, generation, wrapper.world.find_cells(list(cells)), erase)
    _replace_history(wrapper, _runs.compute_change(wrapper, recipe, generation))


def commit(figure: bpy.types.Object, settings: Mapping[str, Any], generation: int | None = None) -> None:
    """Change the rule or the additions from a generation on, by default the one being shown.

    `settings` are by key, such as `{"run.rule": "B36/S23"}`.
    """
    for key in settings:
        if key not in _COMMITTED_KEYS:
            raise StratalifeError(f"{key} cannot be changed in mid-run. These can: {', '.join(_COMMITTED_KEYS)}.")
    wrapper = _open(figure)
    generation = _resolve_generation(wrapper, generation)
    recipe = _changes.add_settings_change(wrapper.stored_recipe, generation, dict(settings))
    _replace_history(wrapper, _runs.compute_change(wrapper, recipe, generation + 1))


def extend(figure: bpy.types.Object, generation: int) -> None:
    """Compute the run up to a later generation. Keyframes that Stratalife wrote follow it."""
    wrapper = _open(figure)
    _replace_history(wrapper, _runs.compute_extension(wrapper, _schema.get_setting("run.generations").read(generation)))


def stage(figure: bpy.types.Object, parts: Iterable[str] | None = None) -> None:
    """Set the scene up for a figure. Nothing is deleted.

    `parts` are any of "camera", "background", "glow", "color_management" and "samples". By default they are all those
    for which the scene has no settings of its user's own.
    """
    chosen = None if parts is None else [parts] if isinstance(parts, str) else list(parts)
    _name, recipe = _presets.get_figure_preset(_open(figure))
    _stage_setup.set_up_stage(bpy.context.scene, [_Figure(figure)], recipe.camera, chosen)


def key_film(figure: bpy.types.Object, shots: Iterable[str | Mapping[str, Any]]) -> None:
    """Keyframe the camera and the figure for a list of shots, written as in a recipe's `film.shots`.

    An empty list removes the film.
    """
    listed = list(shots)
    _change.change_figure(_open(figure), {"film.shots": listed}, has_film=bool(listed))


def render(path: File) -> None:
    """Render the current frame to a .png, .jpg or .exr file, with the scene's own render settings."""
    _check_output(Path(path), *_IMAGE_FORMATS)
    _migrate_file()
    objects = _list_rendered_objects(bpy.context.scene)
    _figures.check_presents_held(objects)
    _complete_lineage(_figures.find_figures(objects))
    _updates.follow_objects(bpy.context.scene.objects)
    _influences.update_influences(bpy.context.scene.objects)
    _stills.render_still(bpy.context.scene, Path(path))


def start_from_picture(
    recipe: Recipe, path: File, threshold: float = 0.5, invert: bool = False, channel: str = "auto"
) -> Recipe:
    """Return a copy of the recipe that starts from an image file, as `api.start_from_pixels` does from an array."""
    pixels = _picture_files.read_picture(Path(path))
    recipe = _recipe_sources.start_from_pixels(recipe, pixels, threshold, invert, channel)
    return _artwork.keep_picture(recipe, Path(path).name, pixels)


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
    return _run_task(_surface_sources.make_surface_recipe(recipe, faces, object, cells))


def start_from_vertex_group(recipe: Recipe, object: bpy.types.Object, group: str) -> Recipe:
    """Return a copy of a surface's recipe that starts from random cells where its object's vertex group has weight."""
    return _surface_sources.start_from_weights(recipe, *_surface_sources.read_vertex_group(object, group))


def color_from_picture(recipe: Recipe, path: File) -> Recipe:
    """Return a copy of the recipe coloured from an image file, as `api.color_from_pixels` does from an array."""
    return recipe.updated(_pictures.make_family_settings(_picture_files.read_picture(Path(path))))


def _open(figure: bpy.types.Object) -> _Figure:
    _migrate_file()
    return _Figure(figure)


def _complete_lineage(figures: Iterable[_Figure]) -> None:
    """A script may have set Color By on the modifier itself."""
    for figure in filter(_stored_history.lacks_lineage, figures):
        _change.change_figure(figure)


def _resolve_generation(figure: _Figure, generation: int | None) -> int:
    if generation is None:
        figure.check_present_held()
        return figure.generation
    generation = _value_types.validate_whole_number("The generation", generation)
    _history.check_held(generation, figure.generations)
    return generation


def _replace_history(figure: _Figure, task: _Task[_FigureData]) -> None:
    data = _run_task(task)
    _change.change_figure(figure, data=data)
    if data.warning:
        _warn_user(data.warning)
