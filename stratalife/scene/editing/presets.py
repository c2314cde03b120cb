"""Applying a preset to a figure and its scene, and comparing them with it."""

from functools import lru_cache
from typing import Any

from bpy.types import Scene

from ...recipe.presets.catalog import load_recipe
from ...recipe.presets.user_presets import format_preset
from ...recipe.schema.looks import LOOKS
from ...recipe.schema.recipe import Recipe, Setting, list_settings
from ...recipe.schema.scene_settings import RenderSettings
from ...recipe.schema.toml import read_named_recipe
from ...recipe.worlds.registry import get_sides
from ..blender.untyped import has_custom_property
from ..figure.figure import Figure
from ..figure.playback import check_fits_timeline
from ..stage.backdrop import is_staged
from ..stage.camera import aim_camera, find_staged_object, is_camera_theirs, is_our_camera
from ..stage.render_settings import offer_render_settings
from ..storage.inputs import find_modifier
from .change import change_figure, list_figure_values
from .data import FigureData
from .filming import take_film_off
from .fonts import check_captions
from .frame_range import fit_frame_range
from .playhead import show_still
from .props import add_props, remove_props
from .scene_recipe import read_scene_recipe
from .updates import follow_frame_rate

_PRESET_PROPERTY = "stratalife_preset"

_read_named_recipe_cached = lru_cache(maxsize=8)(read_named_recipe)
_load_recipe_cached = lru_cache(maxsize=3)(load_recipe)


def apply_recipe(figure: Figure, scene: Scene, data: FigureData) -> None:
    """Replace a figure's whole recipe, with one of any world, and set up the scene to match."""
    has_modifier = find_modifier(figure.object) is not None
    check_captions(data.recipe, figure.recipe if has_modifier else None)
    check_fits_timeline(scene, data.history.generations, data.recipe.playback.speed)
    if has_modifier:
        take_film_off(figure, scene)
        remove_props(figure)
    change_figure(figure, list_figure_values(data.recipe), data, replaces_keys=True)
    add_props(figure)
    apply_scene_settings(figure, scene, data.recipe)


def apply_scene_settings(figure: Figure, scene: Scene, recipe: Recipe) -> None:
    """Apply a recipe's render, playback, camera and film settings. What the user has set stays."""
    if is_staged(scene):
        # What a preset does not mention stays as the user has it.
        mentioned = [
            setting for setting in list_settings(figure.kind, "render") if recipe[setting.key] != setting.default
        ]
        offer_render_settings(scene, {setting.name: recipe[setting.key] for setting in mentioned})
    follow_frame_rate(scene)
    fit_frame_range(scene)
    show_still(figure, recipe)
    if _uses_stage_camera(scene) and not is_camera_theirs(scene):
        aim_camera(scene, [figure], recipe.camera)
    change_figure(figure, has_film=bool(recipe.film.shots))


def get_look_values(recipe: Recipe, world: str) -> dict[str, Any]:
    """Return, by key, the look settings that a recipe gives to a figure in `world`.

    A recipe for another kind of world gives only the finish and the colours.
    """
    if recipe.world.kind == world:
        keys = [setting.key for setting in list_settings(world, "look")]
    else:
        keys = ["look.name", *LOOKS["glow"].values]
    return {key: recipe[key] for key in keys}


def find_preset_differences(figure: Figure, scene: Scene, pending: dict[str, Any]) -> dict[Setting, Any]:
    """Return the settings that differ from the figure's preset. `pending` has edits that wait for a new run."""
    current = read_scene_recipe(figure, scene).updated(pending)
    preset = get_figure_preset(figure)[1]
    same_size = current.world.kind == preset.world.kind and get_sides(current) == get_sides(preset)
    ignored = {"playback.still", "world.size"} if same_size else {"playback.still"}
    if "run.keep" not in pending and figure.stored_recipe.run.keep == preset.run.keep:
        # What Run has let go is no edit.
        ignored.add("run.keep")
    # The user's own camera is no change to the preset, nor are render settings where the preset has none.
    ignored_sections = {"camera": not _uses_stage_camera(scene), "render": preset.render == RenderSettings()}
    return {
        setting: current[setting.key]
        for setting in current.differences(preset)
        if setting.key not in ignored and not ignored_sections.get(setting.section)
    }


def remember_preset(figure: Figure, name: str, recipe: Recipe) -> None:
    """Store a recipe on the figure as its preset, which `find_preset_differences` compares against."""
    figure.object[_PRESET_PROPERTY] = format_preset(name, recipe)


def get_figure_preset(figure: Figure) -> tuple[str, Recipe]:
    """Return the name and the recipe of the figure's preset, as it was when applied or saved.

    The figure keeps its own copy, so the preset's file need not exist any more.
    """
    if has_custom_property(figure.object, _PRESET_PROPERTY):
        return _read_named_recipe_cached(figure.object[_PRESET_PROPERTY])
    name = figure.world_type.default_preset
    return name, _load_recipe_cached(name)


def _uses_stage_camera(scene: Scene) -> bool:
    """Return whether the scene looks through the stage's camera, or through a film's that starts from it."""
    return scene.camera is not None and is_our_camera(scene.camera) and find_staged_object(scene, "CAMERA") is not None
