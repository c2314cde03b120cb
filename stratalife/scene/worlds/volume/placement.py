"""Where the volume's tree draws things."""

import math

import numpy as np

from ....engine.arrays import Flags, Floats, Ints
from ....engine.history import History
from ...figure.figure import Figure
from ..lattice_placement import LatticePlacement
from ..placement import DisplayedRecords
from .tree import DIMMED_SIZE, SLICED_SIDES, SPREAD, peel_edge


class VolumePlacement(LatticePlacement):
    def __init__(self, figure: Figure) -> None:
        super().__init__(figure)
        self._axis = "xyz".index(self.inputs["view.slice_axis"])

    @property
    def half_size(self) -> Floats:
        return np.array([side * self.cell_width / 2 for side in self.sides])

    def intersect_surface(self, start: Floats, step: Floats) -> tuple[float, int] | None:
        level = (self.inputs["view.layer"] - self._middle[self._axis]) * self.cell_width
        return self._on_layer(start, step, self._axis, level)

    def intersect_living(self, start: Floats, step: Floats, alive: Ints) -> tuple[float, int] | None:
        """A cell as large as it is drawn, or failing that the whole of its place, which forgives a near miss."""
        shown = self.shown(alive)
        alive, places, sizes = alive[shown], self.cell_positions(alive)[shown], self._sizes(alive)[shown]
        step = np.where(step == 0, 1e-12, step)
        for half in (sizes[:, None] * self.cell_width / 2, self.cell_width / 2):
            ends = np.array([(places + sign * half - start) / step for sign in (-1, 1)])
            enter, leave = ends.min(axis=0).max(axis=1), ends.max(axis=0).min(axis=1)
            met = np.flatnonzero((enter <= leave) & (enter > 0))
            if len(met):
                first = met[enter[met].argmin()]
                return float(enter[first]), int(alive[first])
        return None

    def depths(self, generations: Ints) -> Floats:
        """Only cells that leave a trail are on display after they die."""
        ages = self.figure.present - generations
        return np.where((ages > -1e-3) & (ages < self.inputs["view.trail"] + 0.5), 1.0, -1.0)

    def record_positions(self, centres: Floats, depths: Floats) -> Floats:
        places: Floats = (centres - self._middle) * self.cell_width
        return places

    def can_be_seen(self, places: Floats, start: Floats, step: Floats, up: Floats) -> Flags:
        return self.shown(self._world.cell_at(places / self.cell_width + self._middle))

    def shown(self, alive: Ints) -> Flags:
        """Those that are neither sliced nor peeled away."""
        inputs, centres, outward = self.inputs, self._world.centres(alive), SLICED_SIDES[self._axis]
        sliced = inputs["view.slice"] & ((centres - inputs["view.layer"]) @ outward > 0)
        edge = peel_edge(self.spread(alive), inputs["view.peel"]) if inputs["view.peel"] else math.inf
        shown: Flags = ~sliced & ((centres - self._middle) @ outward < edge)
        return shown

    def spread(self, alive: Ints) -> float:
        """How many cells from the middle the outermost lie."""
        squares = ((self._world.centres(alive) - self._middle) ** 2).sum()
        return SPREAD * max(math.sqrt(squares / max(len(alive), 1)), 2)

    def _sizes(self, alive: Ints) -> Floats:
        offsets, amount = self._world.centres(alive) - self._middle, self.inputs["look.size_by_depth"]
        radii, spread = np.linalg.norm(offsets, axis=1), self.spread(alive)
        along = dict(zip("xyz", 0.6 + (offsets * (1, -1, 1)).T / (1.7 * spread), strict=True))
        depth = along.get(self.inputs["look.depth"], radii / spread).clip(0, 1)
        dimmed = DIMMED_SIZE if self.figure.stored_recipe.highlight.cells else 1
        sizes: Floats = (1 - abs(amount) * (depth if amount > 0 else 1 - depth)) * self.inputs["look.cell_size"]
        return sizes * 0.9 * dimmed

    def list_displayed(self, history: History) -> DisplayedRecords:
        records = self._list_displayed_generations(history)
        return self._place_records(history, records, np.ones(len(records)))

    def list_highlighted(self, history: History, lit: Flags) -> DisplayedRecords:
        """A volume shows its past only as the links of a highlight."""
        ages = self.figure.generation - history.generation
        records = np.flatnonzero(lit & (ages >= 0) & (ages <= self.horizon))
        return self._place_records(history, records, 1 - ages[records] / (self.horizon + 1))

    def find_best_pick_position(self, cells: Ints, camera_axes: Floats) -> Floats:
        position: Floats = np.array([0.2, 0.2, 1.1]) * self.spread(cells) * self.cell_width
        return position

    def _place_records(self, history: History, records: Ints, depths: Floats) -> DisplayedRecords:
        return DisplayedRecords(records, self.cell_positions(history.cell[records]), depths)
