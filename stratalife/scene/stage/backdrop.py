"""What stands around a staged figure: the world, and for the lit finish a lamp and a ground."""

import math
from typing import Any

import bpy
from mathutils import Vector

from ...formats.colors import hex_to_linear
from .. import compat
from ..figure.figure import Figure
from ..nodes.builder.layout import arrange_nodes
from ..nodes.builder.maths import dot, mix, normalize, smoothstep
from ..nodes.builder.shader import is_camera_ray
from ..nodes.builder.sockets import Socket, build_in, node
from ..nodes.materials.ground import ground
from ..worlds.lookup import get_placement
from .camera import STAGE_MARK

_COLOR, _STUDIO = "Background Color", "Studio Light"
_STARTUP_LAMP = Vector((4.076, 1.005, 5.904))
_GROUND_RADIUS = 2.4
"""In figure widths."""


def is_staged(scene: Any) -> bool:
    return scene.world is not None and STAGE_MARK in scene.world


def add_world(scene: Any) -> None:
    if scene.world is not None:
        # Blender does not save what nothing uses.
        scene.world.use_fake_user = True
    scene.world = bpy.data.worlds.new("Stratalife")
    scene.world[STAGE_MARK] = True


def update_backdrop(scene: Any, figure: Figure) -> None:
    color, lit = hex_to_linear(figure.inputs["look.background"]), figure.inputs["look.finish"] == "lit"
    tree = compat.ensure_node_tree(scene.world)
    if _COLOR not in tree.nodes:
        _fill_world(tree)
    scene.world.color, tree.nodes[_COLOR].outputs[0].default_value = color, (*color, 1)
    tree.nodes[_STUDIO].outputs[0].default_value = float(lit)
    lamp, floor = _props(scene)
    if lit:
        lamp, floor = lamp or _new_lamp(scene), floor or _new_ground(scene)
        lamp.parent, floor.color = scene.camera, (*color, 1)
        _lay_under(floor, figure)
    _show(lamp, lit)
    update_ground_visibility(scene)
    for other in scene.objects if lamp else ():
        # Blender's startup lamp would burn out the glaze.
        if other.type == "LIGHT" and (other.location - _STARTUP_LAMP).length < 0.01:
            _show(other, not lit)


def update_ground_visibility(scene: Any) -> None:
    """With the lamp, unless the background is to be transparent."""
    lamp, floor = _props(scene)
    _show(floor, lamp is not None and not lamp.hide_render and not scene.render.film_transparent)


def _props(scene: Any) -> tuple[Any, Any]:
    """The lamp and the ground, or None."""
    by_type = {each.type: each for each in scene.objects if STAGE_MARK in each}
    return by_type.get("LIGHT"), by_type.get("MESH")


def _fill_world(tree: Any) -> None:
    tree.nodes.clear()
    with build_in(tree):
        color, studio = (
            node(kind, name=name, label=name)
            for kind, name in [("ShaderNodeRGB", _COLOR), ("ShaderNodeValue", _STUDIO)]
        )
        shown = mix(color, _studio() * (1, 1, 1), studio * (1 - is_camera_ray()))
        node("ShaderNodeOutputWorld", node("ShaderNodeBackground", shown))
    arrange_nodes(tree)


def _studio() -> Socket:
    """A grey room with three soft lights, for metal and glaze to mirror."""
    direction = normalize(node("ShaderNodeTexCoord")["Generated"])
    light = smoothstep(-0.6, 0.8, direction.xyz()[2], 0.3, 0.36)
    for toward in [(-0.3, -0.75, 0.59), (0.85, 0.1, 0.52), (-0.5, 0.7, 0.51)]:
        light += smoothstep(0.9, 0.96, dot(direction, toward), 0, 1.5)
    return light


def _new_lamp(scene: Any) -> Any:
    """It hangs from the camera, to shine from over the viewer's left shoulder."""
    sun: Any = bpy.data.lights.new("Stratalife Lamp", "SUN")
    sun.energy, sun.angle = 1.7, math.radians(7)
    lamp = _new_prop(scene, sun)
    lamp.rotation_euler = Vector((-0.55, 0.55, 0.63)).to_track_quat("Z", "Y").to_euler()
    return lamp


def _new_ground(scene: Any) -> Any:
    mesh = bpy.data.meshes.new("Stratalife Ground")
    mesh.from_pydata([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)], [], [range(4)])
    mesh.materials.append(ground())
    floor = _new_prop(scene, mesh)
    floor.hide_select = True
    return floor


def _new_prop(scene: Any, data: Any) -> Any:
    prop = bpy.data.objects.new(data.name, data)
    prop[STAGE_MARK] = True
    scene.collection.objects.link(prop)
    return prop


def _lay_under(floor: Any, figure: Figure) -> None:
    outline = get_placement(figure).compute_outline()
    low, high = outline.min(axis=0), outline.max(axis=0)
    size = float((high - low).max())
    floor.location, floor.scale = (*(low + high)[:2] / 2, low[2] - 0.004 * size), (size * _GROUND_RADIUS,) * 3


def _show(prop: Any, shown: bool) -> None:
    if prop is not None:
        prop.hide_render = prop.hide_viewport = not shown
