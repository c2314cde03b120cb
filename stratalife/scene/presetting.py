"""Between presets and scenes: a figure with its camera and its render settings as one recipe, and back."""

from functools import lru_cache
from typing import Any

from ..recipe.looks import LOOKS
from ..recipe.presets import PLAIN, load_recipe
from ..recipe.saving import preset_text
from ..recipe.schema import Recipe, Setting, settings_in
from ..recipe.toml import read_named
from ..recipe.worlds import sides_of
from .backdrop import is_staged
from .camera import aim_camera, camera_is_as_staged
from .computing import Computed
from .figure import Figure, figures_in
from .film import Film
from .inputs import check_names
from .playback import last_frame, speed_of
from .quality import quality_of, set_quality
from .shots import VIEW_CHANNELS
from .staging import match_look

_PRESET = "stratalife_preset"

_read_named = lru_cache(maxsize=8)(read_named)
_plain = lru_cache(maxsize=3)(load_recipe)


def recipe_in_scene(figure: Figure, scene: Any) -> Recipe:
    """All that reproduces the picture. What a film has keyed is given as it is at rest."""
    film = Film(figure, scene)
    values = {f"camera.{name}": value for name, value in vars(film.view).items()}
    if is_staged(scene):
        values |= {f"render.{name}": value for name, value in quality_of(scene).items()}
    if not film.keyed and figure.present < figure.last - 1e-3:
        values["playback.still"] = round(figure.present, 3)
    return figure.recipe.updated(values | film.rest)


def apply_recipe(figure: Figure, scene: Any, computed: Computed) -> None:
    Film(figure, scene).clear()
    if len(figures_in(scene.objects)) == 1 and scene.frame_end == last_frame(
        scene, figure.last, speed_of(figure.object)
    ):
        # The range was the old run's, and would leave a shorter one standing still.
        scene.frame_end = scene.frame_start
    figure.become(computed)
    present_recipe(figure, scene, computed.recipe)


def present_recipe(figure: Figure, scene: Any, recipe: Recipe) -> None:
    """Give a figure's scene the rest of its recipe. A camera that the user has placed stays where it is."""
    if is_staged(scene):
        # What a preset does not mention stays as the user has it.
        mentioned = [each for each in settings_in(figure.kind, "render") if recipe[each.key] != each.default]
        set_quality(scene, **{each.name: recipe[each.key] for each in mentioned})
    figure.set_speed(recipe.playback.speed)
    figure.show_still(recipe)
    if camera_is_as_staged(scene):
        aim_camera(scene, [figure], recipe.camera)
    match_look(scene, figure)
    Film(figure, scene).key()


def look_of(recipe: Recipe, world: str) -> dict[str, Any]:
    """By key, what a recipe's look gives a figure. Between worlds, that is only the finish and the colours."""
    whole = [each.key for each in settings_in(world, "look")]
    return {key: recipe[key] for key in (whole if recipe.world.kind == world else ["look.name", *LOOKS["glow"].values])}


def adjust(figure: Figure, scene: Any, values: dict[str, Any]) -> None:
    """Change any settings that need no new run, and keep the scene and a film's untouched keys in step."""
    film, before, frame = Film(figure, scene), recipe_in_scene(figure, scene), scene.frame_current
    after = before.updated(values)
    check_names(after)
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
        figure.retrace(figure.stored.updated({"highlight.mode": after.highlight.mode}))
    if "render" in sections:
        set_quality(scene, **{name: value for name, value in vars(after.render).items() if f"render.{name}" in changed})
    if "playback.speed" in changed:
        figure.set_speed(after.playback.speed)
    if "camera" in sections:
        aim_camera(scene, [figure], after.camera)
    match_look(scene, figure)
    if rekey:
        film.key()
        scene.frame_set(min(frame, scene.frame_end))


def differences(figure: Figure, scene: Any, pending: dict[str, Any]) -> dict[Setting, Any]:
    """The settings that are not as the figure's preset has them, counting edits that wait for a new run."""
    now, preset = recipe_in_scene(figure, scene).updated(pending), preset_of(figure)[1]
    same_size = now.world.kind == preset.world.kind and sides_of(now) == sides_of(preset)
    ignored = {"playback.still", *["world.size"] * same_size}
    return {each: now[each.key] for each in now.differences(preset) if each.key not in ignored}


def remember_preset(figure: Figure, name: str, recipe: Recipe) -> None:
    """From now on, differences are from this recipe."""
    figure.object[_PRESET] = preset_text(name, recipe)


def preset_of(figure: Figure) -> tuple[str, Recipe]:
    """The figure's preset, as it was when applied or saved. The figure keeps a copy, so the file may go."""
    if _PRESET in figure.object:
        return _read_named(figure.object[_PRESET])
    return PLAIN[figure.kind], _plain(PLAIN[figure.kind])
