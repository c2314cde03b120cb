"""Between Blender's meshes and `Faces`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import pairwise
from typing import Any, cast

import bmesh
import bpy
import numpy as np
from bpy.types import Mesh, Object
from mathutils.bvhtree import BVHTree
from numpy.typing import NDArray

from ...engine.arrays import Floats, Ints
from ...engine.worlds.faces import UDIM_TILES, Faces
from ...errors import StratalifeError

SURFACE_TYPES = ("MESH", "CURVE", "SURFACE", "FONT", "META")


def read_mesh(mesh: Mesh | None) -> Faces:
    """Return a mesh's faces, with their places in the UV map that renders."""
    if mesh is None:
        return Faces(np.empty((0, 3)), np.empty(0, int), np.empty(0, int))
    vertices = _read_array(mesh.vertices, "co", np.float32).reshape(-1, 3)
    sizes = _read_array(mesh.polygons, "loop_total", np.intc, 1)
    faces = Faces(vertices, sizes, _read_array(mesh.loops, "vertex_index", np.intc, 1))
    uvs = read_uvs(mesh)
    if uvs is None or not len(faces):
        return faces

    middles = faces.average_corners(uvs)
    # A UDIM layout keeps each face within a tile. Any other map that goes past 1 is meant to repeat.
    tiles = np.floor(middles)
    is_within = (np.abs(uvs - 0.5 - tiles[faces.corner_faces]) < 0.501).all(axis=1)
    is_udim = is_within.mean() > 0.999 and (tiles >= 0).all() and (tiles < UDIM_TILES).all()
    return replace(faces, uvs=middles if is_udim else middles - tiles)


def read_triangles(mesh: Mesh, field: str = "vertices") -> Ints:
    """Return the (triangles, 3) vertices, or the "loops", of the triangles that Blender draws."""
    return _read_array(mesh.loop_triangles, field, np.intc).reshape(-1, 3)


def read_normals(mesh: Mesh) -> Floats:
    return _read_array(mesh.vertex_normals, "vector", np.float32).reshape(-1, 3)


def read_uvs(mesh: Mesh) -> Floats | None:
    """Return each corner's place in the UV map that renders, if there is one."""
    layer = next((each for each in mesh.uv_layers if each.active_render), mesh.uv_layers.active)
    if layer is None:
        return None
    uvs: Floats = np.nan_to_num(_read_array(layer.uv, "vector", np.float32, 2).reshape(-1, 2))
    return uvs


def triangulate(faces: Faces) -> Faces:
    with make_scratch_object(faces) as scratch:
        corners = read_triangles(cast(Mesh, scratch.data)).ravel()
    return Faces(faces.vertices, np.full(len(corners) // 3, 3), corners)


@contextmanager
def evaluate_mesh(source: Object) -> Iterator[Mesh | None]:
    """Yield an object's mesh with its modifiers applied, or None if it has none, as empty text has."""
    if source.type not in SURFACE_TYPES:
        raise StratalifeError(f"{source.name} has no surface. Choose a mesh, text, curve or metaball.")
    evaluated = source.evaluated_get(bpy.context.evaluated_depsgraph_get())
    try:
        yield evaluated.to_mesh()
    finally:
        evaluated.to_mesh_clear()


def make_mesh(name: str, faces: Faces) -> Mesh:
    mesh = bpy.data.meshes.new(name)
    mesh.vertices.add(len(faces.vertices))
    mesh.loops.add(len(faces.corners))
    mesh.polygons.add(len(faces))
    mesh.vertices.foreach_set("co", faces.vertices.astype(np.float32).ravel())
    mesh.loops.foreach_set("vertex_index", faces.corners.astype(np.intc))
    mesh.polygons.foreach_set("loop_start", faces.first_corners.astype(np.intc))
    mesh.update(calc_edges=True)
    return mesh


@contextmanager
def make_scratch_object(faces: Faces) -> Iterator[Object]:
    """Yield an object with these faces, which is in no scene and is removed afterward."""
    scratch = bpy.data.objects.new("Stratalife Scratch", make_mesh("Stratalife Scratch", faces))
    try:
        yield scratch
    finally:
        bpy.data.batch_remove([scratch, scratch.data])


@contextmanager
def open_bmesh(faces: Faces) -> Iterator[bmesh.types.BMesh]:
    mesh = bmesh.new()
    try:
        with make_scratch_object(faces) as scratch:
            mesh.from_mesh(cast(Mesh, scratch.data))
        yield mesh
    finally:
        mesh.free()


def read_bmesh(mesh: bmesh.types.BMesh) -> Faces:
    scratch = bpy.data.meshes.new("Stratalife Scratch")
    try:
        mesh.to_mesh(scratch)
        return read_mesh(scratch)
    finally:
        bpy.data.meshes.remove(scratch)


def _read_array(items: Any, name: str, dtype: type[np.generic], width: int = 3) -> NDArray[Any]:
    values = np.empty(len(items) * width, dtype)
    items.foreach_get(name, values)
    return values


def make_bvh_tree(vertices: Floats, faces: Faces) -> BVHTree:
    """Return a tree for casting rays at the faces, with their vertices at these positions."""
    corners = faces.corners.tolist()
    bounds = [*faces.first_corners.tolist(), len(corners)]
    return BVHTree.FromPolygons(vertices.tolist(), [corners[start:end] for start, end in pairwise(bounds)])


def find_nearest(faces: Faces, points: Floats) -> tuple[Ints, Floats]:
    """Return the face that is nearest to each point, and the nearest point on it."""
    # The tree has single precision, so it works near the origin.
    tree = make_bvh_tree((faces.vertices - faces.middle) / faces.radius, faces)
    found = [tree.find_nearest(point) for point in ((points - faces.middle) / faces.radius).tolist()]
    nearest = np.array([each[0][:] for each in found]).reshape(-1, 3)
    return np.array([each[2] for each in found], np.intp), nearest * faces.radius + faces.middle


def interpolate_in_triangles(triangles: Floats, points: Floats) -> Floats:
    """Return the (n, 3) weights of the corners of (n, 3, 3) triangles that give these points."""
    spokes = triangles.astype(float) - points[:, None]
    areas = np.linalg.norm(np.cross(np.roll(spokes, -1, axis=1), np.roll(spokes, -2, axis=1)), axis=2)
    # On a triangle with no area, the nearest corner serves.
    is_flat = areas.sum(axis=1) <= 1e-7 * (spokes**2).sum(axis=(1, 2))
    areas[is_flat] = np.eye(3)[(spokes[is_flat] ** 2).sum(axis=2).argmin(axis=1)]
    weights: Floats = areas / areas.sum(axis=1, keepdims=True)
    return weights
