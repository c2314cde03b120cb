"""Putting a figure, or its cut, where it can be seen."""

from typing import Any

import bpy
from mathutils import Matrix, Vector

from ..figure.figure import Figure, find_figures

_SPACING = 5.0
"""Far enough that a staged picture of one figure does not show the next."""


def is_startup_scene(scene: Any) -> bool:
    """Whether this is still the scene that Blender starts with, or an emptier one."""
    meshes = [each for each in scene.objects if each.type not in ("CAMERA", "LIGHT")]
    return not bpy.data.filepath and len(scene.objects) <= 3 and all(map(_is_startup_cube, meshes))


def hide_startup_cube(scene: Any) -> bool:
    """It is exactly large enough to swallow a figure. Returns whether there was one."""
    cubes = [each for each in scene.objects if _is_startup_cube(each) and not each.hide_render]
    for cube in cubes:
        cube.hide_set(True)
        cube.hide_render = True
    return bool(cubes)


def place_figure(figure: Figure, scene: Any) -> None:
    """At the 3D cursor, or beside any figures that are there already."""
    taken = [
        each.object.matrix_world.translation for each in find_figures(scene.objects) if each.object != figure.object
    ]
    spot = scene.cursor.location.copy()
    while any((spot - other).length < _SPACING - 0.01 for other in taken):
        spot += Vector((_SPACING, 0, 0))
    figure.object.location = spot


def _is_startup_cube(candidate: Any) -> bool:
    if candidate.type != "MESH" or candidate.modifiers or candidate.matrix_world != Matrix.Identity(4):
        return False
    vertices = candidate.data.vertices
    return len(vertices) == 8 and all(abs(part) == 1 for vertex in vertices for part in vertex.co)
