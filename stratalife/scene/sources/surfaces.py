"""Surfaces and starts from the user's objects."""

from dataclasses import replace

import numpy as np
from bpy.types import Curve, Object

from ...engine.arrays import Floats
from ...engine.randomness import Purpose, RandomDraws
from ...engine.worlds.faces import Faces
from ...errors import StratalifeError, prefix_errors
from ...recipe.schema.recipe import Recipe
from ...recipe.starts.sources import start_from_cells
from ...recipe.starts.surfaces import replace_surface
from ...recipe.worlds.surface import get_surface
from ...tasks import Task
from ..blender.meshes import evaluate_mesh, find_nearest, read_mesh
from .remesh import remesh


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
        weights = weights[find_nearest(faces, surface.faces.centres)[0]]
    draws = RandomDraws(recipe.run.seed, 0).draw_bits(Purpose.VERTEX_GROUP, len(weights)) / 2**64
    cells = np.flatnonzero(draws < weights)
    if not len(cells):
        raise StratalifeError("No cell would live: the vertex group covers too little of the surface.")
    # A solid area dies at once.
    return start_from_cells(recipe.updated({"start.fill": recipe.start.density}), surface, cells)
