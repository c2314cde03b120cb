"""Where the sphere's tree draws things."""

import math

import bpy
import numpy as np
from mathutils import Vector

from ....engine.arrays import Flags, Floats, Ints
from ....engine.worlds.sphere import Sphere
from ....recipe.worlds.sphere import compute_shell_radii
from ...figure.figure import Figure
from ..placement import Placement, sample_unit_sphere
from .tree import tile_radius


class SpherePlacement(Placement):
    def __init__(self, figure: Figure) -> None:
        super().__init__(figure)
        self._world = Sphere(*self.sides)
        self.cell_width = math.pi / 2 / self._world.n
        self._radius = tile_radius(self.cell_width)

    @property
    def half_size(self) -> Floats:
        return np.ones(3)

    def compute_outline(self, turning: bool = False) -> Floats:
        return self._in_world(sample_unit_sphere())

    def cell_positions(self, cells: Ints) -> Floats:
        return self._world.centres(cells) * self._radius

    def intersect_surface(self, start: Floats, step: Floats) -> tuple[float, int] | None:
        nearest = -(start @ step) / (step @ step)
        inside = self._radius**2 - np.sum((start + nearest * step) ** 2)
        for side in (-1, 1) if inside >= 0 else ():
            distance = float(nearest + side * math.sqrt(inside / (step @ step)))
            point = start + distance * step
            if distance > 0 and point @ self._cut_side() <= 0:
                return distance, int(self._world.cell_at(point[None])[0])
        return None

    def depths(self, generations: Ints) -> Floats:
        radii = compute_shell_radii(generations, self.figure.present, self.horizon, self.inputs["view.gradient"])
        return self._on_display(generations, np.where(radii < self.inputs["view.smallest_shell"], -1, radii))

    def record_positions(self, centres: Floats, depths: Floats) -> Floats:
        places: Floats = centres * (depths / np.linalg.norm(centres, axis=1))[:, None]
        return places

    def can_be_seen(self, places: Floats, start: Floats, step: Floats, up: Floats) -> Flags:
        toward = -step / np.linalg.norm(step)
        nearest = start - toward * (start @ toward)
        entry = nearest + toward * math.sqrt(max(1 - float(nearest @ nearest), 0))
        size, right, above = (math.radians(self.inputs[f"view.window{part}"]) for part in ("", "_right", "_up"))
        aim = (
            math.cos(above) * (math.sin(right) * np.cross(up, toward) + math.cos(right) * toward) + math.sin(above) * up
        )
        cut = self._cut_side()
        opened = entry @ aim > math.cos(size) or entry @ cut > 0 or start @ start < 1
        seen: Flags = opened & (places @ cut <= 0)
        return seen

    def _cut_side(self) -> Floats:
        camera = getattr(bpy.context.scene, "camera", None)
        if not self.inputs["view.cut"]:
            return np.zeros(3)
        if self.inputs["view.cut_fixed"] or camera is None:
            toward = self.figure.object.matrix_world @ Vector(self.inputs["view.cut_direction"])
        else:
            toward = camera.matrix_world.translation
        return np.array(self.matrix.inverted_safe() @ toward)

    def get_record_scales(self, depths: Floats) -> Floats:
        """Deep records are drawn smaller, and lie closer together."""
        return np.maximum(depths, 0.25)
