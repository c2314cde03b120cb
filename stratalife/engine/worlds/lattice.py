"""Planes and volumes: worlds whose cells have integer coordinates, with 0 in the middle."""

from abc import abstractmethod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...errors import StratalifeError
from ..arrays import NOWHERE, Floats, Ints
from ..rules.neighbourhoods import OFFSETS_2D
from ..rules.rule import Rule
from .world import CellName, World, list_block_offsets

MAX_RANGES = {2: 500, 3: 10}
"""By the dimensions."""


class Lattice(World):
    """Cells are numbered row by row. Coordinates run from -(side // 2), as Golly's do."""

    has_coordinates = True

    @property
    @abstractmethod
    def sides(self) -> tuple[int, ...]: ...

    @property
    def dimensions(self) -> int:
        return len(self.sides)

    @property
    def middle_cell(self) -> int:
        return int(self.cells_at(np.zeros((1, self.dimensions), int))[0])

    def check_rule(self, rule: Rule) -> None:
        self.check_range(rule, MAX_RANGES[self.dimensions])
        if rule.range == 1 and self.dimensions == 2 and not rule.neighbourhood <= set(OFFSETS_2D):
            raise StratalifeError("The rule counts neighbours above and below, which a plane does not have.")

    def coordinates(self, cells: Ints) -> Ints:
        return np.column_stack(self._split_into_axes(cells)).astype(np.int64)

    def get_cell_names(self, cells: Ints) -> list[CellName]:
        return list(map(tuple, self.coordinates(cells).tolist()))

    def get_geometry_arrays(self, cells: Ints) -> dict[str, NDArray[Any]]:
        return {"coordinates": self.coordinates(cells)}

    def cells_at(self, coordinates: Ints) -> Ints:
        from_corner = coordinates + np.array(self.sides) // 2
        is_inside = ((from_corner >= 0) & (from_corner < self.sides)).all(axis=1)
        strides = np.cumprod([1, *self.sides[:-1]], dtype=np.int64)
        return np.where(is_inside, from_corner @ strides, NOWHERE).astype(self.dtype)

    def cells_at_offsets(self, anchors: Ints, offsets: Ints) -> Ints:
        return self.cells_at(self.coordinates(anchors) + offsets)

    def cells_in_block(self, sides: tuple[int, ...]) -> Ints:
        return self.cells_at(list_block_offsets(tuple(map(min, sides, self.sides))))

    def centres(self, cells: Ints) -> Floats:
        """Return the (n, 3) positions of these cells, in cell widths."""
        centres = np.zeros((len(cells), 3), np.float32)
        for axis, (values, sign) in enumerate(
            zip(self._split_into_axes(cells), self._axis_signs.tolist(), strict=True)
        ):
            centres[:, axis] = values * sign
        return centres

    def cells_at_points(self, points: Floats) -> Ints:
        return self.cells_at(np.rint(points[:, : self.dimensions]).astype(np.int64) * self._axis_signs)

    def _split_into_axes(self, cells: Ints) -> list[Ints]:
        """Return the cells' coordinates as one array for each axis. Several times faster than np.unravel_index."""
        axes = []
        for side in self.sides:
            rows = cells // side
            axes.append(cells - rows * side - side // 2)
            cells = rows
        return axes

    @property
    def _axis_signs(self) -> Ints:
        """From coordinates to positions. A plane's y goes down, so it is flipped to read correctly from above."""
        return np.array([1, -1] if self.dimensions == 2 else [1, 1, 1])
