"""Camera, background, colour management and glow: all that F12 needs. Nothing of the user's is deleted."""

import math
from collections.abc import Sequence
from typing import Any

import bpy
from mathutils import Vector

from . import compat
from .colors import linear
from .figure import Figure
from .nodes.sockets import Socket, building, feed, node

_MARK = "stratalife_stage"
_BACKGROUND = "04060e"
_LENS, _SENSOR = 70.0, 27.0
_DISTANCE = 5.72
"""In radii: the globe then fills 92% of the picture's shorter side."""
_AZIMUTH, _ELEVATION = math.radians(24), math.radians(18)


def stage(scene: Any, figures: Sequence[Figure]) -> None:
    """Set the scene up to show these figures. Doing it again reuses what it made."""
    _set_camera(scene, figures)
    _set_world(scene)
    _set_glow(scene)
    _set_engines(scene)
    view = scene.view_settings
    # AgX and Filmic turn the glowing colours grey.
    view.view_transform, view.look, view.exposure, view.gamma = "Standard", "None", 0, 1


def _set_camera(scene: Any, figures: Sequence[Figure]) -> None:
    camera: Any = next((each for each in scene.objects if _MARK in each and each.type == "CAMERA"), None)
    if camera is None:
        camera = bpy.data.objects.new("Stratalife Camera", bpy.data.cameras.new("Stratalife Camera"))
        camera[_MARK] = True
        scene.collection.objects.link(camera)
    bpy.context.evaluated_depsgraph_get()
    balls = [
        (each.object.matrix_world.translation, max(map(abs, each.object.matrix_world.to_scale()))) for each in figures
    ]
    centre = sum((middle for middle, _ in balls), Vector()) / len(balls)
    radius = max((middle - centre).length + size for middle, size in balls)
    camera.rotation_mode, camera.rotation_euler = "XYZ", (math.pi / 2 - _ELEVATION, 0, _AZIMUTH)
    camera.location = centre + camera.rotation_euler.to_quaternion() @ Vector((0, 0, _DISTANCE * radius))
    lens = camera.data
    lens.lens, lens.clip_start, lens.clip_end = _LENS, radius / 50, max(radius * 100, 1000)
    lens.sensor_width = lens.sensor_height = _SENSOR
    scene.camera = camera
    fit_camera(scene)


def fit_camera(scene: Any) -> None:
    """Keep the staged camera's framing for the shape of the picture."""
    if _MARK in scene.camera and scene.camera.type == "CAMERA":
        wide = scene.render.resolution_x * scene.render.pixel_aspect_x
        tall = scene.render.resolution_y * scene.render.pixel_aspect_y
        scene.camera.data.sensor_fit = "VERTICAL" if wide >= tall else "HORIZONTAL"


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
