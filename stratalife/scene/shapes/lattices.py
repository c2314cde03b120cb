"""The shapes of the plane and the volume."""

import math

import numpy as np

from ...engine.arrays import NOWHERE, Flags, Floats, Ints
from ...engine.lattice import Lattice
from ...recipe.views import box_depths
from .. import storage
from ..boards import middle_of
from ..figure import Figure
from ..trees.volume import DIMMED_SIZE, SLICED_SIDES, SPREAD, peel_edge
from .shape import Shape


class _LatticeShape(Shape):
    def __init__(self, figure: Figure) -> None:
        super().__init__(figure)
        world = figure.world
        assert isinstance(world, Lattice)
        self._world, self._middle, self.cell_width = world, middle_of(self.sides), 2 / max(self.sides)
        self._shift = np.zeros(3)

    def places(self, cells: Ints) -> Floats:
        places: Floats = (self._world.centres(cells) - self._middle) * self.cell_width + self._shift
        return places

    def _on_layer(self, start: Floats, step: Floats, axis: int, level: float) -> tuple[float, int] | None:
        distance = float((level - start[axis]) / step[axis]) if abs(step[axis]) > 1e-9 else -1
        point = start + distance * step
        if distance <= 0 or (np.abs(point) > self.half_size + 1e-6).any():
            return None
        cell = int(self._world.cell_at(((point - self._shift) / self.cell_width + self._middle)[None])[0])
        return None if cell == NOWHERE else (distance, cell)


class PlaneShape(_LatticeShape):
    def __init__(self, figure: Figure) -> None:
        super().__init__(figure)
        if self.inputs["view.flat"]:
            self.best_view = (0, 90)
        self._shift[2] = self.inputs["view.height"] / 2
        self._board = np.array(self.sides) / max(self.sides)
        whole, part = divmod(figure.present, 1)
        before, after = (storage.read_board(figure.object.data, int(whole) + on) for on in (0, 1))
        if self.inputs["view.follow"] and before is not None and after is not None:
            x, y, side = before + (after - before) * part
            self._middle, self.cell_width, self._board = np.array([x, y, 0]), 2 / side, np.ones(2)

    @property
    def half_size(self) -> Floats:
        return np.array([*self._board, self._shift[2]])

    def surface(self, start: Floats, step: Floats) -> tuple[float, int] | None:
        return self._on_layer(start, step, 2, self._shift[2])

    def depths(self, generations: Ints) -> Floats:
        present = self.figure.present
        if self.inputs["view.flat"]:
            return self._on_display(generations, 1 - 2 * (present - generations))
        return self._on_display(generations, box_depths(generations, present, self.horizon))

    def at_depth(self, centres: Floats, depths: Floats) -> Floats:
        places: Floats = (centres - self._middle) * self.cell_width + np.outer(2 * depths - 1, self._shift)
        return places

    def can_be_seen(self, places: Floats, start: Floats, step: Floats, up: Floats) -> Flags:
        met = self.surface(start, step) if step[2] < 0 else None
        # The board's far half has whole tiles.
        return np.full(len(places), met is None or (start + met[0] * step)[:2] @ step[:2] < 0)


class VolumeShape(_LatticeShape):
    def __init__(self, figure: Figure) -> None:
        super().__init__(figure)
        self._axis = "xyz".index(self.inputs["view.slice_axis"])

    @property
    def half_size(self) -> Floats:
        return np.array([side * self.cell_width / 2 for side in self.sides])

    def surface(self, start: Floats, step: Floats) -> tuple[float, int] | None:
        level = (self.inputs["view.layer"] - self._middle[self._axis]) * self.cell_width
        return self._on_layer(start, step, self._axis, level)

    def living(self, start: Floats, step: Floats, alive: Ints) -> tuple[float, int] | None:
        """A cell as large as it is drawn, or failing that the whole of its place, which forgives a near miss."""
        shown = self.shown(alive)
        alive, places, sizes = alive[shown], self.places(alive)[shown], self._sizes(alive)[shown]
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

    def at_depth(self, centres: Floats, depths: Floats) -> Floats:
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
        dimmed = DIMMED_SIZE if self.figure.stored.highlight.cells else 1
        sizes: Floats = (1 - abs(amount) * (depth if amount > 0 else 1 - depth)) * self.inputs["look.cell_size"]
        return sizes * 0.9 * dimmed
