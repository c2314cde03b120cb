"""What the placements of the plane and the volume share."""

import numpy as np

from ...engine.arrays import NOWHERE, Floats, Ints
from ..storage.shown import Shown
from .placement import Placement


class LatticePlacement(Placement):
    def __init__(self, shown: Shown) -> None:
        super().__init__(shown)
        self._world = shown.world
        self._middle = compute_middle(self.sides)
        self.cell_width = 2 / max(self.sides)
        self._shift = np.zeros(3)

    def compute_cell_positions(self, cells: Ints) -> Floats:
        positions: Floats = (self._world.centres(cells) - self._middle) * self.cell_width + self._shift
        return positions

    def _intersect_layer(self, origin: Floats, direction: Floats, axis: int, level: float) -> tuple[float, int] | None:
        """Return the distance and the cell at which a ray hits the plane where coordinate `axis` equals `level`."""
        distance = float((level - origin[axis]) / direction[axis]) if abs(direction[axis]) > 1e-9 else -1
        point = origin + distance * direction
        if distance <= 0 or (np.abs(point) > self.half_size + 1e-6).any():
            return None
        cell = int(self._world.cells_at_points(((point - self._shift) / self.cell_width + self._middle)[None])[0])
        return None if cell == NOWHERE else (distance, cell)


def compute_middle(sides: tuple[int, ...]) -> Floats:
    """Return the middle of a plane or a volume, in the coordinates of its cell centres.

    Along an even side, the middle lies between two cells.
    """
    x, y, z = (0.5 * (side % 2 - 1) for side in (*sides, 1)[:3])
    return np.array([x, -y if len(sides) == 2 else y, z])
