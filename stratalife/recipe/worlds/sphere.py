"""The sphere: Life on an inflated cube, with each generation a shell."""

import numpy as np

from ...engine.arrays import Floats, Ints, remove_rounding_error
from ...engine.rules.rule import Rule
from ...engine.worlds.grid import Grid
from ...engine.worlds.sphere import Sphere
from ...engine.worlds.world import World
from ...errors import StratalifeError
from ...formats.bounds import split_bounds, write_bounds
from ...formats.patterns.pattern import Pattern
from ..schema.recipe import Recipe
from .pattern_cells import fit_pattern
from .stacked import StackedWorldType
from .world_type import NET_FORM_MESSAGE, PictureAreas, Side

HORIZON_PER_CELL = 3.5
"""The default horizon has this many generations for each cell along an edge."""
_SIDE = Side("cells_along", "Cells Along an Edge", 2, 256)
_LETTERING_DEGREES = 112
"""How far round the sphere a line of text reaches, at most."""


class SphereType(StackedWorldType):
    key = "sphere"
    name = "Stratasphere"
    default_preset = "stratasphere"
    sides = (_SIDE,)
    default_view = (24.0, 18.0)

    def make_world(self, recipe: Recipe) -> Sphere:
        (side,) = self.get_sides(recipe)
        if not _SIDE.minimum <= side <= _SIDE.maximum:
            raise StratalifeError(
                f"world.size of a sphere must be from {_SIDE.minimum} to {_SIDE.maximum}, not {side}."
            )
        return Sphere(side)

    def get_default_horizon(self, sides: tuple[int, ...]) -> float:
        return HORIZON_PER_CELL * sides[0]

    def locate_in_picture(self, recipe: Recipe, cells: Ints, width: int, height: int) -> PictureAreas:
        """Wrap the picture round the sphere as an equirectangular map, with its middle facing the front."""
        sides = self.get_sides(recipe)
        x, y, z = self.make_world(recipe).centres(cells).astype(float).T
        return PictureAreas(
            column=remove_rounding_error((np.arctan2(x, -y) / (2 * np.pi) + 0.5) * width),
            row=remove_rounding_error(np.arccos(z.clip(-1, 1)) / np.pi * height),
            half_width=width / (8 * sides[0]) / np.maximum(np.hypot(x, y), 0.1),
            half_height=height / (4 * sides[0]),
        )

    def frame_lettering(self, letters: Floats) -> Floats:
        """Return a map of the whole sphere, with the text across the middle of the default view."""
        height, width = letters.shape
        map_height = max(round(width * 180 / _LETTERING_DEGREES), 3 * height)
        row_margin = (map_height - height) // 2
        column_margin = (2 * map_height - width) // 2
        world_map = np.pad(letters, ((row_margin, row_margin), (column_margin, column_margin)))
        around, up = self.default_view
        return np.roll(world_map, (round(-up / 360 * map_height), round(around / 180 * map_height)), axis=(0, 1))

    def write_net(self, world: World, cells: Ints, states: Ints | int) -> Pattern:
        """The six faces lie one below another, and the bounds give the size."""
        assert isinstance(world, Sphere)
        net = Grid((world.n, 6 * world.n))
        return Pattern.from_cells(net.coordinates(cells), states, f"B3/S23{write_bounds(net.bounds)}", net.bounds)

    def read_net(self, pattern: Pattern, world: World, rule: Rule) -> tuple[Ints, Ints]:
        """On a sphere of another size, each cell copies the net's nearest cell."""
        bounds = pattern.bounds or split_bounds(pattern.rule or "")[1]
        side = bounds.size[0] if bounds else 0
        if not bounds or bounds.size != (side, 6 * side) or not 0 < side <= _SIDE.maximum:
            raise StratalifeError(NET_FORM_MESSAGE)
        states = np.zeros(6 * side**2, int)
        states[fit_pattern(pattern, Grid(bounds.size), rule)] = pattern.states
        states = states[Sphere(side).cells_at_points(world.centres(world.spawn_cells))]
        return np.flatnonzero(states), states[states > 0]
