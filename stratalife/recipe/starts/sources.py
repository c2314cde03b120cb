"""Starts made from the user's own things. Only the cells are kept, so the source may go."""

import numpy as np

from ...engine.arrays import Floats, Ints
from ...engine.worlds.world import World
from ...errors import StratalifeError
from ...formats.voxels import find_enclosed_cells
from ..run import parse_rule_setting
from ..schema.recipe import Recipe
from ..schema.value_types import Number
from ..worlds.registry import get_sides, get_world_type, make_world
from .pictures import normalize_pixels, sample_picture

_SHARE_OF_VOLUME = 0.7


def start_from_pixels(recipe: Recipe, pixels: Floats, threshold: float = 0.5, invert: bool = False) -> Recipe:
    """Cells live where a picture is bright, or where it is opaque if it has a transparent background."""
    threshold = Number(0, 1).validate("The threshold", threshold)
    picture, world, sides = normalize_pixels(pixels), _whole_world(recipe), get_sides(recipe)
    cut_out = picture[..., 3].min() < 0.5
    value = picture[..., 3:] if cut_out else picture[..., :3] @ np.array([[0.21], [0.72], [0.07]], np.float32)
    cells = get_world_type(recipe).list_picture_cells(world, sides)
    found = sample_picture(value, recipe, cells, outside=np.nan)[:, 0]
    alive = cells[found < threshold if invert else found >= threshold]
    if not len(alive):
        raise StratalifeError(
            f"No cell would live: over the cells, the picture's {'opacity' if cut_out else 'brightness'} runs from "
            f"{np.nanmin(found):.2f} to {np.nanmax(found):.2f}, and the threshold is {threshold:g}. "
            "Move the threshold between those, switch Invert, or use a larger world."
        )
    return _starting_with(recipe, world, alive)


def start_from_lettering(recipe: Recipe, letters: Floats, threshold: float = 0.5, invert: bool = False) -> Recipe:
    """From a (height, width) picture of a line of text. On the sphere it runs across the usual view."""
    return start_from_pixels(recipe, get_world_type(recipe).frame_lettering(letters), threshold, invert)


def start_from_triangles(recipe: Recipe, triangles: Floats, invert: bool = False) -> Recipe:
    """Fill a closed surface of (n, 3, 3) corners, which is scaled to stand in the middle of the volume."""
    world = _whole_world(recipe)
    if world.bounds is None or world.dimensions != 3:
        raise StratalifeError(f"A mesh fills a volume, and this is a {recipe.world.kind}. Press 3D first.")
    low, high, sides = triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1)), np.array(world.bounds.size)
    scale = _SHARE_OF_VOLUME / max(float(((high - low) / sides).max()), 1e-12)
    filled = find_enclosed_cells((triangles - (low + high) / 2) * scale + sides / 2, world.bounds.size)
    alive = np.flatnonzero(filled.ravel(order="F") != invert)
    if not len(alive):
        raise StratalifeError(
            "No cell would live: the mesh is thinner than a cell. Thicken it, or use a larger volume."
        )
    return _starting_with(recipe, world, alive)


def _whole_world(recipe: Recipe) -> World:
    return make_world(recipe.updated({"start.region": 0}))


def _starting_with(recipe: Recipe, world: World, cells: Ints) -> Recipe:
    rule = parse_rule_setting(recipe.run.rule, world.dimensions)
    start = get_world_type(recipe).make_start_settings(world, cells, rule)
    return recipe.updated({"run.changes": [], "highlight.cells": [], **start})
