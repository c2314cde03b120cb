"""The material of each shared part of a figure, in each finish."""

from collections.abc import Callable
from typing import NamedTuple

from bpy.types import Material

from .glow import ball_cells, cube_cells, flat_tiles, frame, lit_links, picked, point_cells
from .halo import halo, opaque_halo
from .ink import ink_balls, ink_cubes, ink_flat_tiles, ink_frame, ink_lines, ink_picked, ink_points
from .lit import glazed_cells, glazed_points, wire, wire_frame

_MaterialFunction = Callable[[], Material] | None


class PartMaterials(NamedTuple):
    """One part's material in each finish, in the order of the Finish menu. With None, the part is not drawn."""

    glow: _MaterialFunction
    ink: _MaterialFunction
    lit: _MaterialFunction


LIT_LINKS = PartMaterials(lit_links, ink_lines, wire)
PICKED = PartMaterials(picked, ink_picked, glazed_points)
FRAME = PartMaterials(frame, ink_frame, wire_frame)
FLAT_TILES = PartMaterials(flat_tiles, ink_flat_tiles, glazed_cells)
BALLS = PartMaterials(ball_cells, ink_balls, glazed_cells)
CUBES = PartMaterials(cube_cells, ink_cubes, glazed_cells)
POINTS = PartMaterials(point_cells, ink_points, glazed_points)
WIDE_HALO = PartMaterials(halo, None, None)
OPAQUE_HALO = PartMaterials(opaque_halo, None, None)
