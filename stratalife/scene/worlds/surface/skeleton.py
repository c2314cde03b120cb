"""The inside of a surface: which way each face points, and the skeleton that its past sinks to."""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import bmesh
import numpy as np
from mathutils import Vector
from mathutils.bvhtree import BVHTree

from ....engine.arrays import Floats
from ....engine.history import History
from ....engine.worlds.faces import Faces
from ....engine.worlds.surface import Surface
from ....recipe.worlds.surface import measure_cell_width
from ....tasks import Progress, Task
from ...figure.eased_links import ease_links
from ...figure.world_attributes import WorldAttributes
from .meshes import open_bmesh

_MIN_HIT_SHARE = 0.85
"""A mesh has an inside if at least this share of the rays cast into it meet it again."""
_SAMPLED_RAYS = 400
_NORMAL_ROUNDS = 2
_MAX_CORE_ROUNDS = 12


class Skeleton(NamedTuple):
    sides: Floats
    """(cells,) 1 if a face's corners run anticlockwise seen from outside, and otherwise -1."""
    normals: Floats
    """(cells, 3) outward, and smoothed."""
    cores: Floats
    """(cells, 3) the point of the skeleton under each cell."""
    is_sheet: bool
    """Whether the surface has no inside."""


def make_bvh_tree(vertices: Floats, faces: Faces) -> BVHTree:
    """Return a tree for casting rays at the faces, with their vertices at these positions."""
    corners = faces.corners.tolist()
    bounds = [*faces.first_corners.tolist(), len(corners)]
    return BVHTree.FromPolygons(vertices.tolist(), [corners[start:end] for start, end in pairwise(bounds)])


def find_outside(faces: Faces, tree: BVHTree) -> Floats | None:
    """Return `Skeleton.sides`, or None for a sheet. The tree's vertices are in unit space."""
    sides = _make_winding_consistent(faces)
    # Faces are sampled by area, so that a few large ones count for as much as many small ones.
    areas = np.cumsum(faces.areas)
    sample = np.searchsorted(areas, (np.arange(_SAMPLED_RAYS) + 0.5) / _SAMPLED_RAYS * areas[-1])
    origins = to_unit_space(faces, faces.centres[sample])
    normals = faces.normals[sample] * sides[sample, None]
    inward, outward = (np.isfinite(_cast_rays(tree, origins, normals * sign)).mean() for sign in (-1, 1))
    if max(inward, outward) < _MIN_HIT_SHARE:
        return None
    return sides if inward >= outward else -sides


def to_unit_space(faces: Faces, points: Floats) -> Floats:
    """Trees and placements work in a space where the surface is centred and has a radius of 1."""
    return (points - faces.middle) / faces.radius


@lru_cache(maxsize=4)
def find_skeleton(surface: Surface) -> Skeleton:
    """Go halfway through the mesh from each cell, and smooth those points along the surface."""
    faces = surface.faces
    tree = make_bvh_tree(to_unit_space(faces, faces.vertices), faces)
    outside = find_outside(faces, tree)
    sides = np.ones(len(faces)) if outside is None else outside
    normals = (faces.normals * sides[:, None]).astype(np.float32)
    normals = surface.average_neighbours(normals, _NORMAL_ROUNDS, are_directions=True)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)

    distances = _cast_rays(tree, to_unit_space(faces, faces.centres), -normals)
    is_hit = np.isfinite(distances)
    distances[~is_hit] = np.median(distances[is_hit]) if outside is not None and is_hit.any() else 0.4
    # Smoothing shrinks a thin part along its length, so one that is few cells thick gets few rounds.
    rounds = int(np.clip(np.median(distances) / measure_cell_width(faces), 2, _MAX_CORE_ROUNDS))
    halfway = to_unit_space(faces, faces.centres) - normals * distances[:, None] / 2
    cores = surface.average_neighbours(halfway.astype(np.float32), rounds)
    return Skeleton(sides, normals, cores, outside is None)


def compute_core_attribute(history: History) -> Task[WorldAttributes]:
    """Return each record's point of the skeleton, eased as its position is."""
    assert isinstance(history.world, Surface)
    yield Progress("Finding the skeleton", 0, 1)
    cores = find_skeleton(history.world).cores
    eased = yield from ease_links(history, locate_cells=lambda cells: cores.take(cells, axis=0))
    return WorldAttributes(by_record={"core": eased.place})


def _cast_rays(tree: BVHTree, origins: Floats, directions: Floats) -> Floats:
    """Return the distance from each face to where its ray meets the mesh again, or infinity."""
    distances = np.full(len(origins), np.inf)
    # A face that is not flat may lie a little way along its own ray.
    for index, (origin, direction) in enumerate(zip(origins.tolist(), directions.tolist(), strict=True)):
        position, _, _, distance = tree.ray_cast(origin, direction)
        if position is not None and distance < 0.01:
            start = position + Vector(direction) * 1e-4
            distance = tree.ray_cast(start, direction)[3]
        if distance is not None:
            distances[index] = distance
    return distances


def _make_winding_consistent(faces: Faces) -> Floats:
    """Return -1 for each face that must be flipped to agree with its neighbours, and 1 for the others."""
    edges = faces.corners.astype(np.int64) * len(faces.vertices) + faces.corners[faces.next_corners]
    # Faces that agree run along the edge between them in opposite directions. A Moebius strip has one seam that cannot.
    if len(np.unique(edges)) > 0.99 * len(edges):
        return np.ones(len(faces))
    with open_bmesh(faces) as mesh:
        bmesh.ops.recalc_face_normals(mesh, faces=list(mesh.faces))
        normals = np.array([face.normal for face in mesh.faces])
    sides: Floats = np.where((normals * faces.normals).sum(axis=1) < 0, -1.0, 1.0)
    return sides
