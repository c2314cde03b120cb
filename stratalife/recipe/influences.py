"""A recipe's influences, as the engine takes them."""

from functools import lru_cache
from typing import Any

from ..engine.influences import Influence, Influences
from ..engine.worlds.world import World
from ..errors import StratalifeError, prefix_errors
from ..formats.touches import read_touches
from .schema.recipe import Recipe

DEFAULT_DENSITIES = {"seed": 0.35, "slow": 0.9}
_read_touches = lru_cache(maxsize=16)(read_touches)


def make_influences(recipe: Recipe, world: World) -> Influences:
    return Influences(tuple(make_influence(table, world) for table in recipe.run.influences))


def make_influence(table: dict[str, Any], world: World) -> Influence:
    with prefix_errors(f"The influence {table.get('name', table['effect'])}"):
        touches = _read_touches(table.get("cells", ""))
        if touches.cells.min(initial=0) < 0 or touches.cells.max(initial=0) >= (world.cell_count or 2**48):
            raise StratalifeError(f"It was baked for another world, not this {world.describe()}. Update or remove it.")
    return Influence(table["effect"], touches, get_density(table))


def get_density(table: dict[str, Any]) -> float:
    return float(table.get("density", DEFAULT_DENSITIES.get(table["effect"], 1.0)))
