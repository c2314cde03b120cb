"""Where the sphere's tree draws things."""

import math

import bpy
import numpy as np
from mathutils import Vector

from ....engine.arrays import Flags, Floats, Ints
from ....engine.worlds.sphere import Sphere
from ....recipe.worlds.stacked import compute_shell_radii
from ...storage.shown import Shown
from ..placement import Placement, sample_unit_sphere
from .tree import tile_radius


class SpherePlacement(Placement):
    def __init__(self, shown: Shown) -> None:
        super().__init__(shown)
        self._world = Sphere(*self.sides)
        self.cell_width = math.pi / 2 / self._world.n
        self._radius = tile_radius(self.cell_width)

    @property
    def half_size(self) -> Floats:
        return np.ones(3)

    def compute_outline(self, turning: bool = False) -> Floats:
        return self._to_world_space(sample_unit_sphere())

    def compute_cell_positions(self, cells: Ints) -> Floats:
        return self._world.centres(cells) * self._radius

    def intersect_surface(self, origin: Floats, direction: Floats) -> tuple[float, int] | None:
        nearest = -(origin @ direction) / (direction @ direction)
        half_chord_squared = self._radius**2 - np.sum((origin + nearest * direction) ** 2)
        if half_chord_squared < 0:
            return None
        for side in (-1, 1):
            distance = float(nearest + side * math.sqrt(half_chord_squared / (direction @ direction)))
            point = origin + distance * direction
            if distance > 0 and point @ self._get_cut_direction() <= 0:
                return distance, int(self._world.cells_at_points(point[None])[0])
        return None

    def compute_depths(self, generations: Ints) -> Floats:
        radii = compute_shell_radii(generations, self.shown.present, self.horizon, self.inputs["view.gradient"])
        return self._hide_undisplayed(generations, np.where(radii < self.inputs["view.smallest_shell"], -1, radii))

    def compute_record_positions(self, centres: Floats, depths: Floats, records: Ints) -> Floats:
        positions: Floats = centres * (depths / np.linalg.norm(centres, axis=1))[:, None]
        return positions

    def are_visible(self, positions: Floats, origin: Floats, direction: Floats, up: Floats) -> Flags:
        toward = -direction / np.linalg.norm(direction)
        nearest = origin - toward * (origin @ toward)
        entry = nearest + toward * math.sqrt(max(1 - float(nearest @ nearest), 0))
        cut = self._get_cut_direction()
        is_open = self.is_in_window(entry, toward, up) or entry @ cut > 0 or origin @ origin < 1
        visible: Flags = is_open & (positions @ cut <= 0)
        return visible

    def _get_cut_direction(self) -> Floats:
        """Return a vector toward the half that is cut away, or a zero vector if there is no cut."""
        camera = bpy.context.scene.camera
        if not self.inputs["view.cut"]:
            return np.zeros(3)
        if self.inputs["view.cut_fixed"] or camera is None:
            toward = self.shown.matrix_world @ Vector(self.inputs["view.cut_direction"])
        else:
            toward = camera.matrix_world.translation
        return np.array(self.matrix.inverted_safe() @ toward)

    def get_record_scales(self, depths: Floats) -> Floats:
        # Deep records are drawn smaller, and lie closer together.
        return np.maximum(depths, 0.25)
