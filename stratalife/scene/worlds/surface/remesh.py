"""Remaking a mesh as even quads, on which Life lasts."""

import math
from dataclasses import replace
from typing import cast

import bmesh
import bpy
import numpy as np
from bpy.types import Mesh

from ....engine.arrays import Floats, Ints
from ....engine.worlds.faces import Faces
from ....errors import StratalifeError, warn_user
from ....recipe.schema.value_types import Integer
from ....tasks import Progress, Task
from ...output.blender_errors import translate_blender_errors
from .meshes import make_scratch_object, open_bmesh, read_bmesh, read_mesh
from .skeleton import find_outside, make_bvh_tree, to_unit_space

DEFAULT_REMESH_CELLS = 5000
MIN_REMESH_CELLS = 100
MAX_REMESH_CELLS = 200_000
_VOXEL_FACES_PER_CELL = (3.0, 2.2, 4.1)
"""QuadriFlow gives up on some meshes without saying why, and then often takes the same shape from other voxels."""
_FACES_PER_SQUARE_VOXEL = 1.45
"""A slanted surface crosses more voxels than a level one."""
_STEPS = 4


def remesh(faces: Faces, cell_count: int, is_lettering: bool = False) -> Task[Faces]:
    """Return about so many quads in the same shape, with their places in the UV map.

    Flat lettering is given a thickness. Nothing is left in Blender's data between the task's steps.
    """
    cell_count = Integer(MIN_REMESH_CELLS, MAX_REMESH_CELLS).validate("The number of cells", cell_count)
    faces.check_vertices()
    yield Progress("Remeshing: measuring", 0, _STEPS)
    unit = replace(faces, vertices=to_unit_space(faces, faces.vertices)).weld()
    if is_lettering and np.ptp(unit.vertices[:, 2]) < 1e-4:
        unit = _thicken(unit, _measure_stroke_width(unit))

    quads = None
    if find_outside(unit, make_bvh_tree(to_unit_space(unit, unit.vertices), unit)) is None:
        yield Progress("Remeshing: laying out quads", 1, _STEPS)
        quads = _run_quadriflow(unit, cell_count)
        if quads is None:
            warn_user("The sheet could not be remeshed as it is, so it was given a thickness.")
            unit = _thicken(unit, 3 * math.sqrt(unit.areas.sum() / cell_count))
    if quads is None:
        quads = yield from _remesh_solid(unit, cell_count, is_lettering)

    yield Progress("Remeshing: finishing", _STEPS - 1, _STEPS)
    quads = _drop_empty_faces(quads)
    quads = replace(quads, vertices=quads.vertices * faces.radius + faces.middle)
    return quads if faces.uvs is None else replace(quads, uvs=faces.uvs[find_nearest_faces(faces, quads.centres)])


def find_nearest_faces(faces: Faces, points: Floats) -> Ints:
    tree = make_bvh_tree(to_unit_space(faces, faces.vertices), faces)
    return np.array([tree.find_nearest(point)[2] for point in to_unit_space(faces, points).tolist()])


def _remesh_solid(faces: Faces, cell_count: int, is_lettering: bool) -> Task[Faces]:
    """Voxels close and clean the mesh, and QuadriFlow makes it regular. Upright letters are regular in voxels."""
    for density in () if is_lettering else _VOXEL_FACES_PER_CELL:
        yield Progress("Remeshing: closing the surface", 1, _STEPS)
        closed = _run_voxel_remesh(faces, cell_count * density)
        yield Progress("Remeshing: laying out quads", 2, _STEPS)
        if quads := _run_quadriflow(closed, cell_count):
            return quads
    yield Progress("Remeshing: closing the surface", 2, _STEPS)
    with open_bmesh(_run_voxel_remesh(faces, cell_count)) as mesh:
        for _ in range(3):
            bmesh.ops.smooth_vert(
                mesh, verts=list(mesh.verts), factor=0.5, use_axis_x=True, use_axis_y=True, use_axis_z=True
            )
        return read_bmesh(mesh)


def _run_voxel_remesh(faces: Faces, face_count: float) -> Faces:
    """Hidden faces make the area a poor guide to the voxel's size, so the first result corrects it."""
    voxel_size = math.sqrt(faces.areas.sum() * _FACES_PER_SQUARE_VOXEL / face_count)
    for _ in range(2):
        with make_scratch_object(faces) as scratch, bpy.context.temp_override(object=scratch, active_object=scratch):
            mesh = cast(Mesh, scratch.data)
            mesh.remesh_voxel_size = voxel_size
            mesh.use_remesh_fix_poles = False
            with translate_blender_errors("The mesh cannot be remeshed"):
                bpy.ops.object.voxel_remesh()
            closed = read_mesh(cast(Mesh, scratch.data))
        if not len(closed):
            raise StratalifeError("The mesh is too thin to remesh. Thicken it, or ask for more cells.")
        voxel_size *= math.sqrt(len(closed) / face_count)
    return closed


def _run_quadriflow(faces: Faces, face_count: int) -> Faces | None:
    # QuadriFlow refuses edges that are shorter than a fixed length, so it gets a larger copy.
    scale = 100
    with (
        make_scratch_object(replace(faces, vertices=faces.vertices * scale)) as scratch,
        bpy.context.temp_override(object=scratch, active_object=scratch),
    ):
        try:
            result = bpy.ops.object.quadriflow_remesh(
                target_faces=face_count, use_mesh_symmetry=False, use_preserve_boundary=True
            )
        except RuntimeError:
            return None
        quads = read_mesh(cast(Mesh, scratch.data))
    is_usable = (
        result == {"FINISHED"} and face_count / 3 < len(quads) < face_count * 2 and np.isfinite(quads.vertices).all()
    )
    return replace(quads, vertices=quads.vertices / scale) if is_usable else None


def _measure_stroke_width(faces: Faces) -> float:
    """Return twice the area over the length of the outline, which for a stroke is its width."""
    ends = np.sort(np.column_stack([faces.corners, faces.corners[faces.next_corners]]), axis=1)
    edges, uses = np.unique(ends, axis=0, return_counts=True)
    outline = np.linalg.norm(np.diff(faces.vertices[edges[uses == 1]], axis=1), axis=2).sum()
    return float(2 * faces.areas.sum() / max(outline, 1))


def _thicken(faces: Faces, thickness: float) -> Faces:
    with open_bmesh(faces) as mesh:
        mesh.normal_update()
        for vertex in mesh.verts:
            vertex.co += vertex.normal * (thickness * 0.65)
        bmesh.ops.solidify(mesh, geom=list(mesh.faces), thickness=thickness * 1.3)
        return read_bmesh(mesh)


def _drop_empty_faces(faces: Faces) -> Faces:
    is_kept = faces.areas > np.median(faces.areas) * 1e-4
    return Faces(faces.vertices, faces.sizes[is_kept], faces.corners[is_kept[faces.corner_faces]])
