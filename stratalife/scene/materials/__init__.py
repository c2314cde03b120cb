"""Each part's material in each finish. Materials do all that depends on the view, so a look holds from every side."""

from collections.abc import Callable
from typing import Any, NamedTuple

from . import ink, lit
from .glow import cells, plane, sphere, volume

_Material = Callable[[], Any] | None


class Part(NamedTuple):
    """A finish that has no material for a part leaves it out."""

    glow: _Material
    ink: _Material
    lit: _Material


LIT_LINKS = Part(cells.lit_links, ink.ink_lines, lit.wire)
PICKED = Part(cells.picked, ink.ink_lines, lit.wire)
FRAME = Part(cells.frame, ink.ink_lines, lit.wire)
FLAT_TILES = Part(cells.flat_tiles, ink.ink_flat_tiles, lit.glazed_cells)
BALLS = Part(cells.ball_cells, ink.ink_balls, lit.glazed_cells)
CUBES = Part(cells.cube_cells, ink.ink_cubes, lit.glazed_cells)
POINTS = Part(cells.point_cells, ink.ink_points, lit.glazed_points)
AURA = Part(cells.aura, None, None)

SPHERE_LINKS = Part(sphere.links, ink.ink_links, lit.wire)
SPHERE_DIMMED = Part(sphere.dimmed_links, ink.ink_dimmed_links, lit.glazed_points)
SPHERE_TILES = Part(sphere.tiles, ink.ink_tiles, lit.glazed_cells)
TILE_BACKS = Part(sphere.tile_backs, None, None)
SPHERE_SOLIDS = Part(sphere.solid_cells, ink.ink_solid_cells, lit.glazed_cells)
SPHERE_POINTS = Part(sphere.surface_points, ink.ink_surface_points, lit.glazed_points)
SKIN = Part(sphere.skin, ink.ink_skin, lit.glazed_skin)
SHELLS = Part(sphere.glow, ink.ink_shells, None)
HALO = Part(sphere.halo, None, None)

PLANE_LINKS = Part(plane.hanging_links, ink.ink_hanging_links, lit.wire)
PLANE_DIMMED = Part(plane.dimmed_hanging_links, ink.ink_dimmed_links, lit.glazed_points)
BOARD = Part(plane.board, ink.ink_board, lit.glazed_board)
WALLS = Part(plane.strata, ink.ink_strata, None)
POSTS = Part(None, None, lit.wire)

CAGE = Part(volume.cage, ink.ink_cage, lit.wire)
LAYER_GRID = Part(volume.layer_grid, volume.layer_grid, volume.layer_grid)
