"""Surfaces and starts from the user's objects."""

import math
from dataclasses import replace

import numpy as np
from bpy.types import Curve, Object

from ...engine.arrays import Floats
from ...engine.randomness import Purpose, RandomDraws
from ...engine.worlds.cover import cover
from ...engine.worlds.faces import Faces
from ...errors import StratalifeError, prefix_errors
from ...recipe.schema.features import Feature
from ...recipe.schema.recipe import Recipe
from ...recipe.schema.value_types import Integer
from ...recipe.spreads import is_spread
from ...recipe.starts.sources import start_from_cells
from ...recipe.starts.surfaces import replace_surface
from ...recipe.worlds.registry import get_sides, get_world_type
from ...recipe.worlds.surface import MAX_COVER_CELLS, MIN_COVER_CELLS, get_surface
from ...tasks import Task
from ..blender.meshes import evaluate_mesh, find_nearest, read_mesh, triangulate
from .remesh import remesh

_MIN_SPREAD_CELLS = 20_000


def make_surface_recipe(recipe: Recipe, faces: Faces, source: Object, cell_count: int | None) -> Task[Recipe]:
    """Return a task that gives a recipe these faces of an object: as they are, or remeshed to about so many."""
    name = source.name
    # Cells should be even as the user sees them, so an uneven scale is applied for the remesh.
    scale = np.abs(source.matrix_world.to_scale()[:]).clip(1e-6)
    is_lettering = source.type == "FONT" or (isinstance(source.data, Curve) and source.data.dimensions == "2D")
    if cell_count is not None:
        scaled = yield from lay_cells(recipe, replace(faces, vertices=faces.vertices * scale), cell_count, is_lettering)
        faces = replace(scaled, vertices=scaled.vertices / scale)
    with prefix_errors(name):
        return replace_surface(recipe, faces)


def lay_cells(recipe: Recipe, faces: Faces, count: int, is_lettering: bool = False) -> Task[Faces]:
    """Return about so many cells on a mesh. Chance hides their grain, so a spread needs no even quads."""
    if not is_spread(recipe):
        return (yield from remesh(faces, count, is_lettering))
    count = Integer(MIN_COVER_CELLS, MAX_COVER_CELLS).validate("The number of cells", count)
    faces = replace(faces, uvs=None).clean()
    if not len(faces):
        raise StratalifeError("It has no faces to grow on.")
    return (yield from cover(triangulate(faces).weld().clean(), count))


def count_spread_cells(recipe: Recipe) -> int:
    """Return the cells that a spread gets on another mesh: as many as on its own, if those are fine enough."""
    return (
        max(math.prod(get_sides(recipe)), _MIN_SPREAD_CELLS)
        if get_world_type(recipe).has(Feature.FACES)
        else _MIN_SPREAD_CELLS
    )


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
