"""Where a figure's tree draws things, worked out again in numpy for clicks and for framing.

Casting a ray at the evaluated tubes can take seconds. Tests hold the two to the same places.
"""

import math
from abc import ABC, abstractmethod
from functools import cached_property
from itertools import product
from typing import Any

import bpy
import numpy as np
from mathutils import Euler, Matrix, Vector

from ..engine.arrays import NOWHERE, Flags, Floats, Ints
from ..engine.lattice import Lattice
from ..engine.sphere import Sphere
from ..recipe.worlds import USUAL_VIEWS, sides_of
from . import storage
from .boards import middle_of
from .figure import Figure
from .playback import frame_rate
from .trees.plane import PLANE_HORIZON
from .trees.sphere import HORIZON_PER_CELL, tile_radius
from .trees.volume import ANCESTRY_GENERATIONS, DIMMED_SIZE, SLICED_SIDES, SPREAD, peel_edge

_CORNERS = np.array(list(product((-1, 1), repeat=3)))


class Shape(ABC):
    """Rays and places are in the figure's own space, which `matrix` takes to the world's."""

    cell_width: float

    def __init__(self, figure: Figure) -> None:
        self.figure, self.inputs, self.sides = figure, figure.inputs, sides_of(figure.stored)
        self.best_view = USUAL_VIEWS[figure.kind]

    @cached_property
    def matrix(self) -> Matrix:
        inputs, scene = self.inputs, bpy.context.scene
        assert scene is not None
        speeds = [inputs["view.spin"] * inputs[f"view.spin_{axis}"] for axis in "xy"]
        speeds.append(inputs["view.turn"] * inputs["view.turn_speed"])
        turn = Euler([math.radians(speed) * scene.frame_float / frame_rate(scene) for speed in speeds])
        matrix: Matrix = self.figure.object.matrix_world @ turn.to_matrix().to_4x4()
        return matrix

    @abstractmethod
    def places(self, cells: Ints) -> Floats:
        """(n, 3) where these cells are drawn in the present."""

    @abstractmethod
    def surface(self, start: Floats, step: Floats) -> tuple[float, int] | None:
        """How many steps along a ray it meets the surface that can be drawn on, and the cell there."""

    @property
    @abstractmethod
    def half_size(self) -> Floats: ...

    def living(self, start: Floats, step: Floats, alive: Ints) -> tuple[float, int] | None:
        """Like `surface`, for the first of these cells that the ray meets."""
        met = self.surface(start, step)
        return met if met and met[1] in alive else None

    @property
    def scale(self) -> float:
        return float(max(np.abs(self.matrix.to_scale()[:])))

    @property
    def horizon(self) -> float:
        """About how many generations can be seen at once."""
        return float(self.inputs["view.horizon"] or self._suited_horizon)

    @property
    @abstractmethod
    def _suited_horizon(self) -> float: ...

    def world_places(self, cells: Ints) -> Floats:
        return _moved(self.places(cells), self.matrix)

    def outline(self, turning: bool = False) -> Floats:
        """Points in world space that a picture of the whole figure must hold."""
        corners = _CORNERS * self.half_size
        if self.inputs["view.spin"]:
            corners = _ball() * np.linalg.norm(self.half_size)
        elif turning or self.inputs["view.turn"]:
            corners = np.concatenate(
                [corners @ Matrix.Rotation(angle, 3, "Z") for angle in np.linspace(0, math.pi, 24)]
            )
        return self._in_world(corners)

    def _in_world(self, points: Floats) -> Floats:
        return _moved(points, self.figure.object.matrix_world)


def _moved(points: Floats, by: Matrix) -> Floats:
    matrix = np.array(by)
    placed: Floats = points @ matrix[:3, :3].T + matrix[:3, 3]
    return placed


def _ball() -> Floats:
    return Sphere(24).centres(Sphere(24).arena)


class SphereShape(Shape):
    def __init__(self, figure: Figure) -> None:
        super().__init__(figure)
        self._world = Sphere(*self.sides)
        self.cell_width = math.pi / 2 / self._world.n
        self._radius = tile_radius(self.cell_width)

    @property
    def half_size(self) -> Floats:
        return np.ones(3)

    @property
    def _suited_horizon(self) -> float:
        return HORIZON_PER_CELL * self._world.n

    def outline(self, turning: bool = False) -> Floats:
        return self._in_world(_ball())

    def places(self, cells: Ints) -> Floats:
        return self._world.centres(cells) * self._radius

    def surface(self, start: Floats, step: Floats) -> tuple[float, int] | None:
        nearest = -(start @ step) / (step @ step)
        inside = self._radius**2 - np.sum((start + nearest * step) ** 2)
        for side in (-1, 1) if inside >= 0 else ():
            distance = float(nearest + side * math.sqrt(inside / (step @ step)))
            point = start + distance * step
            if distance > 0 and point @ self._cut_side() <= 0:
                return distance, int(self._world.cell_at(point[None])[0])
        return None

    def _cut_side(self) -> Floats:
        camera = getattr(bpy.context.scene, "camera", None)
        if not self.inputs["view.cut"]:
            return np.zeros(3)
        if self.inputs["view.cut_fixed"] or camera is None:
            toward = self.figure.object.matrix_world @ Vector(self.inputs["view.cut_direction"])
        else:
            toward = camera.matrix_world.translation
        return np.array(self.matrix.inverted_safe() @ toward)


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

    @property
    def _suited_horizon(self) -> float:
        scale, low, high = PLANE_HORIZON
        return min(max(scale * max(self.sides), low), high)

    def surface(self, start: Floats, step: Floats) -> tuple[float, int] | None:
        return self._on_layer(start, step, 2, self._shift[2])


class VolumeShape(_LatticeShape):
    _suited_horizon = ANCESTRY_GENERATIONS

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


_SHAPES: dict[str, Any] = {"sphere": SphereShape, "plane": PlaneShape, "volume": VolumeShape}


def shape_of(figure: Figure) -> Shape:
    shape: Shape = _SHAPES[figure.kind](figure)
    return shape
