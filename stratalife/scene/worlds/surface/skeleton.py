"""The inside of a surface: which way each face points, and the skeleton that its past sinks to."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from mathutils import Vector
from mathutils.bvhtree import BVHTree

from ....engine.arrays import Floats
from ....engine.eased_links import ease_links
from ....engine.history import History
from ....engine.worlds.faces import Faces
from ....engine.worlds.surface import Surface
from ....engine.worlds.winding import find_flipped_faces
from ....recipe.worlds.surface import measure_cell_width
from ....tasks import Progress, Task
from ...blender.meshes import make_bvh_tree
from ...storage.world_attributes import WorldAttributes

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


def find_outside(faces: Faces, tree: BVHTree) -> tuple[Floats, bool]:
    """Return `Skeleton.sides` and `Skeleton.is_sheet`. The tree's vertices are in unit space."""
    sides = np.where(find_flipped_faces(faces), -1.0, 1.0)
    sample = faces.sample_by_area(_SAMPLED_RAYS)
    origins = to_unit_space(faces, faces.centres[sample])
    normals = faces.normals[sample] * sides[sample, None]
    inward, outward = (np.isfinite(_cast_rays(tree, origins, normals * sign)).mean() for sign in (-1, 1))
    is_sheet = bool(max(inward, outward) < _MIN_HIT_SHARE)
    return sides if is_sheet or inward >= outward else -sides, is_sheet


def to_unit_space(faces: Faces, points: Floats) -> Floats:
    """Trees and placements work in a space where the surface is centred and has a radius of 1."""
    return (points - faces.middle) / faces.radius


@lru_cache(maxsize=4)
def find_skeleton(surface: Surface) -> Skeleton:
    """Go halfway through the mesh from each cell, and smooth those points along the surface."""
    faces = surface.faces
    tree = make_bvh_tree(to_unit_space(faces, faces.vertices), faces)
    sides, is_sheet = find_outside(faces, tree)
    normals = (faces.normals * sides[:, None]).astype(np.float32)
    normals = surface.average_neighbours(normals, _NORMAL_ROUNDS, are_directions=True)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)

    distances = _cast_rays(tree, to_unit_space(faces, faces.centres), -normals)
    is_hit = np.isfinite(distances)
    distances[~is_hit] = np.median(distances[is_hit]) if not is_sheet and is_hit.any() else 0.4
    # Smoothing shrinks a thin part along its length, so one that is few cells thick gets few rounds.
    rounds = int(np.clip(np.median(distances) / measure_cell_width(faces), 2, _MAX_CORE_ROUNDS))
    halfway = to_unit_space(faces, faces.centres) - normals * distances[:, None] / 2
    cores = surface.average_neighbours(halfway.astype(np.float32), rounds)
    return Skeleton(sides, normals, cores, is_sheet)


@lru_cache(maxsize=4)
def measure_bulges(surface: Surface) -> Floats:
    """Return how far a smooth surface through the corners would rise above each cell's middle, in unit space."""
    faces = surface.faces
    normals = (faces.normals * find_skeleton(surface).sides[:, None])[faces.corner_faces]
    sums = np.column_stack([np.bincount(faces.corners, axis) for axis in normals.T])[faces.corners]
    spokes = (faces.vertices[faces.corners] - faces.centres[faces.corner_faces]) / faces.radius
    rises = np.einsum("ij,ij->i", sums, spokes) / np.linalg.norm(sums, axis=1).clip(1e-9) / 2
    bulges: Floats = faces.average_corners(rises[:, None])[:, 0].clip(0)
    return bulges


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
