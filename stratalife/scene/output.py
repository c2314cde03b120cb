"""Whole scenes in and out of files, and pictures of them."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy

from ..errors import StratalifeError
from ..files import PICTURES, replacing
from . import worker
from .computing import Computed
from .figure import Figure
from .film import Film
from .presetting import recipe_in_scene, remember_preset
from .quality import set_quality
from .staging import stage


def empty_scene() -> Any:
    # read_factory_settings would unregister the extension in the middle of its own command.
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    return bpy.context.scene


def build_scene(computed: Computed, name: str = "", filmed: bool = True) -> Any:
    """Fill the current scene with one staged figure: as its still shows it, or with its shots keyed if it has any."""
    scene: Any = bpy.context.scene
    scene.frame_end = scene.frame_start
    recipe = computed.recipe
    set_quality(scene, recipe.render.resolution, fps=recipe.render.fps)
    figure = Figure.create(computed)
    figure.object.select_set(True)
    scene.view_layers[0].objects.active = figure.object
    stage(scene, [figure], recipe.camera)
    set_quality(scene, **vars(recipe.render))
    scene.frame_set(scene.frame_end)
    if recipe.playback.still >= 0:
        figure.show(recipe.playback.still)
    if filmed and recipe.film.shots:
        Film(figure, scene).key()
    remember_preset(figure, name or "Untitled", recipe_in_scene(figure, scene))
    for screen in bpy.data.screens:
        for area in screen.areas:
            if area.type == "VIEW_3D" and screen.name == "Layout":
                space: Any = area.spaces.active
                show_look(space)
                space.region_3d.view_perspective = "CAMERA"
    return scene


def show_look(space: Any) -> None:
    """Material Preview with the scene's own world and glow, and no grid across the core. Solid hides the look."""
    space.shading.type = "MATERIAL"
    space.shading.use_scene_world = True
    space.shading.use_compositor = "ALWAYS"
    overlay = space.overlay
    overlay.show_floor = overlay.show_axis_x = overlay.show_axis_y = overlay.show_cursor = False


def open_scene(path: Path) -> Any:
    try:
        bpy.ops.wm.open_mainfile(filepath=str(path.resolve()), use_scripts=False)
    except RuntimeError as error:
        raise StratalifeError(f"Cannot open {path}: {reported(error)}") from None
    return bpy.context.scene


def save_scene(path: Path) -> None:
    with replacing(path) as partial:
        bpy.ops.wm.save_as_mainfile(filepath=str(partial), compress=True, copy=True, relative_remap=False)


def save_copy(path: Path) -> None:
    """For another Blender to render. Relative paths still lead to their files."""
    try:
        bpy.ops.wm.save_as_mainfile(filepath=str(path), copy=True, relative_remap=True, compress=True)
    except RuntimeError as error:
        raise StratalifeError(f"Cannot write {path}: {reported(error)}") from None


def render_still(scene: Any, path: Path, report: Callable[[float], None] = lambda share: None) -> None:
    """Render the current frame. `report` hears what share of the samples is done."""

    def on_status(status: str, *_: Any) -> None:
        if found := re.search(r"(?:Sample|Rendering) (\d+) ?/ ?(\d+)", status):
            report(int(found[1]) / int(found[2]))

    settings, file_format = scene.render.image_settings, PICTURES[path.suffix.lower()]
    worker.set_format(settings, file_format)
    settings.color_mode = "RGBA" if scene.render.film_transparent and file_format != "JPEG" else "RGB"
    listeners: list[Any] = bpy.app.handlers.render_stats
    listeners.append(on_status)
    try:
        with replacing(path) as partial:
            worker.render(scene, partial)
    except RuntimeError as error:
        raise StratalifeError(f"Cannot render {path}: {reported(error)}") from None
    finally:
        listeners.remove(on_status)


def reported(error: Exception) -> str:
    """What a failed operator said."""
    return str(error).removeprefix("Error: ").strip()
