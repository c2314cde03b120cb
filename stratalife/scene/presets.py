"""Reading a figure, its camera and its render settings as one recipe, and applying a recipe to them."""

from functools import lru_cache
from typing import Any

from bpy.types import Scene

from ..recipe.presets.catalog import load_recipe
from ..recipe.presets.user_presets import format_preset
from ..recipe.schema.looks import LOOKS
from ..recipe.schema.recipe import Recipe, Setting, list_settings
from ..recipe.schema.scene_settings import TIMING_NAMES, RenderSettings
from ..recipe.schema.toml import read_named_recipe
from ..recipe.timing import is_steady
from ..recipe.worlds.registry import get_sides
from . import timeline
from .figure.data import FigureData
from .figure.figure import Figure, find_figures
from .figure.fonts import check_captions
from .figure.inputs import check_data_names
from .figure.modifier import find_modifier
from .figure.playback import compute_last_frame, get_timing
from .film.film import Film
from .film.poses import VIEW_CHANNELS
from .stage.backdrop import is_staged
from .stage.camera import aim_camera, find_staged_object, is_camera_theirs, is_our_camera
from .stage.render_settings import apply_render_settings, offer_render_settings, read_render_settings
from .stage.setup import match_stage_to_look
from .untyped import has_custom_property

_PRESET_PROPERTY = "stratalife_preset"
_TIMING_KEYS = {f"playback.{name}" for name in TIMING_NAMES}
_FILM_KEYS = {*VIEW_CHANNELS, "view.flat", "view.caption_text", "render.fps", "render.resolution"}
"""The other settings that a film's keys depend on."""

_read_named_recipe_cached = lru_cache(maxsize=8)(read_named_recipe)
_load_recipe_cached = lru_cache(maxsize=3)(load_recipe)


def read_scene_recipe(figure: Figure, scene: Scene) -> Recipe:
    """Return the recipe that reproduces the picture. Settings that a film animates have their rest values."""
    film = Film(figure, scene)
    values = {f"camera.{name}": value for name, value in vars(film.view).items()}
    if is_staged(scene):
        values |= {f"render.{name}": value for name, value in read_render_settings(scene).items()}
    if not film.is_keyed and figure.present < figure.last_generation - 1e-3:
        values["playback.still"] = round(figure.present, 3)
    return figure.recipe.updated(values | film.rest)


def apply_recipe(figure: Figure, scene: Scene, data: FigureData) -> None:
    """Replace a figure's whole recipe, and set up the scene to match."""
    check_captions(data.recipe, figure.recipe if find_modifier(figure.object) else None)
    film = Film(figure, scene)
    if data.recipe.film.shots:
        film.clear_figure()
    else:
        film.clear()
    is_only_figure = len(find_figures(scene.objects)) == 1
    timing = get_timing(figure.object)
    fits_old_run = not is_steady(timing) or scene.frame_end == compute_last_frame(
        scene, figure.generations, timing.speed
    )
    if is_only_figure and fits_old_run:
        # A shorter run would stand still for the rest of the frame range.
        timeline.set_end_unless_theirs(scene, scene.frame_start)
    figure.replace_recipe(data)
    apply_scene_settings(figure, scene, data.recipe)


def apply_scene_settings(figure: Figure, scene: Scene, recipe: Recipe) -> None:
    """Apply a recipe's render, playback, camera and film settings. What the user has set stays."""
    if is_staged(scene):
        # What a preset does not mention stays as the user has it.
        mentioned = [
            setting for setting in list_settings(figure.kind, "render") if recipe[setting.key] != setting.default
        ]
        offer_render_settings(scene, {setting.name: recipe[setting.key] for setting in mentioned})
    figure.set_timing(recipe.playback)
    figure.show_still(recipe)
    if _uses_stage_camera(scene) and not is_camera_theirs(scene):
        aim_camera(scene, [figure], recipe.camera)
    match_stage_to_look(scene, figure)
    Film(figure, scene).write_keys()


def get_look_values(recipe: Recipe, world: str) -> dict[str, Any]:
    """Return, by key, the look settings that a recipe gives to a figure in `world`.

    A recipe for another kind of world gives only the finish and the colours.
    """
    if recipe.world.kind == world:
        keys = [setting.key for setting in list_settings(world, "look")]
    else:
        keys = ["look.name", *LOOKS["glow"].values]
    return {key: recipe[key] for key in keys}


def adjust_settings(figure: Figure, scene: Scene, values: dict[str, Any]) -> None:
    """Change settings that need no new run. Update the scene, and a film's keys unless the user has edited them."""
    film = Film(figure, scene)
    before = read_scene_recipe(figure, scene)
    frame = scene.frame_current
    after = before.updated(values)
    check_data_names(after)
    check_captions(after, before)
    changed = {setting.key: after[setting.key] for setting in after.differences(before)}
    sections = {key.partition(".")[0] for key in changed}
    changes_timing = bool(changed.keys() & _TIMING_KEYS)
    affects_film = bool(changes_timing or sections & {"film", "camera"} or changed.keys() & _FILM_KEYS)
    needs_new_keys = film.is_keyed and affects_film and not film.is_edited
    if needs_new_keys:
        film.clear_figure()

    figure.adjust({key: after[key] for key in [*values, *changed]})
    if "family" in sections:
        figure.recolor({key: value for key, value in changed.items() if key.startswith("family.")})
    if "highlight.mode" in changed:
        figure.replace_highlight(figure.stored_recipe.updated({"highlight.mode": after.highlight.mode}))
    if "render" in sections:
        apply_render_settings(
            scene, **{name: value for name, value in vars(after.render).items() if f"render.{name}" in changed}
        )
    if changes_timing or ("render.fps" in changed and not figure.playback.is_edited):
        figure.set_timing(after.playback)
    if "camera" in sections:
        aim_camera(scene, [figure], after.camera)
    match_stage_to_look(scene, figure)

    if needs_new_keys:
        film.write_keys()
        timeline.move_playhead_unless_theirs(scene, min(frame, scene.frame_end))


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
