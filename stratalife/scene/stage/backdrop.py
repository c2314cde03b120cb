"""The surroundings of a staged figure: the world, and for the lit finish a lamp and a ground."""

import math
from collections.abc import Sequence
from typing import cast

import bpy
from bpy.types import Mesh, Object, Scene, SunLight, World
from mathutils import Vector

from ...recipe.schema.scene_settings import CameraSettings
from ..blender import compat
from ..blender.colors import hex_to_working_color, working_color_to_hex
from ..blender.ownership import Ledger, Notes, claim, get_role, hand_over, is_editable
from ..figure.figure import Figure, get_placement
from ..nodes.builder.layout import arrange_nodes
from ..nodes.builder.maths import dot, normalize, smoothstep
from ..nodes.builder.shader import choose_shader, is_camera_ray
from ..nodes.builder.sockets import Socket, build_in, node
from ..nodes.materials.ground import ground
from .camera import is_our_camera
from .color_drivers import drive_color, remove_color_drivers
from .ownership import (
    CAMERA_ROLE,
    GROUND_ROLE,
    LAMP_PARENT,
    LAMP_ROLE,
    VISIBILITY_PATHS,
    WORLD_ROLE,
    find_stage_objects,
    get_stage_ledger,
    is_rigged,
    remove_object,
    summarize_nodes,
)
from .part import StagePart
from .startup import is_startup_lamp, is_startup_world

_GROUND_RADIUS = 2.4
"""The radius of the ground, in figure widths."""
_GROUND_CORNERS = [(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]
COLOR_NODE = "Background Color"
_STUDIO_NODE = "Studio Light"
_WORLD_PATHS = (
    "color",
    *(f'node_tree.nodes["{name}"].outputs[0].default_value' for name in (COLOR_NODE, _STUDIO_NODE)),
)
_WORLD_COLOR = _WORLD_PATHS[1]
WORLD_NODES = "nodes"
_TRANSFORM_PATHS = ("location", "rotation_euler", "scale")


class Backdrop(StagePart):
    def is_theirs(self, scene: Scene) -> bool:
        """Return whether the user has chosen the scene's world, or changed the stage's."""
        if has_backdrop(scene):
            return _is_world_changed(scene.world)
        return scene.world is not None and not is_startup_world(scene.world)

    def apply(self, scene: Scene, figures: Sequence[Figure], view: CameraSettings) -> None:
        """Give the scene the stage's world. Its own stays in the file, as does one of ours that was changed."""
        ledger = get_stage_ledger(scene)
        if has_backdrop(scene):
            if not _is_world_changed(scene.world):
                return
            hand_over(scene.world)
            scene.world.use_fake_user = True
        world = claim(bpy.data.worlds.new("Stratalife"), WORLD_ROLE)
        # EEVEE treats a world's brightest part as a sun, and pays for its shadow even when there is none.
        world.use_sun_shadow = False
        build_world_tree(world)
        record_world(world)
        ledger.write("world", world)

    def match_look(self, scene: Scene, figure: Figure) -> None:
        """Set the world's colour, and show or hide the lamp and the ground, to suit a figure's look."""
        if not has_backdrop(scene):
            return
        color = hex_to_working_color(figure.inputs["look.background"])
        is_lit = figure.inputs["look.finish"] == "lit"
        world = scene.world
        remove_color_drivers(world, _WORLD_COLOR)
        Ledger(world).write_free_values(dict(zip(_WORLD_PATHS, [color, (*color, 1), float(is_lit)], strict=True)))

        lamp, floor = _find_lamp_and_ground(scene)
        if is_lit:
            lamp = lamp or _add_lamp(scene)
            floor = floor or _add_ground(scene)
            if lamp.parent != scene.camera and not _is_lamp_moved(lamp):
                lamp.parent = scene.camera
                Notes(lamp)[LAMP_PARENT] = scene.camera.name if scene.camera else None
            remove_color_drivers(floor, "color")
            Ledger(floor).write_free_values({"color": (*color, 1)})
            _place_ground(floor, figure)
        _set_visible(lamp, is_lit)
        update_ground_visibility(scene)
        # Blender's startup lamp would overexpose the glaze.
        for other in filter(is_startup_lamp, scene.objects):
            if is_lit:
                _set_visible(other, False)
            else:
                Ledger(other).restore_all()
        follow_keyed_background(scene, figure)

    def remove(self, scene: Scene) -> list[str]:
        """Give the scene its earlier world again, and remove the lamp and the ground. Name what stays."""
        kept = []
        if has_backdrop(scene):
            remove_color_drivers(scene.world, _WORLD_COLOR)
        for lamp in find_stage_objects(scene, LAMP_ROLE):
            kept += remove_object(scene, lamp, _is_lamp_changed(lamp))
        for floor in find_stage_objects(scene, GROUND_ROLE):
            remove_color_drivers(floor, "color")
            kept += remove_object(scene, floor, _is_ground_changed(floor))
        for other in scene.objects:
            if other.type == "LIGHT" and get_role(other) is None and is_editable(other):
                Ledger(other).restore(*VISIBILITY_PATHS)

        world = scene.world if has_backdrop(scene) else None
        get_stage_ledger(scene).restore("world")
        if world is not None and _is_world_changed(world):
            hand_over(world)
            world.use_fake_user = True
            scene.world = scene.world or world
            kept.append(world.name)
        elif world is not None:
            if scene.world == world:
                scene.world = None
            if not world.users:
                bpy.data.worlds.remove(world)
        return kept


def is_staged(scene: Scene) -> bool:
    """Return whether Stratalife has set up any part of this scene's stage."""
    return len(get_stage_ledger(scene)) > 0 or has_backdrop(scene) or bool(find_stage_objects(scene, CAMERA_ROLE))


def has_backdrop(scene: Scene) -> bool:
    """Return whether the scene has the stage's world."""
    world = scene.world
    return world is not None and is_editable(world) and get_role(world) == WORLD_ROLE


def read_background(scene: Scene) -> str | None:
    """Return the hex colour that the camera sees in the stage's world, or None if the world is the user's."""
    if not has_backdrop(scene) or _is_world_changed(scene.world):
        return None
    return working_color_to_hex(list(scene.world.path_resolve(_WORLD_COLOR)))


def follow_keyed_background(scene: Scene, figure: Figure) -> None:
    """If the figure's Background has keys, drive the world's colour and the ground's by it, unless they are theirs."""
    if has_backdrop(scene) and figure.inputs.is_animated("look.background"):
        _, floor = _find_lamp_and_ground(scene)
        for owner, path in [(scene.world, _WORLD_COLOR), (floor, "color")]:
            if owner is not None and not Ledger(owner).has_theirs(path):
                drive_color(owner, path, figure.object, figure.inputs.get_path("look.background"))


def update_ground_visibility(scene: Scene) -> None:
    """Show the ground whenever the lamp is on, unless the background is transparent."""
    lamp, floor = _find_lamp_and_ground(scene)
    _set_visible(floor, lamp is not None and not lamp.hide_render and not scene.render.film_transparent)


def _find_lamp_and_ground(scene: Scene) -> tuple[Object | None, Object | None]:
    """Return the stage's lamp and its ground. Either is None if the scene lacks it."""
    lamp, floor = (next(iter(find_stage_objects(scene, role)), None) for role in (LAMP_ROLE, GROUND_ROLE))
    return lamp, floor


def _is_world_changed(world: World) -> bool:
    recorded = Ledger(world).get_fingerprint(WORLD_NODES)
    return recorded != summarize_nodes(world.node_tree.nodes) or Ledger(world).has_theirs(*_WORLD_PATHS)


def _is_lamp_moved(lamp: Object) -> bool:
    parent = lamp.parent
    has_their_parent = parent is not None and not is_our_camera(parent) and parent.name != Notes(lamp)[LAMP_PARENT]
    return has_their_parent or bool(lamp.constraints) or Ledger(lamp).has_theirs(*_TRANSFORM_PATHS)


def _is_lamp_changed(lamp: Object) -> bool:
    return (
        _is_lamp_moved(lamp)
        or cast(SunLight, lamp.data).type != "SUN"
        or Ledger(lamp.data).has_theirs("energy", "angle", "color")
    )


def _is_ground_changed(floor: Object) -> bool:
    mesh = cast(Mesh, floor.data)
    return (
        is_rigged(floor)
        or Ledger(floor).has_theirs("color", *_TRANSFORM_PATHS)
        or bool(floor.modifiers)
        or [vertex.co[:] for vertex in mesh.vertices] != _GROUND_CORNERS
        or not all(material and material.name.startswith("Stratalife") for material in mesh.materials)
    )


def record_world(world: World) -> None:
    """Take a world that has the stage's nodes as ours, as it is now."""
    ledger = Ledger(world)
    ledger.record(WORLD_NODES, summarize_nodes(world.node_tree.nodes))
    for path in _WORLD_PATHS:
        ledger.adopt(path)


def build_world_tree(world: World) -> None:
    tree = compat.ensure_node_tree(world)
    tree.nodes.clear()
    with build_in(tree):
        color = node("ShaderNodeRGB", name=COLOR_NODE, label=COLOR_NODE)
        studio = node("ShaderNodeValue", name=_STUDIO_NODE, label=_STUDIO_NODE)
        plain, room = (node("ShaderNodeBackground", each) for each in (color, _build_studio_light()))
        node("ShaderNodeOutputWorld", choose_shader(studio * (1 - is_camera_ray()), plain, room))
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
    Ledger(sun).write("energy", 1.7)
    Ledger(sun).write("angle", math.radians(7))
    lamp = _add_stage_object(scene, sun, LAMP_ROLE)
    Ledger(lamp).write("rotation_euler", Vector((-0.55, 0.55, 0.63)).to_track_quat("Z", "Y").to_euler())
    return lamp


def _add_ground(scene: Scene) -> Object:
    mesh = bpy.data.meshes.new("Stratalife Ground")
    mesh.from_pydata(_GROUND_CORNERS, [], [range(4)])
    mesh.materials.append(ground())
    floor = _add_stage_object(scene, mesh, GROUND_ROLE)
    floor.hide_select = True
    return floor


def _add_stage_object(scene: Scene, data: Mesh | SunLight, role: str) -> Object:
    stage_object = claim(bpy.data.objects.new(data.name, data), role)
    scene.collection.objects.link(stage_object)
    return stage_object


def _place_ground(floor: Object, figure: Figure) -> None:
    outline = get_placement(figure).compute_outline()
    low = outline.min(axis=0)
    high = outline.max(axis=0)
    size = float((high - low).max())
    location = (*(low + high)[:2] / 2, low[2] - 0.004 * size)
    Ledger(floor).write_free_values({"location": location, "scale": (size * _GROUND_RADIUS,) * 3})


def _set_visible(stage_object: Object | None, is_visible: bool) -> None:
    if stage_object is not None:
        Ledger(stage_object).write_free_values(dict.fromkeys(VISIBILITY_PATHS, not is_visible))
