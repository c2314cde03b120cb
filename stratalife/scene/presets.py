"""Between presets and scenes: a figure with its camera and its render settings as one recipe, and back."""

from functools import lru_cache
from typing import Any

from ..recipe.presets.catalog import load_recipe
from ..recipe.presets.user_presets import format_preset
from ..recipe.schema.looks import LOOKS
from ..recipe.schema.recipe import Recipe, Setting, list_settings
from ..recipe.schema.toml import read_named_recipe
from ..recipe.worlds.registry import get_sides
from .figure.data import FigureData
from .figure.figure import Figure, find_figures
from .figure.inputs import check_data_names
from .figure.playback import compute_last_frame, get_speed
from .film.film import Film
from .film.poses import VIEW_CHANNELS
from .stage.backdrop import is_staged
from .stage.camera import aim_camera, is_camera_unmoved
from .stage.render_settings import apply_render_settings, read_render_settings
from .stage.setup import match_stage_to_look

_PRESET = "stratalife_preset"

_read_named = lru_cache(maxsize=8)(read_named_recipe)
_plain = lru_cache(maxsize=3)(load_recipe)


def read_scene_recipe(figure: Figure, scene: Any) -> Recipe:
    """All that reproduces the picture. What a film has keyed is given as it is at rest."""
    film = Film(figure, scene)
    values = {f"camera.{name}": value for name, value in vars(film.view).items()}
    if is_staged(scene):
        values |= {f"render.{name}": value for name, value in read_render_settings(scene).items()}
    if not film.keyed and figure.present < figure.last - 1e-3:
        values["playback.still"] = round(figure.present, 3)
    return figure.recipe.updated(values | film.rest)


def apply_recipe(figure: Figure, scene: Any, data: FigureData) -> None:
    Film(figure, scene).clear()
    if len(find_figures(scene.objects)) == 1 and scene.frame_end == compute_last_frame(
        scene, figure.last, get_speed(figure.object)
    ):
        # The range was the old run's, and would leave a shorter one standing still.
        scene.frame_end = scene.frame_start
    figure.replace_recipe(data)
    apply_scene_settings(figure, scene, data.recipe)


def apply_scene_settings(figure: Figure, scene: Any, recipe: Recipe) -> None:
    """Give a figure's scene the rest of its recipe. A camera that the user has placed stays where it is."""
    if is_staged(scene):
        # What a preset does not mention stays as the user has it.
        mentioned = [each for each in list_settings(figure.kind, "render") if recipe[each.key] != each.default]
        apply_render_settings(scene, **{each.name: recipe[each.key] for each in mentioned})
    figure.set_speed(recipe.playback.speed)
    figure.show_still(recipe)
    if is_camera_unmoved(scene):
        aim_camera(scene, [figure], recipe.camera)
    match_stage_to_look(scene, figure)
    Film(figure, scene).write_keys()


def get_look_values(recipe: Recipe, world: str) -> dict[str, Any]:
    """By key, what a recipe's look gives a figure. Between worlds, that is only the finish and the colours."""
    whole = [each.key for each in list_settings(world, "look")]
    return {key: recipe[key] for key in (whole if recipe.world.kind == world else ["look.name", *LOOKS["glow"].values])}


def adjust_settings(figure: Figure, scene: Any, values: dict[str, Any]) -> None:
    """Change any settings that need no new run, and keep the scene and a film's untouched keys in step."""
    film, before, frame = Film(figure, scene), read_scene_recipe(figure, scene), scene.frame_current
    after = before.updated(values)
    check_data_names(after)
    changed = {each.key: after[each.key] for each in after.differences(before)}
    sections = {key.partition(".")[0] for key in changed}
    filmed = bool(sections & {"film", "camera"} or changed.keys() & {*VIEW_CHANNELS, "render.fps", "playback.speed"})
    rekey = film.keyed and filmed and not film.edited
    if rekey:
        film.clear()
    figure.adjust({key: after[key] for key in [*values, *changed]})
    if "family" in sections:
        figure.recolor({key: value for key, value in changed.items() if key.startswith("family.")})
    if "highlight.mode" in changed:
        figure.replace_highlight(figure.stored_recipe.updated({"highlight.mode": after.highlight.mode}))
    if "render" in sections:
        apply_render_settings(
            scene, **{name: value for name, value in vars(after.render).items() if f"render.{name}" in changed}
        )
    if "playback.speed" in changed:
        figure.set_speed(after.playback.speed)
    if "camera" in sections:
        aim_camera(scene, [figure], after.camera)
    match_stage_to_look(scene, figure)
    if rekey:
        film.write_keys()
        scene.frame_set(min(frame, scene.frame_end))


def find_preset_differences(figure: Figure, scene: Any, pending: dict[str, Any]) -> dict[Setting, Any]:
    """The settings that are not as the figure's preset has them, counting edits that wait for a new run."""
    now, preset = read_scene_recipe(figure, scene).updated(pending), get_figure_preset(figure)[1]
    same_size = now.world.kind == preset.world.kind and get_sides(now) == get_sides(preset)
    ignored = {"playback.still", *["world.size"] * same_size}
    return {each: now[each.key] for each in now.differences(preset) if each.key not in ignored}


def remember_preset(figure: Figure, name: str, recipe: Recipe) -> None:
    """From now on, differences are from this recipe."""
    figure.object[_PRESET] = format_preset(name, recipe)


def get_figure_preset(figure: Figure) -> tuple[str, Recipe]:
    """The figure's preset, as it was when applied or saved. The figure keeps a copy, so the file may go."""
    if _PRESET in figure.object:
        return _read_named(figure.object[_PRESET])
    name = figure.world_type.default_preset
    return name, _plain(name)
