"""Surfaces and starts from the user's objects and mesh files. None of those is changed."""

from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter
from pathlib import Path

import bpy
import numpy as np
from bpy.types import Curve, Object
from mathutils import Matrix

from ....engine.arrays import Floats
from ....engine.randomness import Purpose, RandomDraws
from ....engine.worlds.faces import Faces, join_faces
from ....errors import StratalifeError, prefix_errors
from ....files import check_readable
from ....recipe.schema.recipe import Recipe
from ....recipe.starts.sources import start_from_cells
from ....recipe.starts.surfaces import replace_surface
from ....recipe.worlds.surface import get_surface
from ....tasks import Task
from ...new_scene import load_empty_scene
from ...output.blender_errors import translate_blender_errors
from ..placement import transform_points
from .meshes import evaluate_mesh, read_mesh
from .remesh import find_nearest_faces, remesh

MESH_IMPORTERS = {
    ".obj": "wm.obj_import",
    ".ply": "wm.ply_import",
    ".stl": "wm.stl_import",
    ".glb": "import_scene.gltf",
    ".gltf": "import_scene.gltf",
}


def read_objects(sources: Sequence[Object]) -> Faces:
    """Return the objects' faces, with their modifiers applied, as one mesh in the first one's space."""
    first = sources[0]
    to_first = first.matrix_world.inverted_safe()
    parts = [_read_object(each, Matrix() if each == first else to_first @ each.matrix_world) for each in sources]
    faces = join_faces(parts)
    with prefix_errors(first.name):
        faces.check_vertices()
    return faces


def make_surface_recipe(recipe: Recipe, faces: Faces, source: Object, cell_count: int | None) -> Task[Recipe]:
    """Return a task that gives a recipe these faces of an object: as they are, or remeshed to about so many."""
    name = source.name
    # Cells should be even as the user sees them, so an uneven scale is applied for the remesh.
    scale = np.abs(source.matrix_world.to_scale()[:]).clip(1e-6)
    is_lettering = source.type == "FONT" or (isinstance(source.data, Curve) and source.data.dimensions == "2D")
    if cell_count is not None:
        scaled = yield from remesh(replace(faces, vertices=faces.vertices * scale), cell_count, is_lettering)
        faces = replace(scaled, vertices=scaled.vertices / scale)
    with prefix_errors(name):
        return replace_surface(recipe, faces)


def read_mesh_file(path: Path) -> Faces:
    """Return all of a file's meshes as one, in world space. For the command line: it empties the scene."""
    check_readable(path)
    if path.suffix.lower() not in MESH_IMPORTERS:
        raise StratalifeError(f"Cannot read {path}: a mesh's name must end in {' or '.join(MESH_IMPORTERS)}.")
    scene = load_empty_scene()
    with translate_blender_errors(f"Cannot read {path}"):
        attrgetter(MESH_IMPORTERS[path.suffix.lower()])(bpy.ops)(filepath=str(path.resolve()))
    sources = [each for each in scene.objects if each.type == "MESH" and each.visible_get()]
    parts = [_read_object(source, source.matrix_world) for source in sources]
    if not any(parts):
        raise StratalifeError(f"Cannot read {path}: it has no faces, or is not the kind of file that its name says.")
    return join_faces(parts)


def read_vertex_group(source: Object, name: str) -> tuple[Faces, Floats]:
    """Return an object's faces, and the mean weight of each in a vertex group."""
    if name not in source.vertex_groups:
        raise StratalifeError(f"{source.name} has no vertex group named {name!r}.")
    index = source.vertex_groups[name].index
    with evaluate_mesh(source) as mesh:
        faces = read_mesh(mesh)
        vertices = mesh.vertices[:] if mesh else []
        weights = [sum(each.weight for each in vertex.groups if each.group == index) for vertex in vertices]
    if not (len(faces) and any(weights)):
        raise StratalifeError(f"No cell would live: the vertex group {name!r} has no weight.")
    return faces, faces.average_corners(np.array(weights)[faces.corners, None])[:, 0]


def start_from_weights(recipe: Recipe, faces: Faces, weights: Floats) -> Recipe:
    """Return a recipe whose cells start alive where these faces have weight, each as likely as its weight."""
    surface = get_surface(recipe)
    if not np.array_equal(faces.sizes, surface.faces.sizes):
        weights = weights[find_nearest_faces(faces, surface.faces.centres)]
    draws = RandomDraws(recipe.run.seed, 0).draw_bits(Purpose.VERTEX_GROUP, len(weights)) / 2**64
    cells = np.flatnonzero(draws < weights)
    if not len(cells):
        raise StratalifeError("No cell would live: the vertex group covers too little of the surface.")
    # A solid area dies at once.
    return start_from_cells(recipe.updated({"start.fill": recipe.start.density}), surface, cells)


def _read_object(source: Object, matrix: Matrix) -> Faces:
    with evaluate_mesh(source) as mesh:
        faces = read_mesh(mesh)
    return replace(faces, vertices=transform_points(faces.vertices, matrix))
