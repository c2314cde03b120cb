"""Noticing and undoing a transform that has been applied to a figure's mesh, as Apply Scale and Set Origin do.

The trees need each record at its cell's centre, and an open plane has no other note of which cell that is.
"""

import bpy
import numpy as np
from bpy.types import Mesh
from mathutils import Matrix

from ...engine.arrays import Floats
from ...engine.worlds.world import World
from ...errors import StratalifeError
from ..blender.attributes import get_values
from . import history_mesh

_TOLERANCE = 1e-3


def check_in_place(mesh: Mesh, world: World) -> None:
    """Raise an error if a few samples of an intact mesh are not at their cells. Quick enough for every redraw."""
    if not len(mesh.vertices):
        return
    if world.cell_count is None:
        vertices, cells = history_mesh.read_cell_samples(mesh) or ([], np.empty(0, np.int64))
    else:
        vertices = history_mesh.spread_samples(len(mesh.vertices)).tolist()
        values = get_values(mesh.attributes["cell"])
        cells = np.array([values[vertex].value for vertex in vertices], int).clip(0, world.cell_count - 1)

    positions = np.array([mesh.vertices[vertex].co[:] for vertex in vertices if vertex < len(mesh.vertices)])
    if positions.size != 3 * len(cells) or not np.allclose(
        positions.reshape(-1, 3), world.centres(cells), rtol=0, atol=_TOLERANCE
    ):
        raise StratalifeError(
            "The figure's mesh has been moved, rotated or scaled, as Apply and Set Origin do, which spoils its "
            "picture. Press Rebuild, which gives that transform back to the object."
        )


def undo_applied_transform(mesh: Mesh, centres: Floats) -> None:
    """If one transform took the vertices from `centres` to where they are, move it from the mesh to its objects."""
    positions = history_mesh.read_values(mesh, "position", mesh.vertices).reshape(-1, 3)
    if positions.shape != centres.shape or np.allclose(positions, centres, rtol=0, atol=_TOLERANCE):
        return
    transform = _fit_transform(centres.astype(float), positions.astype(float))
    if transform is None:
        return
    inverse = transform.inverted()
    mesh.transform(inverse, shape_keys=True)
    for owner in bpy.data.objects:
        if owner.data == mesh:
            owner.matrix_basis = owner.matrix_basis @ transform
            for child in owner.children:
                child.matrix_parent_inverse = inverse @ child.matrix_parent_inverse


def _fit_transform(before: Floats, after: Floats) -> Matrix | None:
    """Return the affine transform that takes each point to its counterpart, if there is one that can be undone."""
    sources = before - before.mean(axis=0)
    targets = after - after.mean(axis=0)
    linear, _, rank, _ = np.linalg.lstsq(sources, targets, rcond=1e-6)
    if rank < 2 or not np.abs(sources @ linear - targets).max() <= 1e-4 * np.abs(after).max():
        return None
    if rank == 2:
        # Flat points do not show the scale across their plane, so it is taken to be the mean of the other two.
        _, _, (first, second, _) = np.linalg.svd(sources.T @ sources)
        normal = np.cross(first @ linear, second @ linear)
        linear += np.outer(np.cross(first, second), normal / max(float(np.linalg.norm(normal)), 1e-30) ** 0.5)
    if np.linalg.matrix_rank(linear, 1e-6 * np.abs(linear).max()) < 3:
        return None
    translation = after.mean(axis=0) - before.mean(axis=0) @ linear
    return Matrix([*np.column_stack([linear.T, translation]).round(6).tolist(), [0, 0, 0, 1]])
