"""A whole scene from a recipe, as the command line makes it."""

from typing import Any

import bpy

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
