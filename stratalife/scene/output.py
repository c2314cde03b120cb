"""Whole scenes in and out of files, and pictures of them."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy

from ..errors import StratalifeError
from ..files import replacing
from . import compat
from .computing import Computed
from .figure import Figure
from .staging import fit_camera, stage

_ENGINES = {"cycles": "CYCLES", "eevee": compat.EEVEE}
_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".exr": "OPEN_EXR"}


def empty_scene() -> Any:
    # read_factory_settings would unregister the extension in the middle of its own command.
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    return bpy.context.scene


def build_scene(computed: Computed) -> Any:
    """Fill the current scene with one staged figure, at its last generation."""
    scene: Any = bpy.context.scene
    scene.frame_end = scene.frame_start
    figure = Figure.create(computed)
    figure.object.select_set(True)
    scene.view_layers[0].objects.active = figure.object
    set_quality(scene, computed.recipe.render.resolution)
    stage(scene, [figure])
    set_quality(scene, **vars(computed.recipe.render))
    scene.frame_set(scene.frame_end)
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


def set_quality(
    scene: Any, resolution: tuple[int, ...] | None = None, samples: int | None = None, engine: str | None = None
) -> None:
    """Takes the fields of a recipe's render section. Those not given stay as they are."""
    if resolution:
        scene.render.resolution_x, scene.render.resolution_y = resolution
        scene.render.resolution_percentage = 100
        fit_camera(scene)
    if samples:
        scene.cycles.samples = scene.eevee.taa_render_samples = samples
    if engine:
        scene.render.engine = _ENGINES[engine]


def open_scene(path: Path) -> Any:
    try:
        bpy.ops.wm.open_mainfile(filepath=str(path.resolve()), use_scripts=False)
    except RuntimeError as error:
        raise StratalifeError(f"Cannot open {path}: {reported(error)}") from None
    scene: Any = bpy.context.scene
    if scene.camera is None:
        raise StratalifeError(f"{path} has no camera. Open it and press Stage Scene.")
    return scene


def save_scene(path: Path) -> None:
    with replacing(path) as partial:
        bpy.ops.wm.save_as_mainfile(filepath=str(partial), compress=True, copy=True, relative_remap=False)


def render_still(scene: Any, path: Path, report: Callable[[float], None] = lambda share: None) -> None:
    """Render the current frame. `report` hears what share of the samples is done."""

    def on_status(status: str, *_: Any) -> None:
        if found := re.search(r"(?:Sample|Rendering) (\d+) ?/ ?(\d+)", status):
            report(int(found[1]) / int(found[2]))

    compat.set_still_format(scene.render.image_settings, _FORMATS[path.suffix.lower()])
    scene.render.use_file_extension = False
    listeners: list[Any] = bpy.app.handlers.render_stats
    listeners.append(on_status)
    try:
        with replacing(path) as partial:
            scene.render.filepath = str(partial)
            bpy.ops.render.render(write_still=True)
    except RuntimeError as error:
        raise StratalifeError(f"Cannot render {path}: {reported(error)}") from None
    finally:
        listeners.remove(on_status)


def reported(error: RuntimeError) -> str:
    """What a failed operator said."""
    return str(error).removeprefix("Error: ").strip()
