"""Where a figure's tree draws things, worked out again in numpy for clicks and for framing.

Casting a ray at the evaluated tubes can take seconds. The worlds' contract test holds the two to the same positions.
"""

import math
from abc import ABC, abstractmethod
from functools import cached_property
from itertools import product
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Euler, Matrix

from ...engine.arrays import Flags, Floats, Ints
from ...engine.history import History
from ...engine.worlds.sphere import Sphere
from ...recipe.worlds.registry import get_sides
from ..figure import storage
from ..figure.figure import Figure
from ..figure.playback import get_frame_rate

_CORNERS = np.array(list(product((-1, 1), repeat=3)))
BEST_SIDE = 37.0, -27.0
"""Degrees right of the line of sight, and up, at which a sphere's cell is in the window and seen side on."""


class DisplayedRecords(NamedTuple):
    records: Ints
    positions: Floats
    """(records, 3) in the figure's own space."""
    depths: Floats


class Placement(ABC):
    """Rays and places are in the figure's own space, which `matrix` takes to the world's."""

    cell_width: float

    def __init__(self, figure: Figure) -> None:
        self.figure, self.inputs, self.sides = figure, figure.inputs, get_sides(figure.stored_recipe)
        self.best_view = figure.world_type.default_view

    @cached_property
    def matrix(self) -> Matrix:
        inputs, scene = self.inputs, bpy.context.scene
        assert scene is not None
        speeds = [inputs["view.spin"] * inputs[f"view.spin_{axis}"] for axis in "xy"]
        speeds.append(inputs["view.turn"] * inputs["view.turn_speed"])
        turn = Euler([math.radians(speed) * scene.frame_float / get_frame_rate(scene) for speed in speeds])
        matrix: Matrix = self.figure.object.matrix_world @ turn.to_matrix().to_4x4()
        return matrix

    @abstractmethod
    def cell_positions(self, cells: Ints) -> Floats:
        """(n, 3) where these cells are drawn in the present."""

    @abstractmethod
    def intersect_surface(self, start: Floats, step: Floats) -> tuple[float, int] | None:
        """How many steps along a ray it meets the surface that can be drawn on, and the cell there."""

    @property
    @abstractmethod
    def half_size(self) -> Floats: ...

    @abstractmethod
    def depths(self, generations: Ints) -> Floats:
        """From 1 at the present to 0 in the deepest past, and below 0 for generations that are not on display."""

    @abstractmethod
    def record_positions(self, centres: Floats, depths: Floats) -> Floats:
        """(n, 3) where records are drawn, from their cells' centres or their eased places."""

    def can_be_seen(self, places: Floats, start: Floats, step: Floats, up: Floats) -> Flags:
        """Whether past records on a line of sight are neither cut away nor under whole tiles."""
        return np.ones(len(places), bool)

    def get_record_scales(self, depths: Floats) -> Floats:
        """Return how large records are drawn at these depths, against those of the present."""
        return np.ones(len(depths))

    def find_best_pick_position(self, cells: Ints, camera_axes: Floats) -> Floats:
        """Return where a cell's ancestry shows best: to the right of the figure's centre, up, and toward the camera."""
        right, up = map(math.radians, BEST_SIDE)
        return np.array([math.sin(right) * math.cos(up), math.sin(up), math.cos(right) * math.cos(up)])

    def list_displayed(self, history: History) -> DisplayedRecords:
        """Return the records on display, without the fur if that is hidden."""
        figure = self.figure
        mesh = figure.object.data
        records = self._list_displayed_generations(history)
        is_highlighted = bool(figure.stored_recipe.highlight.cells and self.inputs["view.highlight"])
        if len(records) and (is_highlighted or not self.inputs["view.fur"]):
            on_line = storage.read_attribute(mesh, "reach")[records, 0] > figure.present - 1
            is_lit = storage.read_attribute(mesh, "highlight")[records, 0] > storage.Highlight.DIMMED
            records = records[on_line | is_lit]
        centres = history.world.centres(history.cell[records])
        if len(records) and self.inputs["look.links"] == "eased":
            share = np.clip((figure.present - history.generation[records]) / 3, 0, 1)[:, None]
            centres = centres + (storage.read_attribute(mesh, "eased")[records] - centres) * share**2 * (3 - 2 * share)
        depths = self.depths(history.generation[records])
        return DisplayedRecords(records, self.record_positions(centres, depths), depths)

    def list_highlighted(self, history: History, lit: Flags) -> DisplayedRecords:
        """Return the lit records that are on display."""
        records, positions, depths = self.list_displayed(history)
        kept = lit[records]
        return DisplayedRecords(records[kept], positions[kept], depths[kept])

    def _list_displayed_generations(self, history: History) -> Ints:
        """Return all records of the generations that are on display."""
        generations = np.flatnonzero(self.depths(np.arange(history.last + 1)) >= 0)
        return np.arange(*history.starts[[generations[0], generations[-1] + 1]] if len(generations) else [0])

    def _on_display(self, generations: Ints, depths: Floats) -> Floats:
        ages, most = self.figure.present - generations, self.inputs["view.generations"] or math.inf
        return np.where((ages > -1e-3) & (ages < most), depths, -1)

    def intersect_living(self, start: Floats, step: Floats, alive: Ints) -> tuple[float, int] | None:
        """Like `surface`, for the first of these cells that the ray meets."""
        met = self.intersect_surface(start, step)
        return met if met and met[1] in alive else None

    @property
    def scale(self) -> float:
        return float(max(np.abs(self.matrix.to_scale()[:])))

    @property
    def horizon(self) -> float:
        """About how many generations can be seen at once."""
        return float(self.inputs["view.horizon"] or self.figure.world_type.get_default_horizon(self.sides))

    def world_positions(self, cells: Ints) -> Floats:
        return _moved(self.cell_positions(cells), self.matrix)

    def compute_outline(self, turning: bool = False) -> Floats:
        """Points in world space that a picture of the whole figure must hold."""
        corners = _CORNERS * self.half_size
        if self.inputs["view.spin"]:
            corners = sample_unit_sphere() * np.linalg.norm(self.half_size)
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


def sample_unit_sphere() -> Floats:
    return Sphere(24).centres(Sphere(24).spawn_cells)
