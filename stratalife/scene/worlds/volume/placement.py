"""Where the volume's tree draws things."""

import math

import numpy as np

from ....engine.arrays import Flags, Floats, Ints
from ....engine.history import History
from ...nodes.materials.cell_shapes import HOLLOW_FACING
from ...storage.inputs import FIRST_PICKED, FORWARD, LAST_PICKED
from ...storage.shown import Shown
from ..lattice_placement import LatticePlacement
from ..placement import DisplayedRecords
from .tree import DIMMED_SIZE, MASS_RANGE, SLICED_SIDES, SPREAD, VEIL_DEPTHS, peel_edge


def _smoothstep(low: float, high: float, values: Floats | float) -> Floats:
    shares: Floats = np.clip((values - low) / (high - low), 0, 1)
    return shares**2 * (3 - 2 * shares)


class VolumePlacement(LatticePlacement):
    def __init__(self, shown: Shown) -> None:
        super().__init__(shown)
        self._axis = "xyz".index(self.inputs["view.slice_axis"])

    @property
    def half_size(self) -> Floats:
        return np.array([side * self.cell_width / 2 for side in self.sides])

    def intersect_surface(self, origin: Floats, direction: Floats) -> tuple[float, int] | None:
        level = (self.inputs["view.layer"] - self._middle[self._axis]) * self.cell_width
        return self._intersect_layer(origin, direction, self._axis, level)

    def intersect_living(self, origin: Floats, direction: Floats, alive: Ints) -> tuple[float, int] | None:
        """Test the cells at their drawn size first. If none is hit, test their full size, to forgive a near miss."""
        uncut = self._are_uncut(alive)
        positions = self.compute_cell_positions(alive)[uncut]
        sizes = self._compute_sizes(alive)[uncut]
        alive = alive[uncut]
        direction = np.where(direction == 0, 1e-12, direction)
        for half_width in (sizes[:, None] * self.cell_width / 2, self.cell_width / 2):
            ends = np.array([(positions + sign * half_width - origin) / direction for sign in (-1, 1)])
            enter = ends.min(axis=0).max(axis=1)
            leave = ends.max(axis=0).min(axis=1)
            hits = np.flatnonzero((enter <= leave) & (enter > 0))
            if len(hits):
                first = hits[enter[hits].argmin()]
                return float(enter[first]), int(alive[first])
        return None

    def drop_hollow_cells(self, alive: Ints, direction: Floats) -> Ints:
        """This follows the tree's `veil` and `cube_hollowness`, but for Depth by Cover."""
        inputs = self.inputs
        is_opened = inputs["view.slice"] or inputs["view.peel"] or self.shown.recipe.highlight.cells
        if (
            is_opened
            or inputs["look.finish"] == "lit"
            or (inputs["look.cells"], inputs["look.depth"]) != ("cubes", "centre")
        ):
            return alive
        offsets = self._world.centres(alive) - self._middle
        radii = np.linalg.norm(offsets, axis=1).clip(1e-6)
        facing = -offsets @ direction / (radii * np.linalg.norm(direction))
        hollowness = _smoothstep(*MASS_RANGE, len(alive)) * _smoothstep(
            *VEIL_DEPTHS, radii / self.measure_spread(alive)
        )
        hollowness *= _smoothstep(*HOLLOW_FACING, facing) * inputs["look.see_core"]
        return alive.compress(hollowness < 0.5)

    def compute_depths(self, generations: Ints) -> Floats:
        """Only cells that leave a trail are on display after they die."""
        ages = self.shown.present - generations
        return np.where((ages > -1e-3) & (ages < self.inputs["view.trail"] + 0.5), 1.0, -1.0)

    def compute_record_positions(self, centres: Floats, depths: Floats, records: Ints) -> Floats:
        positions: Floats = (centres - self._middle) * self.cell_width
        return positions

    def are_visible(self, positions: Floats, origin: Floats, direction: Floats, up: Floats) -> Flags:
        return self._are_uncut(self._world.cells_at_points(positions / self.cell_width + self._middle))

    def _are_uncut(self, alive: Ints) -> Flags:
        """Return whether each cell is neither sliced nor peeled away."""
        inputs = self.inputs
        centres = self._world.centres(alive)
        outward = SLICED_SIDES[self._axis]
        sliced = inputs["view.slice"] & ((centres - inputs["view.layer"]) @ outward > 0)
        edge = peel_edge(self.measure_spread(alive), inputs["view.peel"]) if inputs["view.peel"] else math.inf
        peeled_sides = np.array(SLICED_SIDES if inputs["view.peel_corner"] else [outward])
        uncut: Flags = ~sliced & (((centres - self._middle) @ peeled_sides.T).min(axis=1) < edge)
        return uncut

    def measure_spread(self, alive: Ints) -> float:
        """Return about how many cells from the middle the outermost of these cells lie."""
        squares = ((self._world.centres(alive) - self._middle) ** 2).sum()
        return SPREAD * max(math.sqrt(squares / max(len(alive), 1)), 2)

    def _compute_sizes(self, alive: Ints) -> Floats:
        """Return the size at which each cell is drawn, in cell widths."""
        offsets = self._world.centres(alive) - self._middle
        amount = self.inputs["look.size_by_depth"]
        radii = np.linalg.norm(offsets, axis=1)
        spread = self.measure_spread(alive)
        depths_by_axis = dict(zip("xyz", 0.6 + (offsets * (1, -1, 1)).T / (1.7 * spread), strict=True))
        depth = depths_by_axis.get(self.inputs["look.depth"], radii / spread).clip(0, 1)
        dimmed = DIMMED_SIZE if self.shown.recipe.highlight.cells else 1
        sizes: Floats = (1 - abs(amount) * (depth if amount > 0 else 1 - depth)) * self.inputs["look.cell_size"]
        return sizes * 0.9 * dimmed

    def list_displayed(self, history: History) -> DisplayedRecords:
        records = self._list_displayed_records(history)
        return self._place_records(history, records, np.ones(len(records)))

    def list_highlighted(self, history: History, lit: Flags) -> DisplayedRecords:
        """A volume shows its past only as a highlight's links: those up to the picks, or forward to the present."""
        first = newest = self.shown.generation
        if not self.inputs[FORWARD]:
            first = min(self.inputs[FIRST_PICKED], first)
            newest = min(self.inputs[LAST_PICKED], newest)
        oldest = math.floor(first - self.horizon)
        records = np.flatnonzero(lit & (history.generation >= oldest) & (history.generation <= newest))
        return self._place_records(history, records, 1 - (newest - history.generation[records]) / (newest - oldest + 1))

    def find_best_pick_position(self, cells: Ints, camera_axes: Floats) -> Floats:
        position: Floats = np.array([0.2, 0.2, 1.1]) * self.measure_spread(cells) * self.cell_width
        return position

    def _place_records(self, history: History, records: Ints, depths: Floats) -> DisplayedRecords:
        return DisplayedRecords(records, self.compute_cell_positions(history.cell[records]), depths)
