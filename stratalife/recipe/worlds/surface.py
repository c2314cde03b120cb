"""The surface: Life on the faces of a mesh, with the past sinking inside."""

import math
from functools import lru_cache
from typing import cast

import numpy as np

from ...engine.arrays import Floats, Ints
from ...engine.rules.rule import Rule
from ...engine.worlds.cover import cover, number_face_pieces
from ...engine.worlds.faces import UDIM_TILES, Faces
from ...engine.worlds.models import MODELS
from ...engine.worlds.shapes import SHAPES
from ...engine.worlds.surface import Surface
from ...engine.worlds.world import World
from ...errors import StratalifeError, prefix_errors
from ...formats.patterns.pattern import Pattern
from ...formats.surfaces import read_faces
from ...tasks import run_task
from ..schema.recipe import Recipe
from ..schema.run_settings import OWN_MESH
from .pattern_cells import check_states
from .stacked import StackedWorldType
from .world_type import PictureAreas, Side

SURFACE_HORIZON = 60.0
MIN_COVER_CELLS = 100
MAX_COVER_CELLS = 400_000
SHAPE_PRESETS = {**{shape: shape for shape in SHAPES}, "bottle": "overgrow", "vase": "roots", "stone": "lava"}
"""The preset that shows each built-in shape."""
_NET_WIDTH = 256
_FIRST_TILE = 1001


class SurfaceType(StackedWorldType):
    key = "surface"
    name = "Life Surface"
    default_preset = "torus"
    sides = (Side("cells_around", "Cells Around", 3, 1000), Side("cells_across", "Cells Across", 3, 1000))
    size_form = "N or WxH"
    default_view = (12.0, 12.0)

    def get_sides(self, recipe: Recipe) -> tuple[int, ...]:
        """A mesh of the user's has no sides, so it gets those of a square with as many cells."""
        if recipe.world.shape == OWN_MESH:
            return (math.isqrt(self.make_world(recipe).cell_count),) * 2
        return super().get_sides(recipe)

    def make_world(self, recipe: Recipe) -> Surface:
        if recipe.world.shape == OWN_MESH:
            if not recipe.world.mesh:
                raise StratalifeError(
                    "world.shape is mesh, but no mesh has been chosen. Use Life on Selected, or --mesh."
                )
            with prefix_errors("world.mesh"):
                return _read_surface(recipe.world.mesh)
        sides = self.get_sides(recipe)
        if min(sides) < self.sides[0].minimum or max(sides) > self.sides[0].maximum:
            raise StratalifeError(f"world.size of a surface must be from 3 to 1000, not {'x'.join(map(str, sides))}.")
        return _make_shape(recipe.world.shape, *sides)

    def get_default_horizon(self, sides: tuple[int, ...]) -> float:
        return SURFACE_HORIZON

    def locate_in_picture(self, recipe: Recipe, cells: Ints, width: int, height: int) -> PictureAreas:
        """Lay the picture on through the UV map, or from the front if there is none."""
        faces = self.make_world(recipe).faces
        if faces.uvs is None:
            extent = np.ptp(faces.vertices, axis=0)[[0, 2]].clip(faces.radius * 1e-3)
            u, v = ((faces.centres[cells] - faces.middle)[:, [0, 2]] / extent + 0.5).T
        else:
            u, v = _place_in_tile(recipe, faces.uvs[cells]).T
        half_cell = 0.3 / math.sqrt(len(faces))
        return PictureAreas(u * width, (1 - v) * height, half_cell * width, half_cell * height)

    def choose_start_cell(self, world: World) -> int:
        """It is low on the front of the largest piece."""
        faces = cast(Surface, world).faces
        pieces = number_face_pieces(faces)
        cells = np.flatnonzero(pieces == np.bincount(pieces).argmax())
        centres = faces.centres[cells]
        aim = centres.min(axis=0) + np.ptp(centres, axis=0) * (0.5, 0, 0.15)
        return int(cells[(((centres - aim) * (1, 0.4, 1)) ** 2).sum(axis=1).argmin()])

    def frame_lettering(self, letters: Floats) -> Floats:
        """The text fills the middle third of the UV map's width."""
        height, width = letters.shape
        return np.pad(letters, ((max(round(0.6 * width - height / 2), height // 2),) * 2, (width, width)))

    def write_net(self, world: World, cells: Ints, states: Ints | int) -> Pattern:
        """The faces lie in rows, in order."""
        rows, columns = np.divmod(cells, _NET_WIDTH)
        return Pattern.from_cells(np.column_stack([columns, rows]), states)

    def read_net(self, pattern: Pattern, world: World, rule: Rule) -> tuple[Ints, Ints]:
        cells: Ints = pattern.cells[:, 1] * _NET_WIDTH + pattern.cells[:, 0]
        if (pattern.cells < 0).any() or (cells >= len(world.spawn_cells)).any():
            raise StratalifeError(f"The net was made for another surface, not this {world.describe()}.")
        check_states(pattern, rule)
        return cells, pattern.states


def get_surface(recipe: Recipe) -> Surface:
    """Return a recipe's surface. It is an error if the recipe has another world."""
    if recipe.world.kind != SurfaceType.key:
        raise StratalifeError(f"This needs a surface, not a {recipe.world.kind}. Use Life on Selected first.")
    return SurfaceType().make_world(recipe)


def list_udim_tiles(recipe: Recipe) -> list[int]:
    """Return the numbers of the UDIM tiles that a recipe's surface lies in, if there are several."""
    uvs = (
        get_surface(recipe).faces.uvs
        if (recipe.world.kind, recipe.world.shape) == (SurfaceType.key, OWN_MESH)
        else None
    )
    tiles = [] if uvs is None else np.unique(number_udim_tiles(uvs)).tolist()
    return tiles if len(tiles) > 1 else []


def number_udim_tiles(uvs: Floats) -> Ints:
    numbers: Ints = _FIRST_TILE + uvs.astype(int) @ (1, UDIM_TILES[0])
    return numbers


def measure_cell_width(faces: Faces) -> float:
    """Return the width of a typical face, as a share of the mesh's radius."""
    return math.sqrt(np.median(faces.areas)) / faces.radius


def _place_in_tile(recipe: Recipe, uvs: Floats) -> Floats:
    """Return UVs as seen from the tile that the start's picture lies on."""
    tiles = list_udim_tiles(recipe)
    if not (tiles and recipe.start.tile):
        return uvs % 1 if recipe.world.shape == OWN_MESH else uvs
    if recipe.start.tile not in tiles:
        raise StratalifeError(f"The surface has no UDIM tile {recipe.start.tile}. It has {', '.join(map(str, tiles))}.")
    within: Floats = uvs - divmod(recipe.start.tile - _FIRST_TILE, UDIM_TILES[0])[::-1]
    return within


@lru_cache(maxsize=4)
def _read_surface(text: str) -> Surface:
    return Surface(read_faces(text))


@lru_cache(maxsize=4)
def _make_shape(shape: str, around: int, across: int) -> Surface:
    if shape in MODELS:
        faces = run_task(cover(MODELS[shape](), np.clip(around * across, MIN_COVER_CELLS, MAX_COVER_CELLS)))
    else:
        faces = SHAPES[shape](around, across)
    faces.check_as_cells()
    return Surface(faces)
