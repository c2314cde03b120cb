"""The surroundings of a staged figure: the world, and for the lit finish a lamp and a ground."""

import math
from typing import cast

import bpy
from bpy.types import Mesh, NodeSocketColor, NodeSocketFloat, NodeTree, Object, Scene, SunLight
from mathutils import Vector

from ...formats.colors import hex_to_linear
from .. import compat
from ..figure.figure import Figure
from ..nodes.builder.layout import arrange_nodes
from ..nodes.builder.maths import dot, mix, normalize, smoothstep
from ..nodes.builder.shader import is_camera_ray
from ..nodes.builder.sockets import Socket, build_in, node
from ..nodes.materials.ground import ground
from ..untyped import has_custom_property
from ..worlds.lookup import get_placement
from .camera import STAGE_MARK

_COLOR_NODE = "Background Color"
_STUDIO_NODE = "Studio Light"
_STARTUP_LAMP_LOCATION = Vector((4.076, 1.005, 5.904))
_GROUND_RADIUS = 2.4
"""The radius of the ground, in figure widths."""


def is_staged(scene: Scene) -> bool:
    """Return whether Stratalife has set up this scene's stage."""
    return scene.world is not None and has_custom_property(scene.world, STAGE_MARK)


def add_world(scene: Scene) -> None:
    """Give the scene a new world, and keep its old one in the file."""
    if scene.world is not None:
        # Blender does not save what nothing uses.
        scene.world.use_fake_user = True
    scene.world = bpy.data.worlds.new("Stratalife")
    scene.world[STAGE_MARK] = True


def update_backdrop(scene: Scene, figure: Figure) -> None:
    """Set the world's colour, and show or hide the lamp and the ground, to suit a figure's look."""
    color = hex_to_linear(figure.inputs["look.background"])
    is_lit = figure.inputs["look.finish"] == "lit"
    tree = compat.ensure_node_tree(scene.world)
    if _COLOR_NODE not in tree.nodes:
        _build_world_tree(tree)
    scene.world.color = color
    cast(NodeSocketColor, tree.nodes[_COLOR_NODE].outputs[0]).default_value = (*color, 1)
    cast(NodeSocketFloat, tree.nodes[_STUDIO_NODE].outputs[0]).default_value = float(is_lit)

    lamp, floor = _find_lamp_and_ground(scene)
    if is_lit:
        lamp = lamp or _add_lamp(scene)
        floor = floor or _add_ground(scene)
        lamp.parent = scene.camera
        floor.color = (*color, 1)
        _place_ground(floor, figure)
    _set_visible(lamp, is_lit)
    update_ground_visibility(scene)
    if lamp:
        # Blender's startup lamp would overexpose the glaze.
        for other in scene.objects:
            if other.type == "LIGHT" and (other.location - _STARTUP_LAMP_LOCATION).length < 0.01:
                _set_visible(other, not is_lit)


def update_ground_visibility(scene: Scene) -> None:
    """Show the ground whenever the lamp is on, unless the background is transparent."""
    lamp, floor = _find_lamp_and_ground(scene)
    _set_visible(floor, lamp is not None and not lamp.hide_render and not scene.render.film_transparent)


def _find_lamp_and_ground(scene: Scene) -> tuple[Object | None, Object | None]:
    """Return the stage's lamp and its ground. Either is None if the scene lacks it."""
    by_type = {candidate.type: candidate for candidate in scene.objects if has_custom_property(candidate, STAGE_MARK)}
    return by_type.get("LIGHT"), by_type.get("MESH")


def _build_world_tree(tree: NodeTree) -> None:
    tree.nodes.clear()
    with build_in(tree):
        color = node("ShaderNodeRGB", name=_COLOR_NODE, label=_COLOR_NODE)
        studio = node("ShaderNodeValue", name=_STUDIO_NODE, label=_STUDIO_NODE)
        background = mix(color, _build_studio_light() * (1, 1, 1), studio * (1 - is_camera_ray()))
        node("ShaderNodeOutputWorld", node("ShaderNodeBackground", background))
    arrange_nodes(tree)


def _build_studio_light() -> Socket:
    """Return the brightness of a grey room with three soft lights, for metal and glaze to reflect."""
    direction = normalize(node("ShaderNodeTexCoord")["Generated"])
    light = smoothstep(-0.6, 0.8, direction.xyz()[2], 0.3, 0.36)
    for toward in [(-0.3, -0.75, 0.59), (0.85, 0.1, 0.52), (-0.5, 0.7, 0.51)]:
        light += smoothstep(0.9, 0.96, dot(direction, toward), 0, 1.5)
    return light


def _add_lamp(scene: Scene) -> Object:
    """Add a sun that shines from over the viewer's left shoulder once it is parented to the camera."""
    sun = cast(SunLight, bpy.data.lights.new("Stratalife Lamp", "SUN"))
    sun.energy = 1.7
    sun.angle = math.radians(7)
    lamp = _add_stage_object(scene, sun)
    lamp.rotation_euler = Vector((-0.55, 0.55, 0.63)).to_track_quat("Z", "Y").to_euler()
    return lamp


def _add_ground(scene: Scene) -> Object:
    mesh = bpy.data.meshes.new("Stratalife Ground")
    mesh.from_pydata([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)], [], [range(4)])
    mesh.materials.append(ground())
    floor = _add_stage_object(scene, mesh)
    floor.hide_select = True
    return floor


def _add_stage_object(scene: Scene, data: Mesh | SunLight) -> Object:
    stage_object = bpy.data.objects.new(data.name, data)
    stage_object[STAGE_MARK] = True
    scene.collection.objects.link(stage_object)
    return stage_object


def _place_ground(floor: Object, figure: Figure) -> None:
    outline = get_placement(figure).compute_outline()
    low = outline.min(axis=0)
    high = outline.max(axis=0)
    size = float((high - low).max())
    floor.location = (*(low + high)[:2] / 2, low[2] - 0.004 * size)
    floor.scale = (size * _GROUND_RADIUS,) * 3


def _set_visible(stage_object: Object | None, is_visible: bool) -> None:
    if stage_object is not None:
        stage_object.hide_render = stage_object.hide_viewport = not is_visible
