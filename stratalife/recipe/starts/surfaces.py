"""Giving a recipe a mesh to play on."""

from typing import Any

import numpy as np

from ...engine.worlds.faces import Faces
from ...engine.worlds.surface import Surface
from ...errors import StratalifeError, warn_user
from ...formats.surfaces import write_faces
from ..run import apply_rule_bounds
from ..schema.recipe import Recipe
from ..worlds.registry import get_world_type
from ..worlds.surface import OWN_MESH, SurfaceType, get_surface

_MIN_FACES = 1000
_MIN_REGULAR_SHARE = 0.7
_MAX_AREA_RATIO = 25


def replace_surface(recipe: Recipe, faces: Faces) -> Recipe:
    """Return a recipe that plays on these faces, without the cells that were chosen in its old world."""
    faces.check_as_cells()
    values: dict[str, Any] = {"world.mesh": write_faces(faces.weld()), "run.changes": [], "highlight.cells": []}
    if recipe.start.kind != "empty":
        values |= {"start.kind": "random", "start.pattern": ""}
    if get_world_type(recipe).dimensions != 2:
        values |= {"run.rule": "", "start.region": 0}
    recipe = apply_rule_bounds(recipe).updated({**values, "world.kind": SurfaceType.key, "world.shape": OWN_MESH})
    if reason := explain_poor_fit(get_surface(recipe)):
        warn_user(f"Life may not last on this mesh, because {reason}. Remeshing gives it even cells.")
    return recipe


def explain_poor_fit(surface: Surface) -> str | None:
    """Return why Life would soon die on a surface, as a clause, or None if its faces suit Life."""
    if surface.cell_count < _MIN_FACES:
        return f"it is too coarse, with {surface.cell_count:,} faces"
    regular_share = (surface.neighbour_counts == surface.usual_neighbour_count).mean()
    if surface.usual_neighbour_count < 6:
        return f"most of its faces touch only {surface.usual_neighbour_count} others"
    if regular_share < _MIN_REGULAR_SHARE:
        return f"it is too irregular: only {regular_share:.0%} of its faces have the same number of neighbours"
    return None


def suits_life(faces: Faces) -> bool:
    """Return whether a mesh's faces can be used as they are: Life lasts on them, and they are of about one size."""
    try:
        faces.check_as_cells()
        if explain_poor_fit(Surface(faces.weld())):
            return False
    except StratalifeError:
        return False
    small, large = np.percentile(faces.areas, [5, 95])
    return bool(large <= small * _MAX_AREA_RATIO)
