"""Placing a new figure where it can be seen."""

from typing import cast

import bpy
from bpy.types import Mesh, Object, Scene
from mathutils import Matrix, Vector

from ..figure.figure import Figure, find_figures

_SPACING = 5.0
"""The distance between figures. It is large enough that a staged picture of one figure does not show the next."""


def is_startup_scene(scene: Scene) -> bool:
    """Return whether this is still the scene that Blender starts with, or an emptier one."""
    meshes = [candidate for candidate in scene.objects if candidate.type not in ("CAMERA", "LIGHT")]
    return not bpy.data.filepath and len(scene.objects) <= 3 and all(map(_is_startup_cube, meshes))


def hide_startup_cube(scene: Scene) -> bool:
    """Hide Blender's default cube, which would exactly enclose a figure. Return whether there was one."""
    cubes = [candidate for candidate in scene.objects if _is_startup_cube(candidate) and not candidate.hide_render]
    for cube in cubes:
        cube.hide_set(True)
        cube.hide_render = True
    return bool(cubes)


def place_figure(figure: Figure, scene: Scene) -> None:
    """Move a figure to the 3D cursor, or beside any figures that are there already."""
    taken = [
        other.object.matrix_world.translation for other in find_figures(scene.objects) if other.object != figure.object
    ]
    location = scene.cursor.location.copy()
    while any((location - other).length < _SPACING - 0.01 for other in taken):
        location += Vector((_SPACING, 0, 0))
    figure.object.location = location


def _is_startup_cube(candidate: Object) -> bool:
    if candidate.type != "MESH" or candidate.modifiers or candidate.matrix_world != Matrix.Identity(4):
        return False
    vertices = cast(Mesh, candidate.data).vertices
    return len(vertices) == 8 and all(abs(coordinate) == 1 for vertex in vertices for coordinate in vertex.co[:])
