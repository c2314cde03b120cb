"""What the plane and the volume share: grids, and starts that are kept as patterns."""

from abc import abstractmethod
from functools import lru_cache
from math import prod
from typing import Any

import numpy as np

from ...engine.arrays import Floats, Ints
from ...engine.rules.rule import Rule
from ...engine.worlds.edges import Edges, make_edges
from ...engine.worlds.grid import Grid
from ...engine.worlds.world import World
from ...errors import StratalifeError
from ...formats.patterns.pattern import Pattern
from ...formats.patterns.rle import write_rle
from ..schema.recipe import Recipe
from ..schema.run_settings import AXES
from .world_type import PictureAreas, WorldType

MAX_WORLD_CELLS = 2**24
_PICTURE_MARGIN = 0.9

_make_grid = lru_cache(maxsize=2)(Grid)
"""Grids are cached because each one works out its padded layout once."""


class LatticeWorldType(WorldType):
    def make_world(self, recipe: Recipe) -> World:
        sides = self.get_sides(recipe)
        if prod(sides) > MAX_WORLD_CELLS:
            raise StratalifeError(f"world.size gives {prod(sides):,} cells, and the limit is {MAX_WORLD_CELLS:,}.")
        if recipe.world.edges == "open":
            return self.make_endless_world(recipe, None)
        edges = make_edges(recipe.world.edges, AXES.index(recipe.world.axis), recipe.world.shift, sides)
        edges.check_size(sides)
        return self.make_endless_world(recipe, edges) if edges.is_endless else _make_grid(sides, edges)

    @abstractmethod
    def make_endless_world(self, recipe: Recipe, edges: Edges | None) -> World: ...

    @abstractmethod
    def measure_down(self, centres: Floats, sides: tuple[int, ...]) -> Floats:
        """Return how many rows below a picture's middle each cell lies."""

    def locate_in_picture(self, recipe: Recipe, cells: Ints, width: int, height: int) -> PictureAreas:
        sides = self.get_sides(recipe)
        centres = self.make_world(recipe).centres(cells).astype(float)
        # The scale is in pixels per cell.
        scale = max(width / sides[0], height / sides[-1])
        # A small picture gets a whole number of cells for each pixel. A large one is shrunk to leave a margin.
        scale = 1 / np.floor(1 / scale) if scale <= 1 else scale / _PICTURE_MARGIN
        column = (centres[:, 0] + 0.5 + round(width / scale) // 2) * scale
        row = (self.measure_down(centres, sides) + 0.5 + round(height / scale) // 2) * scale
        return PictureAreas(column, row, scale / 2, scale / 2, (sides[0] * scale, sides[-1] * scale))

    def make_start_settings(self, world: World, cells: Ints, rule: Rule) -> dict[str, Any]:
        pattern = Pattern.from_cells(world.coordinates(cells), rule=rule.to_text(self.dimensions), bounds=world.bounds)
        return {"start.kind": "pattern", "start.pattern": write_rle(pattern)}
