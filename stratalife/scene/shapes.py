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

from ..engine.arrays import NOWHERE, Floats, Ints
from ..engine.lattice import Lattice
from ..engine.sphere import Sphere
from ..recipe.worlds import sides_of
from . import storage
from .boards import middle_of
from .figure import Figure
from .playback import frame_rate
from .trees.sphere import tile_radius
from .trees.volume import DIMMED_SIZE, SLICED_SIDES, SPREAD

_CORNERS = np.array(list(product((-1, 1), repeat=3)))


class Shape(ABC):
    """Rays and places are in the figure's own space, which `matrix` takes to the world's."""

    best_view: tuple[float, float] = (24, 18)
    """Degrees round from the front, and up."""
    cell_width: float

    def __init__(self, figure: Figure) -> None:
        self.figure, self.inputs, self.sides = figure, figure.inputs, sides_of(figure.stored)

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

    def outline(self) -> Floats:
        """Points in world space that a picture of the whole figure must hold."""
        corners = _CORNERS * self.half_size
        if self.inputs["view.spin"]:
            corners = _ball() * np.linalg.norm(self.half_size)
        elif self.inputs["view.turn"]:
            corners = np.concatenate(
                [corners @ Matrix.Rotation(angle, 3, "Z") for angle in np.linspace(0, math.pi, 24)]
            )
        return self._in_world(corners)

    def _in_world(self, points: Floats) -> Floats:
        matrix = np.array(self.figure.object.matrix_world)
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

    def outline(self) -> Floats:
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
        self.best_view = (0, 90) if self.inputs["view.flat"] else (32, 24)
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


class VolumeShape(_LatticeShape):
    best_view = (20, 13)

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
        places, sizes = self.places(alive), self._sizes(alive)
        if self.inputs["view.slice"]:
            ahead = (self._world.centres(alive) - self.inputs["view.layer"]) @ SLICED_SIDES[self._axis]
            alive, places, sizes = alive[ahead <= 0], places[ahead <= 0], sizes[ahead <= 0]
        step = np.where(step == 0, 1e-12, step)
        for half in (sizes[:, None] * self.cell_width / 2, self.cell_width / 2):
            ends = np.array([(places + sign * half - start) / step for sign in (-1, 1)])
            enter, leave = ends.min(axis=0).max(axis=1), ends.max(axis=0).min(axis=1)
            met = np.flatnonzero((enter <= leave) & (enter > 0))
            if len(met):
                first = met[enter[met].argmin()]
                return float(enter[first]), int(alive[first])
        return None

    def _sizes(self, alive: Ints) -> Floats:
        offsets, amount = self._world.centres(alive) - self._middle, self.inputs["look.size_by_depth"]
        radii = np.linalg.norm(offsets, axis=1)
        spread = SPREAD * max(math.sqrt((radii**2).sum() / max(len(alive), 1)), 2)
        along = dict(zip("xyz", 0.6 + (offsets * (1, -1, 1)).T / (1.7 * spread), strict=True))
        depth = along.get(self.inputs["look.depth"], radii / spread).clip(0, 1)
        dimmed = DIMMED_SIZE if self.figure.stored.highlight.cells else 1
        sizes: Floats = (1 - abs(amount) * (depth if amount > 0 else 1 - depth)) * self.inputs["look.cell_size"]
        return sizes * 0.9 * dimmed


_SHAPES: dict[str, Any] = {"sphere": SphereShape, "plane": PlaneShape, "volume": VolumeShape}


def shape_of(figure: Figure) -> Shape:
    shape: Shape = _SHAPES[figure.kind](figure)
    return shape
