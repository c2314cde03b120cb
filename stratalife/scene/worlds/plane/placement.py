"""Where the plane's tree draws things."""

import numpy as np

from ....engine.arrays import Flags, Floats, Ints
from ....recipe.worlds.plane import FLAT_HEIGHT, compute_box_depths
from ...storage import history_mesh
from ...storage.marks import SQUARE_BOARD
from ...storage.shown import Shown
from ..lattice_placement import LatticePlacement


class PlanePlacement(LatticePlacement):
    def __init__(self, shown: Shown) -> None:
        super().__init__(shown)
        if self.inputs["view.flat"]:
            self.best_view = (0, 90)
        lies_at_origin = self.inputs["view.flat"] and self.inputs["view.at_origin"]
        self._shift[2] = (FLAT_HEIGHT if lies_at_origin else self.inputs["view.height"]) / 2
        self._board_half_size = np.array(self.sides) / max(self.sides)
        board = self._read_at_present("board")
        if self.inputs["view.follow"] and board is not None:
            x, y, side = board
            self._middle = np.array([x, y, 0])
            self.cell_width = 2 / side
            size = None if self.inputs.modifier.node_group.get(SQUARE_BOARD) else self._read_at_present("board_size")
            self._board_half_size = np.ones(2) if size is None else size[:2] / side
            self._shift[2] *= self._board_half_size.min()

    def _read_at_present(self, name: str) -> Floats | None:
        generation, fraction = divmod(self.shown.present, 1)
        before, after = (
            history_mesh.read_generation_vector(self.shown.mesh, name, int(generation) + offset) for offset in (0, 1)
        )
        return None if before is None or after is None else before + (after - before) * fraction

    @property
    def half_size(self) -> Floats:
        return np.array([*self._board_half_size, self._shift[2]])

    def intersect_surface(self, origin: Floats, direction: Floats) -> tuple[float, int] | None:
        return self._intersect_layer(origin, direction, 2, self._shift[2])

    def compute_depths(self, generations: Ints) -> Floats:
        present = self.shown.present
        if self.inputs["view.flat"]:
            return self._hide_undisplayed(generations, 1 - 2 * (present - generations))
        return self._hide_undisplayed(generations, compute_box_depths(generations, present, self.horizon))

    def compute_record_positions(self, centres: Floats, depths: Floats, records: Ints) -> Floats:
        positions: Floats = (centres - self._middle) * self.cell_width + np.outer(2 * depths - 1, self._shift)
        return positions

    def are_visible(self, positions: Floats, origin: Floats, direction: Floats, up: Floats) -> Flags:
        hit = self.intersect_surface(origin, direction) if direction[2] < 0 and self.inputs["view.skin"] else None
        # The far half of the board has whole tiles, which hide what lies under them.
        return np.full(len(positions), hit is None or (origin + hit[0] * direction)[:2] @ direction[:2] < 0)

    def find_best_pick_position(self, cells: Ints, camera_axes: Floats) -> Floats:
        """Return a position toward the near corner of the board, where the empty tiles are open."""
        position: Floats = np.array([*0.55 * camera_axes[:2, 2], self.half_size[2]]) @ camera_axes
        return position
