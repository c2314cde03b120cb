"""Overgrowing the user's object from points that they choose."""

from collections.abc import Sequence

import bpy
import numpy as np
from bpy.types import Object

from ...engine.worlds.cover import number_face_pieces
from ...errors import StratalifeError
from ...formats.touches import NO_TOUCHES
from ...recipe.run import find_start_cells
from ...recipe.schema.features import Feature
from ...recipe.schema.recipe import Recipe, get_setting
from ...recipe.spreads import is_spread
from ...recipe.worlds.registry import get_world_type
from ...recipe.worlds.surface import get_surface
from ...tasks import Task
from ..figure.figure import Figure
from ..sources.objects import read_objects
from ..sources.surfaces import count_spread_cells, make_surface_recipe
from ..worlds.placement import transform_points
from .data import FigureData, compute_figure_data
from .masking import check_maskable
from .on_objects import show_present_alone
from .runs import compute_change

DEFAULT_PRESET = "overgrow"


def overgrows(recipe: Recipe) -> bool:
    """Return whether a recipe is for a spread that lies on an object."""
    return is_spread(recipe) and get_world_type(recipe).has(Feature.FACES) and not recipe.view.skin


def compute_overgrowth(
    recipe: Recipe, owner: Object, points: Sequence[Sequence[float]] = (), cell_count: int | None = None
) -> Task[FigureData]:
    """Run a spread on an object, from the cells nearest to points of the world. It is for `create_on_object`."""
    if not is_spread(recipe):
        raise StratalifeError("Overgrowing needs the rule Spread, as in the presets overgrow, roots, lava and frost.")
    check_maskable(owner)
    bpy.context.view_layer.update()
    in_world = np.array(get_setting("start.points").read(np.array(points, object).tolist())).reshape(-1, 3)
    local = transform_points(in_world, owner.matrix_world.inverted_safe())
    recipe = yield from _lay_on(recipe, owner, cell_count)
    recipe = _start_from(recipe, local.tolist(), owner).updated({"view.source": ""})
    if recipe.playback.end_frame and not recipe.playback.start_frame:
        # A preset counts from frame 1.
        end_frame = max(recipe.playback.end_frame + bpy.context.scene.frame_start - 1, 0)
        recipe = recipe.updated({"playback.end_frame": end_frame})
    return (yield from compute_figure_data(recipe))


def compute_other_growth(figure: Figure, recipe: Recipe, owner: Object) -> Task[FigureData]:
    """Run another preset on a figure's object. Its starts, its influences and its frames stay."""
    old = figure.recipe
    recipe = yield from _lay_on(recipe, owner, None)
    tables = [table | ({} if recipe.world == old.world else {"cells": NO_TOUCHES}) for table in old.run.influences]
    values = {"start.points": old.start.points, "run.influences": tables, "view.source": owner.name}
    if old.playback.end_frame:
        values |= {f"playback.{name}": getattr(old.playback, name) for name in ("start_frame", "end_frame")}
    return (yield from compute_figure_data(recipe.updated(values)))


def compute_starts(figure: Figure, point: Sequence[float], add: bool) -> Task[FigureData]:
    """Start a figure from a point of its world's own space, in place of its other starts or as well."""
    recipe = figure.stored_recipe
    kept: list[Sequence[float]] = []
    if add and recipe.start.kind == "points":
        kept = list(recipe.start.points) or figure.world.centres(find_start_cells(recipe, figure.world)).tolist()
    return compute_change(figure, _start_from(recipe, [*kept, list(point)], figure.source), 0)


def _start_from(recipe: Recipe, points: list[Sequence[float]], owner: Object | None) -> Recipe:
    """Each letter of a text that has no start gets one, at its lower left."""
    recipe = recipe.updated({"start.kind": "points", "start.points": points})
    if owner is None or owner.type != "FONT":
        return recipe
    surface = get_surface(recipe)
    centres = surface.faces.centres
    pieces = number_face_pieces(surface.faces)
    bare = np.setdiff1d(pieces, pieces[find_start_cells(recipe, surface)] if points else [])
    corners = [np.where(pieces == piece, centres @ (1, 1, -0.1), np.inf).argmin() for piece in bare]
    return recipe.updated({"start.points": [*points, *centres[corners].tolist()]})


def _lay_on(recipe: Recipe, owner: Object, cell_count: int | None) -> Task[Recipe]:
    count = count_spread_cells(recipe) if cell_count is None else cell_count
    return show_present_alone((yield from make_surface_recipe(recipe, read_objects([owner]), owner, count)))
