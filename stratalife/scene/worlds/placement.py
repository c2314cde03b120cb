"""Where a figure's tree draws things, computed again in numpy for picking and for framing.

Casting a ray at the evaluated tubes instead can take seconds. The worlds' contract test checks that the tree and the
placement give the same positions.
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
from ...recipe.worlds.registry import get_sides, get_world_type
from ..blender.timeline import get_frame_rate
from ..storage import history_mesh
from ..storage.shown import Shown

_CORNERS = np.array(list(product((-1, 1), repeat=3)))
BEST_SIDE = (37.0, -27.0)
"""Degrees right of the line of sight, and up, at which a sphere's cell is in the window and seen side on."""


class DisplayedRecords(NamedTuple):
    records: Ints
    positions: Floats
    """(records, 3) in the figure's own space."""
    depths: Floats
    """See `Placement.depths`."""


class Placement(ABC):
    """Positions and rays are in the figure's own space, which `matrix` transforms to world space.

    Distances along a ray are in multiples of its direction, which need not be a unit vector.
    """

    cell_width: float

    def __init__(self, shown: Shown) -> None:
        self.shown = shown
        self.inputs = shown.inputs
        self.sides = get_sides(shown.recipe)
        self.best_view = get_world_type(shown.recipe).default_view

    @property
    def base_matrix(self) -> Matrix:
        """From the figure's own space, where it is centred and about 2 across, to its object's."""
        return Matrix.Identity(4)

    @cached_property
    def matrix(self) -> Matrix:
        """The object's world matrix, combined with the turn and the spin at the current frame."""
        inputs = self.inputs
        scene = bpy.context.scene
        speeds = [inputs["view.spin"] * inputs[f"view.spin_{axis}"] for axis in "xy"]
        speeds.append(inputs["view.turn"] * inputs["view.turn_speed"])
        rotation = Euler([math.radians(speed) * scene.frame_float / get_frame_rate(scene) for speed in speeds])
        matrix: Matrix = self.shown.matrix_world @ self.base_matrix @ rotation.to_matrix().to_4x4()
        return matrix

    @abstractmethod
    def compute_cell_positions(self, cells: Ints) -> Floats:
        """Return the (n, 3) positions at which these cells are drawn in the present generation."""

    @abstractmethod
    def intersect_surface(self, origin: Floats, direction: Floats) -> tuple[float, int] | None:
        """Return the distance and the cell at which a ray hits the surface that the user can draw on."""

    @property
    @abstractmethod
    def half_size(self) -> Floats:
        """Half the size of the figure's bounding box, along each axis."""

    @abstractmethod
    def compute_depths(self, generations: Ints) -> Floats:
        """Return each generation's depth: 1 at the present, 0 in the deepest past, negative if not on display."""

    @abstractmethod
    def compute_record_positions(self, centres: Floats, depths: Floats, records: Ints) -> Floats:
        """Return the (n, 3) positions at which records are drawn, from their cell centres or eased positions."""

    def compute_deepest_positions(self, cells: Ints) -> Floats:
        """Return where the oldest past of these cells lies."""
        return self.compute_record_positions(self.shown.world.centres(cells), np.zeros(len(cells)), np.arange(0))

    def are_visible(self, positions: Floats, origin: Floats, direction: Floats, up: Floats) -> Flags:
        """Return whether each past record near a ray is visible: neither cut away nor hidden under whole tiles."""
        return np.ones(len(positions), bool)

    def drop_hollow_cells(self, alive: Ints, direction: Floats) -> Ints:
        """Return the living cells without those that the materials let a viewer see through."""
        return alive

    def get_record_scales(self, depths: Floats) -> Floats:
        """Return how large records are drawn at these depths, relative to those of the present."""
        return np.ones(len(depths))

    def find_best_pick_position(self, cells: Ints, camera_axes: Floats) -> Floats:
        """Return where a cell's ancestry shows best: to the right of the figure's centre, up, and toward the camera."""
        right, up = map(math.radians, BEST_SIDE)
        return np.array([math.sin(right) * math.cos(up), math.sin(up), math.cos(right) * math.cos(up)])

    def rate_facing(self, cells: Ints, camera_axes: Floats) -> Floats:
        """Return from 0 to 1 how well each cell faces a camera, where its position alone does not tell."""
        return np.ones(len(cells))

    def is_in_window(self, direction: Floats, toward: Floats, up: Floats) -> bool:
        """Return whether the window is open in a direction from the centre, for a viewer who lies `toward`."""
        if not self.inputs["view.skin"]:
            return True
        angle, right, above = (math.radians(self.inputs[f"view.window{suffix}"]) for suffix in ("", "_right", "_up"))
        level = math.sin(right) * np.cross(up, toward) + math.cos(right) * toward
        return bool(direction @ (math.cos(above) * level + math.sin(above) * up) > math.cos(angle))

    def list_displayed(self, history: History) -> DisplayedRecords:
        """Return the records on display: without the fur if that is hidden, and past ones only if a link has them."""
        shown = self.shown
        mesh = shown.mesh
        records = self._list_displayed_records(history)
        reach = history_mesh.read_by_record(mesh, "reach")[:, 0] if len(records) else records
        if len(records) and self.inputs["look.past_cells"] != "cells":
            generations = history.generation[records]
            has_heir = reach[records] > generations
            has_parent = ~history.is_founder[records] & (generations > generations[0])
            records = records[has_heir | has_parent | (generations >= shown.generation)]
        is_highlighted = bool(shown.recipe.highlight.cells and self.inputs["view.highlight"])
        if len(records) and (is_highlighted or not self.inputs["view.fur"]):
            on_line = reach[records] > shown.present - 1
            is_lit = history_mesh.read_by_record(mesh, "highlight")[records, 0] > history_mesh.Highlight.DIMMED
            records = records[on_line | is_lit]

        centres = history.world.centres(history.cell[records])
        if len(records) and self.inputs["look.links"] == "eased":
            share = np.clip((shown.present - history.generation[records]) / 3, 0, 1)[:, None]
            centres = centres + (history_mesh.read_by_record(mesh, "eased")[records] - centres) * share**2 * (
                3 - 2 * share
            )
        depths = self.compute_depths(history.generation[records])
        return DisplayedRecords(records, self.compute_record_positions(centres, depths, records), depths)

    def list_highlighted(self, history: History, lit: Flags) -> DisplayedRecords:
        """Return the lit records that are on display."""
        records, positions, depths = self.list_displayed(history)
        kept = lit[records]
        return DisplayedRecords(records[kept], positions[kept], depths[kept])

    def _list_displayed_records(self, history: History) -> Ints:
        """Return all records of the generations that are on display."""
        rows = np.flatnonzero(self.compute_depths(np.array(history.generations)) >= 0)
        if not len(rows):
            return np.arange(0)
        return np.arange(history.starts[rows[0]], history.starts[rows[-1] + 1])

    def _hide_undisplayed(self, generations: Ints, depths: Floats) -> Floats:
        """Return the depths, with -1 for generations that are in the future or older than those shown."""
        ages = self.shown.present - generations
        max_age = 0.5 if self.inputs["look.links"] == "veins" else self.inputs["view.generations"] or math.inf
        return np.where((ages > -1e-3) & (ages < max_age), depths, -1)

    def intersect_living(self, origin: Floats, direction: Floats, alive: Ints) -> tuple[float, int] | None:
        """Return the distance and the cell at which a ray first hits one of the `alive` cells."""
        hit = self.intersect_surface(origin, direction)
        return hit if hit and hit[1] in alive else None

    @property
    def scale(self) -> float:
        """The largest of the object's scales along its axes."""
        return float(max(np.abs(self.matrix.to_scale()[:])))

    @property
    def horizon(self) -> float:
        """About how many generations can be seen at once."""
        return float(self.inputs["view.horizon"] or get_world_type(self.shown.recipe).choose_horizon(self.shown.recipe))

    @cached_property
    def followed_corners(self) -> Floats | None:
        """(corners, 3) where an object that the figure bends with has them now, or None if there is none."""
        return None

    def compute_world_positions(self, cells: Ints) -> Floats:
        """Return `cell_positions` in world space."""
        return transform_points(self.compute_cell_positions(cells), self.matrix)

    def list_extreme_points(self) -> Floats:
        """Return points that enclose the figure."""
        points: Floats = _CORNERS * self.half_size
        return points

    def compute_outline(self, turning: bool = False) -> Floats:
        """Return points in world space that a picture of the whole figure must contain.

        With `turning`, they cover the figure as seen from every side.
        """
        corners = self.list_extreme_points()
        if self.inputs["view.spin"]:
            corners = sample_unit_sphere() * np.linalg.norm(corners, axis=1).max()
        elif turning or self.inputs["view.turn"]:
            corners = np.concatenate(
                [corners @ np.array(Matrix.Rotation(angle, 3, "Z")) for angle in np.linspace(0, 2 * math.pi, 47)]
            )
        return self._to_world_space(corners)

    def _to_world_space(self, points: Floats) -> Floats:
        return transform_points(points, self.shown.matrix_world @ self.base_matrix)


def transform_points(points: Floats, transform: Matrix) -> Floats:
    matrix = np.array(transform)
    transformed: Floats = points @ matrix[:3, :3].T + matrix[:3, 3]
    return transformed


def sample_unit_sphere() -> Floats:
    """Return points that are spread evenly over the unit sphere."""
    return Sphere(24).centres(Sphere(24).spawn_cells)
