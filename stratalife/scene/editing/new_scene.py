"""Building a whole scene from a recipe, as the command line does."""

from typing import cast

import bpy
from bpy.types import Scene, SpaceView3D

from ...engine.worlds.faces import Faces
from ..blender import timeline
from ..stage.render_settings import apply_render_settings
from ..stage.setup import PARTS, set_up_stage
from .change import change_figure, create_figure
from .data import FigureData
from .playhead import show_still
from .presets import remember_preset
from .props import add_props
from .scene_recipe import read_scene_recipe


def build_scene(data: FigureData, name: str = "", filmed: bool = True, model: Faces | None = None) -> Scene:
    """Fill the current scene with one staged figure, and return the scene.

    If `filmed` and the recipe has shots, they are keyed. Otherwise the scene shows the recipe's still. `model` is as
    in `add_props`.
    """
    scene = bpy.context.scene
    timeline.set_end(scene, scene.frame_start)
    recipe = data.recipe
    apply_render_settings(scene, recipe.render.resolution, fps=recipe.render.fps)

    figure = create_figure(data)
    add_props(figure, model)
    figure.object.select_set(True)
    scene.view_layers[0].objects.active = figure.object
    set_up_stage(scene, [figure], recipe.camera, PARTS)
    apply_render_settings(scene, **vars(recipe.render))

    timeline.move_playhead(scene, scene.frame_end)
    if recipe.playback.still >= 0 or figure.playback.is_timed:
        show_still(figure, recipe)
    if filmed and recipe.film.shots:
        change_figure(figure, has_film=True)
    remember_preset(figure, name or "Untitled", read_scene_recipe(figure, scene))

    for screen in bpy.data.screens:
        for area in screen.areas:
            if area.type == "VIEW_3D" and screen.name == "Layout":
                space = cast(SpaceView3D, area.spaces.active)
                use_material_preview(space)
                space.region_3d.view_perspective = "CAMERA"
    return scene


def use_material_preview(space: SpaceView3D) -> None:
    """Switch a 3D view to Material Preview, because Solid shading does not show the look.

    The view gets the scene's own world and glow. The grid is hidden, since it would cut across the figure's core.
    """
    space.shading.type = "MATERIAL"
    space.shading.use_scene_world = True
    space.shading.use_compositor = "ALWAYS"
    overlay = space.overlay
    overlay.show_floor = overlay.show_axis_x = overlay.show_axis_y = overlay.show_cursor = False
