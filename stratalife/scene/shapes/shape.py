"""What is asked of every world's shape."""

import math
from abc import ABC, abstractmethod
from functools import cached_property
from itertools import product

import bpy
import numpy as np
from mathutils import Euler, Matrix

from ...engine.arrays import Flags, Floats, Ints
from ...engine.sphere import Sphere
from ...recipe.views import USUAL_VIEWS, suited_horizon
from ...recipe.worlds import sides_of
from ..figure import Figure
from ..playback import frame_rate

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

    @abstractmethod
    def depths(self, generations: Ints) -> Floats:
        """From 1 at the present to 0 in the deepest past, and below 0 for generations that are not on display."""

    @abstractmethod
    def at_depth(self, centres: Floats, depths: Floats) -> Floats:
        """(n, 3) where records are drawn, from their cells' centres or their eased places."""

    def can_be_seen(self, places: Floats, start: Floats, step: Floats, up: Floats) -> Flags:
        """Whether past records on a line of sight are neither cut away nor under whole tiles."""
        return np.ones(len(places), bool)

    def _on_display(self, generations: Ints, depths: Floats) -> Floats:
        ages, most = self.figure.present - generations, self.inputs["view.generations"] or math.inf
        return np.where((ages > -1e-3) & (ages < most), depths, -1)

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
        return float(self.inputs["view.horizon"] or suited_horizon(self.figure.kind, self.sides))

    def world_places(self, cells: Ints) -> Floats:
        return _moved(self.places(cells), self.matrix)

    def outline(self, turning: bool = False) -> Floats:
        """Points in world space that a picture of the whole figure must hold."""
        corners = _CORNERS * self.half_size
        if self.inputs["view.spin"]:
            corners = ball() * np.linalg.norm(self.half_size)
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


def ball() -> Floats:
    return Sphere(24).centres(Sphere(24).arena)
