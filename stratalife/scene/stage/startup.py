"""Recognising what Blender starts with, which nobody has chosen."""

from collections.abc import Sequence
from typing import Any, cast

import bpy
import numpy as np
from bpy.types import Mesh, Object, PointLight, Scene, World
from mathutils import Matrix

from ..blender.ownership import Ledger, get_role, is_editable
from ..figure.figure import is_figure
from .ownership import is_animated, is_rigged

_CAMERA_POSE = (7.3589, -6.9258, 4.9583, 1.1093, 0, 0.8149)
_LAMP_POSE = (4.0762, 1.0055, 5.9039, 0.6503, 0.0552, 1.8664)
_WORLD_GREY = 0.0509


def is_blank_scene(scene: Scene, replaced: Sequence[Object] = ()) -> bool:
    """Return whether the scene is unsaved, and shows only Blender's startup cube and objects that a figure replaces."""
    objects = [candidate for candidate in scene.objects if candidate not in replaced]
    models = [candidate for candidate in objects if candidate.type not in ("CAMERA", "LIGHT")]
    return not bpy.data.filepath and len(objects) <= 3 and all(map(_is_startup_cube, models))


def has_their_objects(scene: Scene) -> bool:
    """Return whether the scene has an object that neither Stratalife made nor Blender starts with."""
    kinds = (is_figure, get_role, _is_startup_cube, is_startup_camera, is_startup_lamp)
    return any(not any(is_kind(candidate) for is_kind in kinds) for candidate in scene.objects)


def is_startup_camera(candidate: Object) -> bool:
    return (
        candidate.type == "CAMERA"
        and _is_untouched(candidate, _CAMERA_POSE)
        and not Ledger(candidate.data).has_theirs("lens", "sensor_width", "shift_x", "shift_y", "type", "dof.use_dof")
    )


def is_startup_lamp(candidate: Object) -> bool:
    if candidate.type != "LIGHT" or not _is_untouched(candidate, _LAMP_POSE):
        return False
    light = cast(PointLight, candidate.data)
    return light.type == "POINT" and _is_close(
        (light.energy, light.shadow_soft_size, *light.color[:]), (1000, 0.1, 1, 1, 1)
    )


def is_startup_world(world: World) -> bool:
    nodes: dict[str, Any] = {each.type: each for each in world.node_tree.nodes} if world.node_tree else {}
    if set(nodes) != {"BACKGROUND", "OUTPUT_WORLD"} or not is_editable(world) or is_animated(world, world.node_tree):
        return False
    color, strength = (socket.default_value for socket in nodes["BACKGROUND"].inputs[:2])
    return _is_close((*world.color[:], *color[:3], strength), (*[_WORLD_GREY] * 6, 1))


def hide_startup_cube() -> bool:
    """Hide Blender's default cube, which would exactly enclose a figure. Return whether there was one."""
    cubes = [each for each in bpy.context.visible_objects if _is_startup_cube(each) and not each.hide_render]
    for cube in cubes:
        cube.hide_set(True)
        Ledger(cube).write("hide_render", True)
    return bool(cubes)


def show_startup_cube() -> None:
    """Undo `hide_startup_cube`."""
    bpy.context.view_layer.update()
    for cube in filter(_is_startup_cube, bpy.context.view_layer.objects):
        if Ledger(cube).is_ours("hide_render"):
            cube.hide_set(False)
        Ledger(cube).restore("hide_render")


def _is_startup_cube(candidate: Object) -> bool:
    if candidate.type != "MESH" or candidate.modifiers or candidate.matrix_basis != Matrix.Identity(4):
        return False
    vertices = cast(Mesh, candidate.data).vertices
    return (
        _is_untouched(candidate, (0,) * 6)
        and len(vertices) == 8
        and all(abs(coordinate) == 1 for vertex in vertices for coordinate in vertex.co[:])
    )


def _is_untouched(candidate: Object, pose: Sequence[float]) -> bool:
    """Return whether an object stands at a location and a rotation, and nothing moves it."""
    is_there = _is_close((*candidate.location[:], *candidate.rotation_euler[:]), pose)
    return is_there and is_editable(candidate) and not is_rigged(candidate)


def _is_close(values: Sequence[float], expected: Sequence[float]) -> bool:
    return bool(np.allclose(values, expected, rtol=0, atol=1e-3))
