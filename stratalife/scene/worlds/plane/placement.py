"""Where the plane's tree draws things."""

import numpy as np

from ....engine.arrays import Flags, Floats, Ints
from ....recipe.worlds.plane import compute_box_depths
from ...figure import storage
from ...figure.figure import Figure
from ..lattice_placement import LatticePlacement


class PlanePlacement(LatticePlacement):
    def __init__(self, figure: Figure) -> None:
        super().__init__(figure)
        if self.inputs["view.flat"]:
            self.best_view = (0, 90)
        self._shift[2] = self.inputs["view.height"] / 2
        self._board = np.array(self.sides) / max(self.sides)
        whole, part = divmod(figure.present, 1)
        before, after = (storage.read_generation_vector(figure.object.data, "board", int(whole) + on) for on in (0, 1))
        if self.inputs["view.follow"] and before is not None and after is not None:
            x, y, side = before + (after - before) * part
            self._middle, self.cell_width, self._board = np.array([x, y, 0]), 2 / side, np.ones(2)

    @property
    def half_size(self) -> Floats:
        return np.array([*self._board, self._shift[2]])

    def intersect_surface(self, start: Floats, step: Floats) -> tuple[float, int] | None:
        return self._on_layer(start, step, 2, self._shift[2])

    def depths(self, generations: Ints) -> Floats:
        present = self.figure.present
        if self.inputs["view.flat"]:
            return self._on_display(generations, 1 - 2 * (present - generations))
        return self._on_display(generations, compute_box_depths(generations, present, self.horizon))

    def record_positions(self, centres: Floats, depths: Floats) -> Floats:
        places: Floats = (centres - self._middle) * self.cell_width + np.outer(2 * depths - 1, self._shift)
        return places

    def can_be_seen(self, places: Floats, start: Floats, step: Floats, up: Floats) -> Flags:
        met = self.intersect_surface(start, step) if step[2] < 0 else None
        # The board's far half has whole tiles.
        return np.full(len(places), met is None or (start + met[0] * step)[:2] @ step[:2] < 0)

    def find_best_pick_position(self, cells: Ints, camera_axes: Floats) -> Floats:
        """Toward the near corner of the board, where the empty tiles open."""
        position: Floats = np.array([*0.55 * camera_axes[:2, 2], self.half_size[2]]) @ camera_axes
        return position
