"""The thumbnail of a stacked history: links under the living cells."""

from abc import abstractmethod
from typing import ClassVar, NamedTuple

import numpy as np

from ...engine.arrays import Floats, Ints
from ...engine.history import History
from ...formats.colors import hex_to_srgb
from ...recipe.schema.recipe import Recipe
from ...recipe.worlds.registry import get_world_type
from .canvas import Canvas
from .world_interface import WorldInterface

_MAX_LINKS = 25_000


class ThumbnailPlacement(NamedTuple):
    positions: Floats
    """(records, 3) from -1 to 1."""
    depths: Floats
    """(records,) from 0 for the deepest to 1 for the present."""
    half_cell: float
    """Half the width of a living cell."""


class StackedInterface(WorldInterface):
    thumbnail_horizons: ClassVar[float] = 1
    """How far back a thumbnail goes, as a multiple of the horizon."""

    @abstractmethod
    def place_in_thumbnail(self, recipe: Recipe, history: History, records: Ints) -> ThumbnailPlacement: ...

    def draw_skin(self, canvas: Canvas, recipe: Recipe, cells: Floats) -> Floats:
        """Draw the empty cells, and return the positions of the living ones that they leave in sight."""
        return cells

    def draw_thumbnail(self, canvas: Canvas, recipe: Recipe, history: History) -> None:
        oldest = max(
            history.last_generation - round(get_world_type(recipe).get_horizon(recipe) * self.thumbnail_horizons),
            history.first_generation,
        )
        links = history.links[history.first_link(oldest) :]
        leads_to_present = history.reach[links[:, 1]] == history.last_generation
        stride = len(links) // _MAX_LINKS + 1
        links = links[leads_to_present][::stride]
        living = np.arange(history.starts[-2], history.starts[-1])
        positions, depths, half_cell = self.place_in_thumbnail(recipe, history, np.concatenate([links.ravel(), living]))
        cells = self.draw_skin(canvas, recipe, positions[links.size :])

        ends = positions[: links.size].reshape(-1, 2, 3)
        # Links across a wrapped edge would cross the whole picture.
        is_short = np.linalg.norm(ends[:, 0] - ends[:, 1], axis=1) < 0.6
        fractions = np.linspace(0, 1, 6)[:, None, None]
        strands = (ends[is_short, 0] * (1 - fractions) + ends[is_short, 1] * fractions).reshape(-1, 3)
        colors = canvas.color_at_depth(depths[1 : links.size : 2][is_short])
        canvas.draw_dots(strands, np.tile(colors, (len(fractions), 1)), 0)
        canvas.draw_dots(cells, np.tile(hex_to_srgb(recipe.look.cell_color), (len(cells), 1)), half_cell, lift=0.1)
