"""Giving a recipe a mesh to play on."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...engine.run import Run, StepSettings
from ...engine.starts import RandomStart
from ...engine.stepping import simulate
from ...engine.worlds.faces import Faces
from ...engine.worlds.surface import Surface
from ...errors import StratalifeError, warn_user
from ...formats.surfaces import write_faces
from ..run import apply_rule_bounds
from ..schema.recipe import Recipe
from ..schema.run_settings import OWN_MESH
from ..spreads import is_spread
from ..worlds.registry import get_world_type
from ..worlds.surface import SurfaceType, get_surface, list_udim_tiles

_MIN_FACES = 1000
_MAX_AREA_RATIO = 25
_TRIAL_GENERATIONS = 100
_MIN_CHANGING_SHARE = 0.005


def replace_surface(recipe: Recipe, faces: Faces) -> Recipe:
    """Return a recipe that plays on these faces, without the cells that were chosen in its old world."""
    faces = _to_cells(faces)
    values: dict[str, Any] = {
        "world.mesh": write_faces(faces),
        "run.changes": [],
        "run.influences": [],
        "start.points": [],
        "highlight.cells": [],
    }
    if recipe.start.kind not in ("empty", "points"):
        values |= {"start.kind": "random", "start.pattern": ""}
    if get_world_type(recipe).dimensions != 2 and not is_spread(recipe):
        values |= {"run.rule": "", "start.region": 0}
    recipe = apply_rule_bounds(recipe).updated({**values, "world.kind": SurfaceType.key, "world.shape": OWN_MESH})
    if (tiles := list_udim_tiles(recipe)) and recipe.start.tile not in (0, *tiles):
        recipe = recipe.updated({"start.tile": tiles[0]})
    if not is_spread(recipe) and not _does_life_last(get_surface(recipe)):
        warn_user(
            f"In a trial on these {len(faces):,} faces, Life came to a stop within {_TRIAL_GENERATIONS} generations. "
            "A remesh with more cells lets it last."
        )
    return recipe


def suits_life(faces: Faces) -> bool:
    """Return whether a mesh's faces can be used as they are: they are many, of about one size, and Life lasts."""
    try:
        faces = _to_cells(faces)
        small, large = np.percentile(faces.areas, [5, 95])
        return len(faces) >= _MIN_FACES and large <= small * _MAX_AREA_RATIO and _does_life_last(Surface(faces))
    except StratalifeError:
        return False


def _to_cells(faces: Faces) -> Faces:
    """Return the faces that can be cells, in the precision in which they are stored."""
    faces = replace(faces, vertices=faces.vertices.astype(np.float32)).clean()
    faces.check_precision()
    faces.check_as_cells()
    return faces


def _does_life_last(surface: Surface) -> bool:
    """Run the surface's own rule from random cells, and return whether more than still lifes and blinkers are left."""
    run = Run(surface, StepSettings(surface.default_rule), RandomStart(0.3), seed=1)
    history = simulate(run, _TRIAL_GENERATIONS, first=_TRIAL_GENERATIONS - 2)
    changed = np.setxor1d(history.alive(_TRIAL_GENERATIONS - 2), history.alive(_TRIAL_GENERATIONS))
    return len(changed) > _MIN_CHANGING_SHARE * surface.cell_count
