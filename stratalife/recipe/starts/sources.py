"""Starts made from pictures and meshes. A recipe keeps only the cells, so the source can be deleted."""

import numpy as np

from ...engine.arrays import Flags, Floats, Ints
from ...engine.worlds.world import World
from ...errors import StratalifeError
from ...formats.voxels import find_enclosed_cells
from ..run import apply_rule_bounds, parse_rule_setting
from ..schema.recipe import Recipe
from ..schema.value_types import Choice, Number
from ..worlds.registry import get_sides, get_world_type, make_world
from .pictures import locate_cells, normalize_pixels, sample_picture

CHANNELS = ("auto", "brightness", "alpha")
_MIN_FILLED_SHARE = 0.75
"""A disc fills 79% of the rectangle around it."""
_MIN_CONTRAST = 0.25
_MESH_SHARE_OF_VOLUME = 0.7
"""A mesh is scaled to this share of the volume's side, along the axis where it fits most tightly."""
_LUMINANCE_WEIGHTS = np.array([[0.21], [0.72], [0.07]], np.float32)


def start_from_pixels(
    recipe: Recipe, pixels: Floats, threshold: float = 0.5, invert: bool = False, channel: str = "auto"
) -> Recipe:
    """Return a recipe whose cells start alive where a picture is bright, or where it is opaque."""
    channel = Choice(CHANNELS).validate("The channel", channel)
    threshold = Number(0, 1).validate("The threshold", threshold)
    picture = normalize_pixels(pixels)
    recipe = apply_rule_bounds(recipe)
    world = _make_whole_world(recipe)
    cells = get_world_type(recipe).list_picture_cells(world, get_sides(recipe))

    levels, uses_alpha = measure_levels(picture, channel, invert)
    samples = sample_picture(levels, locate_cells(recipe, cells, *levels.shape[1::-1]), outside=np.nan)[:, 0]
    if np.isnan(samples).all():
        raise StratalifeError("No cell would live: the picture falls between the cells. Enlarge it, or the world.")
    alive = cells[samples < threshold if invert else samples >= threshold]
    if not len(alive):
        level_name = "opacity" if uses_alpha else "brightness"
        raise StratalifeError(
            f"No cell would live: over the cells, the picture's {level_name} runs from "
            f"{np.nanmin(samples):.2f} to {np.nanmax(samples):.2f}, and the threshold is {threshold:g}. "
            "Move the threshold between those, switch Invert, or use a larger world."
        )
    return start_from_cells(recipe, world, alive)


def measure_levels(picture: Floats, channel: str = "auto", invert: bool = False) -> tuple[Floats, bool]:
    """Return a picture's (height, width, 1) brightness or opacity, and whether it is the opacity."""
    alpha = picture[..., 3:]
    brightness = picture[..., :3] @ _LUMINANCE_WEIGHTS
    uses_alpha = _is_cut_out(alpha[..., 0] >= 0.5, brightness[..., 0]) if channel == "auto" else channel == "alpha"
    # By brightness, what is clear lives neither way.
    return alpha if uses_alpha else brightness * alpha + invert * (1 - alpha), uses_alpha


def _is_cut_out(is_opaque: Flags, brightness: Floats) -> bool:
    """Whether a picture's outline says more than what is in it. A photo's does not, even if it is round or padded."""
    if not is_opaque.any():
        return False
    box = np.prod([np.ptp(places) + 1 for places in np.nonzero(is_opaque)])
    is_plain_shape = is_opaque.sum() > _MIN_FILLED_SHARE * box
    has_content = np.ptp(brightness[is_opaque]) > _MIN_CONTRAST or is_opaque.mean() > 0.95
    return not (is_plain_shape and has_content)


def start_from_triangles(recipe: Recipe, triangles: Floats, invert: bool = False) -> Recipe:
    """Return a recipe whose cells start alive inside a closed surface, scaled and centred in the volume.

    `triangles` is (n, 3, 3): the three corners of each triangle.
    """
    recipe = apply_rule_bounds(recipe)
    world = _make_whole_world(recipe)
    if world.bounds is None or world.dimensions != 3:
        raise StratalifeError(f"A mesh fills a volume, and this is a {recipe.world.kind}. Press 3D first.")

    low = triangles.min(axis=(0, 1))
    high = triangles.max(axis=(0, 1))
    sides = np.array(world.bounds.size)
    scale = _MESH_SHARE_OF_VOLUME / max(float(((high - low) / sides).max()), 1e-12)
    is_inside = find_enclosed_cells((triangles - (low + high) / 2) * scale + sides / 2, world.bounds.size)
    alive = np.flatnonzero(is_inside.ravel(order="F") != invert)
    if not len(alive):
        raise StratalifeError(
            "No cell would live: the mesh is thinner than a cell. Thicken it, or use a larger volume."
        )
    return start_from_cells(recipe, world, alive)


def _make_whole_world(recipe: Recipe) -> World:
    """Return the recipe's world without its start region, so that a start can use all of it."""
    return make_world(recipe.updated({"start.region": 0}))


def start_from_cells(recipe: Recipe, world: World, cells: Ints) -> Recipe:
    """Return a recipe that starts from exactly these cells, without the old start's changes and picks."""
    rule = parse_rule_setting(recipe.run.rule, world)
    start_settings = get_world_type(recipe).make_start_settings(world, cells, rule)
    return recipe.updated({"run.changes": [], "highlight.cells": [], **start_settings})
