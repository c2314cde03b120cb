"""Camera, background, colour management and glow: all that F12 needs. Nothing of the user's is deleted."""

import math
from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np

from ..engine.arrays import Floats
from . import compat
from .colors import linear
from .figure import Figure
from .nodes.sockets import Socket, building, feed, node
from .shapes import shape_of

_MARK = "stratalife_stage"
_BACKGROUND = "04060e"
_LENS, _SENSOR = 70.0, 27.0
_FILL = 0.92


def stage(scene: Any, figures: Sequence[Figure]) -> None:
    """Set the scene up to show these figures. Doing it again reuses what it made."""
    aim_camera(scene, figures)
    _set_world(scene)
    _set_glow(scene)
    _set_engines(scene)
    view = scene.view_settings
    # AgX and Filmic turn the glowing colours grey.
    view.view_transform, view.look, view.exposure, view.gamma = "Standard", "None", 0, 1


def aim_camera(scene: Any, figures: Sequence[Figure]) -> None:
    camera: Any = next((each for each in scene.objects if _MARK in each and each.type == "CAMERA"), None)
    if camera is None:
        camera = bpy.data.objects.new("Stratalife Camera", bpy.data.cameras.new("Stratalife Camera"))
        scene.collection.objects.link(camera)
    bpy.context.evaluated_depsgraph_get()
    shapes = [shape_of(figure) for figure in figures]
    azimuth, elevation = map(math.radians, shapes[0].best_view)
    camera.rotation_mode, camera.rotation_euler = "XYZ", (math.pi / 2 - elevation, 0, azimuth)
    outline = np.concatenate([shape.outline() for shape in shapes])
    camera.location = _viewpoint(outline, np.array(camera.rotation_euler.to_matrix()), _aspect(scene))
    camera[_MARK] = _pose(camera)
    radius = float(np.ptp(outline, axis=0).max())
    lens = camera.data
    lens.lens, lens.clip_start, lens.clip_end = _LENS, radius / 50, max(radius * 100, 1000)
    lens.sensor_width = lens.sensor_height = _SENSOR
    scene.camera = camera
    fit_camera(scene)


def _viewpoint(outline: Floats, axes: Floats, aspect: float) -> list[float]:
    """The nearest place from which a camera with these axes has all the points in its picture."""
    right, up, back = (outline @ axes).T
    slopes = _FILL * _SENSOR / 2 / _LENS * np.array([max(aspect, 1), max(1 / aspect, 1)])
    # Along each axis, the two sides of the view close in until they touch a point. They meet at the camera.
    high, low = (
        np.array([(sign * along + slope * back).max() for along, slope in zip((right, up), slopes, strict=True)])
        for sign in (1, -1)
    )
    place: list[float] = (axes @ [*(high - low) / 2, ((high + low) / 2 / slopes).max()]).tolist()
    return place


def _aspect(scene: Any) -> float:
    render = scene.render
    return float(render.resolution_x * render.pixel_aspect_x / (render.resolution_y * render.pixel_aspect_y))


def _pose(camera: Any) -> str:
    return " ".join(f"{part:.3f}" for part in (*camera.location, *camera.rotation_euler))


def fit_camera(scene: Any) -> None:
    """Make the staged camera's angle of view that of the picture's shorter side."""
    if scene.camera is not None and _MARK in scene.camera and scene.camera.type == "CAMERA":
        scene.camera.data.sensor_fit = "VERTICAL" if _aspect(scene) >= 1 else "HORIZONTAL"


def camera_is_as_staged(scene: Any) -> bool:
    """Whether it can be staged again without undoing any work of the user's."""
    camera = scene.camera
    return camera is not None and camera.animation_data is None and camera.get(_MARK) == _pose(camera)


def is_staged(scene: Any) -> bool:
    return scene.world is not None and _MARK in scene.world


def _set_world(scene: Any) -> None:
    if is_staged(scene):
        return
    if scene.world is not None:
        # Blender does not save what nothing uses.
        scene.world.use_fake_user = True
    scene.world = world = bpy.data.worlds.new("Stratalife Night")
    world[_MARK], world.color = True, linear(_BACKGROUND)
    compat.with_nodes(world).nodes.clear()
    with building(world.node_tree):
        background = node("ShaderNodeBackground", linear(_BACKGROUND), location=(-220, 0))
        node("ShaderNodeOutputWorld", background)


def _set_glow(scene: Any) -> None:
    """Put a bloom last in the compositor, after whatever the user has there."""
    tree, final = compat.compositor(scene)
    scene.render.use_compositing = True
    if any(each.name == _MARK for each in tree.nodes):
        return
    x, y = final.node.location
    with building(tree):
        picture = (
            Socket(final.links[0].from_socket)
            if final.is_linked
            else node("CompositorNodeRLayers", location=(x - 400, y))
        )
        glow = compat.bloom(picture)
        feed(final, glow)
    glow.output.node.name, glow.output.node.label, glow.output.node.location = _MARK, "Stratalife Glow", (x, y)
    final.node.location = (x + 240, y)


def _set_engines(scene: Any) -> None:
    if scene.render.engine == "BLENDER_WORKBENCH":
        scene.render.engine = compat.EEVEE
    scene.render.filter_size, scene.eevee.taa_render_samples = 1.3, 32
    if hasattr(scene, "cycles"):
        cycles = scene.cycles
        cycles.filter_width = 1.3
        # A ray crosses many see-through layers, and ending it early by chance makes them grainy.
        cycles.transparent_max_bounces = max(cycles.transparent_max_bounces, 64)
        cycles.min_transparent_bounces = max(cycles.min_transparent_bounces, 8)
        # Everything glows, so there is no noise to remove, and samples only smooth the edges.
        cycles.samples, cycles.preview_samples, cycles.use_denoising = 32, 16, False
        cycles.use_adaptive_sampling = False
