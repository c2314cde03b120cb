"""Remaking a mesh as even faces, on which Life lasts."""

from dataclasses import replace

import bmesh
import numpy as np

from ...engine.worlds.faces import Faces
from ...recipe.schema.value_types import Integer
from ...tasks import Progress, Task, as_subtask
from ..blender.meshes import find_nearest, make_bvh_tree, open_bmesh, read_bmesh, triangulate
from ..worlds.surface.skeleton import find_outside, to_unit_space
from .quads import lay_out_quads
from .triangles import even_out_triangles

DEFAULT_REMESH_CELLS = 5000
MIN_REMESH_CELLS = 100
MAX_REMESH_CELLS = 200_000


def remesh(faces: Faces, cell_count: int, is_lettering: bool = False) -> Task[Faces]:
    """Return about so many even faces in the same shape, with their places in the UV map.

    They are quads if Blender's remeshers find any that fit, and otherwise triangles. Flat lettering is given a
    thickness. Nothing is left in Blender's data between the task's steps.
    """
    cell_count = Integer(MIN_REMESH_CELLS, MAX_REMESH_CELLS).validate("The number of cells", cell_count)
    yield Progress("Remeshing: measuring", 0, 3)
    faces = faces.clean()
    unit = triangulate(replace(faces, vertices=to_unit_space(faces, faces.vertices))).clean()
    sides, is_sheet = find_outside(unit, make_bvh_tree(to_unit_space(unit, unit.vertices), unit))
    unit = unit.flip(sides < 0)
    if is_lettering and np.ptp(unit.vertices[:, 2]) < 1e-4:
        unit = triangulate(_thicken(unit, _measure_stroke_width(unit)))
        is_sheet = False

    way = "sheet" if is_sheet else "voxels" if is_lettering else "solid"
    even = yield from lay_out_quads(unit, cell_count, way, Progress("Remeshing: laying out quads", 1, 3))
    if even is None:
        even = yield from as_subtask(even_out_triangles(unit, cell_count), Progress("Remeshing: evening out", 2, 3))
    even = Faces(even.vertices.astype(float) * faces.radius + faces.middle, even.sizes, even.corners)
    return even if faces.uvs is None else replace(even, uvs=faces.uvs[find_nearest(faces, even.centres)[0]])


def _measure_stroke_width(faces: Faces) -> float:
    """Return twice the area over the length of the outline, which for a stroke is its width."""
    edges, uses = faces.list_edges()
    outline = np.linalg.norm(np.diff(faces.vertices[edges[uses == 1]], axis=1), axis=2).sum()
    return float(2 * faces.areas.sum() / max(outline, 1))


def _thicken(faces: Faces, thickness: float) -> Faces:
    with open_bmesh(faces) as mesh:
        mesh.normal_update()
        for vertex in mesh.verts:
            vertex.co += vertex.normal * (thickness * 0.65)
        bmesh.ops.solidify(mesh, geom=list(mesh.faces), thickness=thickness * 1.3)
        return read_bmesh(mesh)
