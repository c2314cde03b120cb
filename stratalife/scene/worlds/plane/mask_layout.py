"""A plane's cells, projected along the figure's Z axis."""

import numpy as np

from ....engine.arrays import Ints
from ....recipe.timelines import check_rows
from ....recipe.worlds.registry import get_sides
from ...nodes.builder.maths import dot, floor, minimum, vector
from ...nodes.builder.sockets import Socket
from ...nodes.builder.tables import named_value, named_vector
from ..lattice_placement import compute_middle
from ..mask_layout import MaskLayout, Nearby, Numbering, ReadMap


class PlaneMaskLayout(MaskLayout):
    """Cells are numbered row by row within a rectangle. A place is a column and a row of that."""

    def measure_board(self, cells: Ints) -> tuple[Ints, Ints]:
        """Return the first coordinates and the sides of a rectangle that holds the board and these cells."""
        sides = np.array(get_sides(self.recipe))
        coordinates = np.vstack([-(sides // 2), sides - sides // 2 - 1, self.world.coordinates(cells)])
        return coordinates.min(axis=0), np.ptp(coordinates, axis=0) + 1

    def number_cells(self, cells: Ints) -> Numbering:
        first, (width, depth) = self.measure_board(cells)
        check_rows(int(width) * int(depth))
        sides = get_sides(self.recipe)
        x, y = compute_middle(sides)[:2] * (1, -1) - first
        values = {"width": width, "depth": depth, "scale": max(sides) / 2, "middle[0]": x, "middle[1]": y}
        return Numbering(width * depth, (self.world.coordinates(cells) - first) @ (1, width) + 1, values)

    def locate(self, mesh: Socket, in_figure: Socket, skin: Socket, binding: Socket) -> tuple[Socket, Socket, Socket]:
        place = in_figure * (1, -1, 0) * named_value("scale") + named_vector("middle")
        return place, _number(floor(place + 0.5)), named_value("scale") * 0

    def list_nearby(self, place: Socket, side: Socket, own: Socket, read_map: ReadMap) -> list[Nearby]:
        flat = place * (1, 1, 0)
        first = floor(flat)
        centres = [first + (x, y, 0) for x in (0, 1) for y in (0, 1)]
        return [Nearby(_number(centre), dot(offset := centre - flat, offset)) for centre in centres]


def _number(centre: Socket) -> Socket:
    width = named_value("width")
    x, y, _ = minimum(centre + 1, vector(width, named_value("depth"), 1) - centre).xyz()
    return (dot(centre, vector(1, width, 0)) + 1) * (minimum(x, y) > 0.5)
