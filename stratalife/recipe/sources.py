"""Starts made from the user's own things. Only the cells are kept, so the source may go."""

import numpy as np

from ..engine.arrays import Floats, Ints
from ..engine.grid import Grid
from ..engine.lattice import Lattice
from ..engine.sphere import Sphere
from ..engine.world import World
from ..errors import StratalifeError
from ..formats.pattern import Pattern
from ..formats.rle import write_rle
from ..formats.rules import write_rule
from ..formats.voxels import inside
from .kinds import Number
from .pictures import checked_pixels, sampled
from .placing import write_net
from .running import rule_of
from .schema import Recipe
from .views import USUAL_VIEWS
from .worlds import bounds_of, sides_of, world_of

_THICKNESS = 3
"""Of a picture in a volume."""

_LETTERING_DEGREES = 112
_SHARE_OF_VOLUME = 0.7


def from_pixels(recipe: Recipe, pixels: Floats, threshold: float = 0.5, invert: bool = False) -> Recipe:
    """Cells live where a picture is bright, or where it is opaque if it has a transparent background."""
    threshold = Number(0, 1).checked("The threshold", threshold)
    picture, world, sides = checked_pixels(pixels), _whole_world(recipe), sides_of(recipe)
    cut_out = picture[..., 3].min() < 0.5
    value = picture[..., 3:] if cut_out else picture[..., :3] @ np.array([[0.21], [0.72], [0.07]], np.float32)
    cells = world.block((sides[0], _THICKNESS, sides[2])) if world.dimensions == 3 else world.arena
    found = sampled(value, world, sides, cells, outside=np.nan)[:, 0]
    alive = cells[found < threshold if invert else found >= threshold]
    if not len(alive):
        raise StratalifeError(
            f"No cell would live: over the cells, the picture's {'opacity' if cut_out else 'brightness'} runs from "
            f"{np.nanmin(found):.2f} to {np.nanmax(found):.2f}, and the threshold is {threshold:g}. "
            "Move the threshold between those, switch Invert, or use a larger world."
        )
    return _starting_with(recipe, world, alive)


def from_lettering(recipe: Recipe, letters: Floats, threshold: float = 0.5, invert: bool = False) -> Recipe:
    """From a (height, width) picture of a line of text. On the sphere it runs across the usual view."""
    if recipe.world.kind == "sphere":
        height, width = letters.shape
        tall, (around, up) = max(round(width * 180 / _LETTERING_DEGREES), 3 * height), USUAL_VIEWS["sphere"]
        letters = np.pad(letters, (((tall - height) // 2,) * 2, ((2 * tall - width) // 2,) * 2))
        letters = np.roll(letters, (round(-up / 360 * tall), round(around / 180 * tall)), axis=(0, 1))
    return from_pixels(recipe, letters, threshold, invert)


def from_triangles(recipe: Recipe, triangles: Floats, invert: bool = False) -> Recipe:
    """Fill a closed surface of (n, 3, 3) corners, which is scaled to stand in the middle of the volume."""
    world = _whole_world(recipe)
    if not isinstance(world, Grid) or world.dimensions != 3:
        raise StratalifeError(f"A mesh fills a volume, and this is a {recipe.world.kind}. Press 3D first.")
    low, high, sides = triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1)), np.array(world.size)
    scale = _SHARE_OF_VOLUME / max(float(((high - low) / sides).max()), 1e-12)
    filled = inside((triangles - (low + high) / 2) * scale + sides / 2, world.size)
    alive = np.flatnonzero(filled.ravel(order="F") != invert)
    if not len(alive):
        raise StratalifeError(
            "No cell would live: the mesh is thinner than a cell. Thicken it, or use a larger volume."
        )
    return _starting_with(recipe, world, alive)


def _whole_world(recipe: Recipe) -> World:
    return world_of(recipe.updated({"start.region": 0}))


def _starting_with(recipe: Recipe, world: World, cells: Ints) -> Recipe:
    if isinstance(world, Sphere):
        start = {"start.kind": "net", "start.pattern": write_net(world, cells)}
    else:
        assert isinstance(world, Lattice)
        rule = write_rule(rule_of(recipe.run.rule, world.dimensions), world.dimensions)
        bounds = bounds_of(world) if world.dimensions == 3 else None
        start = {
            "start.kind": "pattern",
            "start.pattern": write_rle(Pattern.of(world.coordinates(cells), rule=rule, bounds=bounds)),
        }
    return recipe.updated({**start, "run.changes": [], "highlight.cells": []})
