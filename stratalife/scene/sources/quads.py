"""Covering a mesh with even quads, by Blender's remeshers. They can hang or crash, so a second Blender runs them."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import cast

import bmesh
import bpy
import numpy as np
from bpy.types import Mesh

from ...engine.arrays import Floats
from ...engine.worlds.faces import Faces
from ...files import report_os_errors, use_temporary_folder
from ...tasks import Progress, Task
from ..blender.meshes import make_bvh_tree, make_scratch_object, open_bmesh, read_bmesh, read_mesh
from ..blender.second_blender import SecondBlenderError, call_in_second_blender

_VOXEL_FACES_PER_CELL = (3.0, 2.2, 4.1)
"""QuadriFlow gives up on some meshes without saying why, and then often takes the same shape from other voxels."""
_FACES_PER_SQUARE_VOXEL = 1.45
"""A slanted surface crosses more voxels than a level one."""
_SAMPLES = 2000
_MAX_STRAY_SHARE = 0.06
"""Of a remesh, this much may lie away from the source. It allows for holes that were filled."""
_MAX_BARE_SHARE = 0.02


def lay_out_quads(faces: Faces, cell_count: int, way: str, progress: Progress) -> Task[Faces | None]:
    """Return about so many quads that fit a mesh whose faces point outward, or None if none are found in time.

    `way` is "solid", "sheet", or "voxels" for what is regular in voxels, as upright letters are.
    """
    with use_temporary_folder() as folder:
        with report_os_errors("Cannot write a temporary file"):
            _save(folder / "source.npz", faces)
        seconds = 60 + cell_count / 100 + len(faces) / 20_000
        with suppress(SecondBlenderError, FileNotFoundError):
            yield from call_in_second_blender(
                _write_quads, str(folder), cell_count, way, progress=progress, seconds=seconds
            )
            return _load(folder / "quads.npz")
    return None


def fits_source(remeshed: Faces, source: Faces, tolerance: float = 1) -> bool:
    """Return whether a remesh lies on its source, covers what can be seen of it, and has its size.

    `tolerance` is in widths of the remesh's faces.
    """
    width = tolerance * math.sqrt(remeshed.areas.mean())
    ends = [np.array([each.vertices.min(axis=0), each.vertices.max(axis=0)]) for each in (remeshed, source)]
    if not (np.abs(ends[0] - ends[1]).max() < 2.5 * width and remeshed.areas.sum() < 1.25 * source.areas.sum()):
        return False
    strays, _ = _measure_distances(remeshed, source)
    gaps, heights = _measure_distances(source, remeshed)
    # Where pieces cross, the faces within a closed remesh are hidden.
    is_hidden = (heights < -0.7 * gaps) & (remeshed.count_open_edges() == 0)
    return bool((strays > width).mean() < _MAX_STRAY_SHARE and ((gaps > width) & ~is_hidden).mean() < _MAX_BARE_SHARE)


def _measure_distances(faces: Faces, target: Faces) -> tuple[Floats, Floats]:
    """Return how far a sample of faces is from a target, and how far in front of its nearest face."""
    tree = make_bvh_tree(target.vertices, target)
    points = faces.centres[faces.sample_by_area(_SAMPLES)]
    places, normals = np.array([tree.find_nearest(point)[:2] for point in points.tolist()]).swapaxes(0, 1)
    return np.linalg.norm(points - places, axis=1), ((points - places) * normals).sum(axis=1)


def _write_quads(folder: str, cell_count: int, way: str) -> None:
    source = _load(Path(folder, "source.npz"))
    for quads in filter(None, _try_remeshers(source, cell_count, way)):
        quads = quads.select(quads.areas > np.median(quads.areas) * 1e-4)
        if fits_source(quads, source):
            _save(Path(folder, "quads.npz"), quads)
            return


def _try_remeshers(faces: Faces, cell_count: int, way: str) -> Iterator[Faces | None]:
    """Yield remeshes, the most regular first. Voxels close and clean a mesh, and QuadriFlow makes it regular."""
    filled = faces if way == "sheet" else _fill_holes(faces)
    for density in _VOXEL_FACES_PER_CELL if way == "solid" else ():
        closed = _run_voxel_remesh(filled, cell_count * density)
        if closed is None or not fits_source(closed, faces, math.sqrt(density)):
            break
        yield _run_quadriflow(closed, cell_count)
    if way != "voxels":
        yield _run_quadriflow(faces, cell_count)
    if way != "sheet" and (closed := _run_voxel_remesh(filled, cell_count)):
        yield _smooth(closed)


def _fill_holes(faces: Faces) -> Faces:
    with open_bmesh(faces) as mesh:
        patches = bmesh.ops.holes_fill(mesh, edges=[edge for edge in mesh.edges if edge.is_boundary], sides=0)
        bmesh.ops.poke(mesh, faces=patches["faces"])
        return read_bmesh(mesh)


def _smooth(faces: Faces) -> Faces:
    with open_bmesh(faces) as mesh:
        for _ in range(3):
            bmesh.ops.smooth_vert(
                mesh, verts=list(mesh.verts), factor=0.5, use_axis_x=True, use_axis_y=True, use_axis_z=True
            )
        return read_bmesh(mesh)


def _run_voxel_remesh(faces: Faces, face_count: float) -> Faces | None:
    """Hidden faces make the area a poor guide to the voxel's size, so the first result corrects it."""
    voxel_size = math.sqrt(faces.areas.sum() * _FACES_PER_SQUARE_VOXEL / face_count)
    for _ in range(2):
        with make_scratch_object(faces) as scratch, bpy.context.temp_override(object=scratch, active_object=scratch):
            mesh = cast(Mesh, scratch.data)
            mesh.remesh_voxel_size = voxel_size
            mesh.use_remesh_fix_poles = False
            bpy.ops.object.voxel_remesh()
            closed = read_mesh(cast(Mesh, scratch.data))
        if not len(closed):
            return None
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


def _save(path: Path, faces: Faces) -> None:
    np.savez(path, faces.vertices, faces.sizes, faces.corners)


def _load(path: Path) -> Faces:
    with np.load(path) as arrays:
        return Faces(*arrays.values())
