"""The world that a recipe describes, and the cells that it names there."""

from collections.abc import Sequence, Sized
from functools import lru_cache
from math import prod
from numbers import Integral

import numpy as np

from ..engine.arrays import NOWHERE, Ints
from ..engine.grid import Grid
from ..engine.lattice import Lattice
from ..engine.open_plane import OpenPlane
from ..engine.sphere import Sphere
from ..engine.world import CellName, World
from ..errors import StratalifeError
from ..formats.bounds import Bounds, split_bounds
from .schema import Recipe

MOST_CELLS = 2**24
SPHERE_SIZES = (2, 256)
AXES = {"sphere": 1, "plane": 2, "volume": 3}


def sides_of(recipe: Recipe) -> tuple[int, ...]:
    """The size along each axis. One number stands for all."""
    kind, size = recipe.world.kind, recipe.world.size
    if len(size) not in (1, AXES[kind]):
        forms = {"sphere": "one number", "plane": "N or WxH", "volume": "N or WxDxH"}
        raise StratalifeError(f"world.size of a {kind} must be {forms[kind]}, not {'x'.join(map(str, size))}.")
    return size * (AXES[kind] // len(size))


def world_of(recipe: Recipe) -> World:
    kind, sides, edges = recipe.world.kind, sides_of(recipe), recipe.world.edges
    if kind == "sphere":
        low, high = SPHERE_SIZES
        if not low <= sides[0] <= high:
            raise StratalifeError(f"world.size of a sphere must be from {low} to {high}, not {sides[0]}.")
        return Sphere(sides[0])
    if prod(sides) > MOST_CELLS:
        raise StratalifeError(f"world.size gives {prod(sides):,} cells, and the limit is {MOST_CELLS:,}.")
    if edges != "open":
        return _grid(sides, edges == "wrapped")
    if kind == "volume":
        raise StratalifeError("world.edges of a volume must be dead or wrapped. Only a plane can be open.")
    return OpenPlane((recipe.start.region,) * 2 if recipe.start.region else sides)


_grid = lru_cache(maxsize=2)(Grid)


def bounded(recipe: Recipe, bounds: Bounds) -> Recipe:
    return recipe.updated({"world.size": bounds.size, "world.edges": "wrapped" if bounds.wrapped else "dead"})


def with_bounds_of_rule(recipe: Recipe) -> Recipe:
    """A rule's `:P` or `:T` suffix is another way to give the world's size and edges, which is where it is kept."""
    rule, bounds = split_bounds(recipe.run.rule)
    if bounds and recipe.world.kind != "plane":
        raise StratalifeError(f"The bounds :{bounds} are for a plane, and this world is a {recipe.world.kind}.")
    return bounded(recipe, bounds).updated({"run.rule": rule}) if bounds else recipe


def describe(world: World) -> str:
    if isinstance(world, Sphere):
        return f"sphere of size {world.n}"
    kind = "plane" if world.dimensions == 2 else "volume"
    return f"{' x '.join(map(str, world.size))} {kind}" if isinstance(world, Grid) else "open plane"


def cells_named(world: World, names: Sequence[CellName]) -> Ints:
    cells = np.full(len(names), NOWHERE, np.int64)
    numbered = [
        at for at, name in enumerate(names) if isinstance(name, Integral) and 0 <= int(name) < (world.cells or 2**48)
    ]
    cells[numbered] = [names[at] for at in numbered]
    placed = [at for at, name in enumerate(names) if isinstance(name, Sized) and len(name) == world.dimensions]
    if placed and isinstance(world, Lattice):
        cells[placed] = world.cells_at(np.array([names[at] for at in placed]))
    if NOWHERE in cells:
        raise StratalifeError(f"There is no cell {names[int(cells.argmin())]} on the {describe(world)}.")
    return cells.astype(world.dtype)


def names_of(world: World, cells: Ints) -> list[CellName]:
    return list(map(tuple, world.coordinates(cells).tolist())) if isinstance(world, Lattice) else cells.tolist()


def bounds_of(world: World) -> Bounds | None:
    return Bounds(world.size, world.wrapped) if isinstance(world, Grid) else None
