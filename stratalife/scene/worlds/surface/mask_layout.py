"""A surface's cells, found by place. That needs no UV map, and does not depend on the object's faces.

The map has a row for each place of a `NearbyGrid`, with the first row of its brick; two rows for each voxel, with its
eight cells; and a row for each cell's centre.
"""

from functools import cached_property, reduce
from typing import cast

import numpy as np

from ....engine.arrays import Floats, Ints
from ....engine.worlds.nearby import BRICK, NearbyGrid, make_nearby_grid
from ....engine.worlds.surface import Surface
from ....recipe.worlds.surface import measure_cell_width
from ....tasks import Task
from ...nodes.builder.geometry import attribute, count_elements, index, on_domain, sample_index, switch
from ...nodes.builder.maths import and_not, dot, floor, is_equal, length, maximum, minimum, mix, vector
from ...nodes.builder.sockets import Socket, node
from ...nodes.builder.tables import named_value, named_vector
from ..mask_layout import MaskLayout, Nearby, Numbering, ReadMap
from .groups import bound_places, get_vector
from .skeleton import find_skeleton
from .skin import compute_fingerprint

_STANDOFF = 0.6
"""Cells are looked up this far out from a face, where those on its own side of a wall come first."""
_MAX_DISTANCE = 3.0
_FAR = 1e4


class SurfaceMaskLayout(MaskLayout):
    @cached_property
    def _surface(self) -> Surface:
        return cast(Surface, self.world)

    def to_places(self, points: Floats) -> Floats:
        """Convert points of the surface's own space."""
        faces = self._surface.faces
        return (points - faces.middle) / (measure_cell_width(faces) * faces.radius)

    def number_cells(self, cells: Ints) -> Numbering:
        faces = self._surface.faces
        values = {"radius": faces.radius, "width": measure_cell_width(faces)}
        return Numbering(len(faces), cells + 1, values | _name_axes("middle", faces.middle))

    @property
    def map_key(self) -> str:
        return compute_fingerprint(self._surface)

    def make_grid(self) -> Task[NearbyGrid]:
        surface = self._surface
        return make_nearby_grid(self.to_places(surface.faces.centres), find_skeleton(surface).normals, 1.0)

    def find_cells(self, points: Floats, normals: Floats) -> Task[Ints]:
        """Return the cell that a shader finds at each point of the surface's own space, or NOWHERE."""
        grid = yield from self.make_grid()
        places = self.to_places(points).astype(np.float32)
        centres = np.vstack([self.to_places(self._surface.faces.centres), np.full(3, _FAR)]).astype(np.float32)
        return grid.find_nearest(centres, places, places + normals * _STANDOFF)

    def make_map(self) -> Task[tuple[Floats, dict[str, float]]]:
        grid = yield from self.make_grid()
        brick_rows = 2 * BRICK**3
        # A place without a brick leads to one with no cells.
        places = np.zeros((len(grid.bricks), 4), np.float32)
        places[:, 0] = len(places) + (grid.bricks + 1) * brick_rows
        voxels = np.vstack([np.zeros((brick_rows, 4), np.float32), (grid.points + 1).reshape(-1, 4).astype(np.float32)])
        centres = np.vstack([np.full(3, _FAR), self.to_places(self._surface.faces.centres)]).astype(np.float32)
        values = {"voxel": grid.voxel, "centres": len(places) + len(voxels)}
        values |= _name_axes("corner", grid.corner) | _name_axes("sides", grid.sides)
        return np.vstack([places, voxels, np.pad(centres, ((0, 0), (0, 1)))]), values

    def locate(self, mesh: Socket, in_figure: Socket, skin: Socket, binding: Socket) -> tuple[Socket, Socket, Socket]:
        is_bound = count_elements(binding) > 0
        point = switch(is_bound, in_figure, bound_places(mesh, binding))
        unit = (point - named_vector("middle")) / named_value("radius")
        nearest = node("GeometryNodeSampleNearest", skin, unit, domain="FACE")
        gap = length(node("GeometryNodeProximity", skin, Sample_Position=unit) - unit) / named_value("width")
        found = (nearest + 1) * switch(is_bound, gap < _MAX_DISTANCE, 1.0)

        is_as_bound = is_bound * is_equal(count_elements(mesh, "Face"), count_elements(binding, "Face"))
        cell = switch(is_as_bound, found, sample_index(binding, attribute("cell"), index(), "FACE") + 1)
        _, _, are_cells = sample_index(binding, get_vector("facts"), 0).xyz()
        return unit / named_value("width"), on_domain(cell, "FACE"), are_cells

    def list_nearby(self, place: Socket, side: Socket, own: Socket, read_map: ReadMap) -> list[Nearby]:
        sides = named_vector("sides")
        width, depth, _ = sides.xyz()
        voxel = floor((place + side * _STANDOFF - named_vector("corner")) / named_value("voxel"))
        voxel = minimum(maximum(voxel, 0), sides * BRICK - 1)
        brick = floor(voxel / BRICK)
        row = read_map(dot(brick, vector(1, width, width * depth)))[0].xyz()[0]
        row += dot(voxel - brick * BRICK, (2, 2 * BRICK, 2 * BRICK**2))
        *cells, last = (cell for three, one in (read_map(row), read_map(row + 1)) for cell in (*three.xyz(), one))

        # Among faces of very different sizes, a face's own cell may not be one of the nearest.
        is_missing = and_not(own > 0.5, reduce(maximum, [is_equal(cell, own) for cell in cells]))
        cells.append(mix(last, own, is_missing))
        centres = named_value("centres")
        return [Nearby(cell, dot(offset := read_map(cell + centres)[0] - place, offset)) for cell in cells]


def _name_axes(name: str, values: Floats | Ints) -> dict[str, float]:
    return {f"{name}[{axis}]": float(value) for axis, value in enumerate(values)}
