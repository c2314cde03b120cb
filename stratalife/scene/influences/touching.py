"""Which cells an object, a vertex group or an image touches in the current frame."""

import numpy as np
from bpy.types import Curve, Image, Object
from mathutils import Vector
from mathutils.bvhtree import BVHTree

from ...engine.arrays import Flags, Floats, Ints
from ...engine.worlds.faces import Faces
from ...recipe.starts.pictures import locate_cells, normalize_pixels, sample_picture
from ...recipe.starts.sources import measure_levels
from ...recipe.worlds.world_type import PictureAreas
from ..blender.meshes import (
    evaluate_mesh,
    find_nearest,
    interpolate_in_triangles,
    make_bvh_tree,
    read_mesh,
    read_triangles,
    read_uvs,
)
from ..figure.figure import Figure
from ..sources.objects import has_surface, read_objects
from ..sources.pictures import read_pixels
from ..sources.surfaces import read_vertex_group
from ..worlds.placement import transform_points

_RAY = Vector((0.137, 0.291, 0.947))
"""It lines up with no side or edge of an ordinary model."""
_MAX_CROSSINGS = 64


def find_touched(owner: Object, points: Floats, cell_width: float, distance: float) -> Flags:
    """Return which points of the world lie inside an object or within a distance of it. At 0, that suits the object."""
    if not has_surface(owner):
        radius = distance or owner.empty_display_size * owner.matrix_world.median_scale
        is_near: Flags = ((points - np.array(owner.matrix_world.translation)) ** 2).sum(axis=1) < radius**2
        return is_near & (owner.type == "EMPTY")
    faces = read_objects([owner]) if owner.type != "FONT" or owner.data.body.strip() else read_mesh(None)  # type: ignore[union-attr]
    if not len(faces):
        return np.zeros(len(points), bool)
    if isinstance(owner.data, Curve) and np.ptp(faces.vertices[:, 2]) < 1e-6 * faces.radius:
        return _find_under_lettering(owner, faces, points, cell_width, distance)

    distance = distance or cell_width * 0.6
    origin = np.array(owner.matrix_world.translation)
    vertices = transform_points(faces.vertices, owner.matrix_world) - origin
    low, high = vertices.min(axis=0) - distance + origin, vertices.max(axis=0) + distance + origin
    near = np.arange(len(points))
    for axis in range(3):
        values = points[near, axis]
        near = near[(values > low[axis]) & (values < high[axis])]
    is_touched = np.zeros(len(points), bool)
    if len(near):
        tree = make_bvh_tree(vertices, faces)
        step = float((high - low).max()) * 1e-5
        is_touched[near] = [
            tree.find_nearest(point, distance)[0] is not None or _is_inside(tree, Vector(point), step)
            for point in (points[near] - origin).tolist()
        ]
    return is_touched


def weigh_by_vertex_group(owner: Object, name: str, points: Floats) -> Floats:
    faces, weights = read_vertex_group(owner, name)
    return weights[find_nearest(faces, transform_points(points, owner.matrix_world.inverted_safe()))[0]]


def weigh_by_image(image: Image, figure: Figure, owner: Object | None, cells: Ints, points: Floats) -> Floats:
    """Lay an image on through the UV map of the object that the figure follows, or else as a start's would be."""
    levels, _ = measure_levels(normalize_pixels(read_pixels(image)))
    height, width, _ = levels.shape
    uvs = _find_uvs(owner, points) if owner else None
    if uvs is None:
        areas = locate_cells(figure.stored_recipe, cells, width, height)
    else:
        areas = PictureAreas(uvs[:, 0] % 1 * width, (1 - uvs[:, 1] % 1) * height, 0, 0)
    return sample_picture(levels, areas, outside=0)[:, 0]


def _find_uvs(owner: Object, points: Floats) -> Floats | None:
    with evaluate_mesh(owner) as mesh:
        uvs = read_uvs(mesh) if mesh else None
        if mesh is None or uvs is None:
            return None
        faces, corners = read_mesh(mesh), read_triangles(mesh, "loops")
    triangles = Faces(faces.vertices, np.full(len(corners), 3), faces.corners[corners].ravel())
    found, nearest = find_nearest(triangles, transform_points(points, owner.matrix_world.inverted_safe()))
    weights = interpolate_in_triangles(faces.vertices[faces.corners[corners[found]]], nearest)
    places: Floats = np.einsum("ni,nij->nj", weights, uvs[corners[found]])
    return places


def _find_under_lettering(owner: Object, faces: Faces, points: Floats, cell_width: float, distance: float) -> Flags:
    """Flat text is stamped along its own Z axis, by default as far as the figure's middle."""
    local = transform_points(points, owner.matrix_world.inverted_safe())
    depths = local[:, 2] * owner.matrix_world.col[2].xyz.length
    distance = distance or abs(depths.min() + depths.max()) / 2 + cell_width
    low, high = faces.vertices.min(axis=0)[:2], faces.vertices.max(axis=0)[:2]
    is_touched: Flags = (np.abs(depths) < distance) & ((local[:, :2] > low) & (local[:, :2] < high)).all(axis=1)
    tree = make_bvh_tree(faces.vertices, faces)
    is_touched[is_touched] = [
        tree.ray_cast((x, y, 1), (0, 0, -1))[0] is not None for x, y in local[is_touched, :2].tolist()
    ]
    return is_touched


def _is_inside(tree: BVHTree, point: Vector, step: float) -> bool:
    """Rays in two opposite directions must each cross the surface an odd number of times, so a sheet has no inside."""
    for direction in (_RAY, -_RAY):
        crossings = 0
        start = point
        while crossings < _MAX_CROSSINGS and (hit := tree.ray_cast(start, direction)[0]) is not None:
            crossings += 1
            start = hit + direction * step
        if crossings % 2 == 0:
            return False
    return True
