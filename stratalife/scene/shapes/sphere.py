"""The sphere's shape."""

import math

import bpy
import numpy as np
from mathutils import Vector

from ...engine.arrays import Flags, Floats, Ints
from ...engine.sphere import Sphere
from ...recipe.views import shell_radii
from ..figure import Figure
from ..trees.sphere import tile_radius
from .shape import Shape, ball


class SphereShape(Shape):
    def __init__(self, figure: Figure) -> None:
        super().__init__(figure)
        self._world = Sphere(*self.sides)
        self.cell_width = math.pi / 2 / self._world.n
        self._radius = tile_radius(self.cell_width)

    @property
    def half_size(self) -> Floats:
        return np.ones(3)

    def outline(self, turning: bool = False) -> Floats:
        return self._in_world(ball())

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

    def depths(self, generations: Ints) -> Floats:
        radii = shell_radii(generations, self.figure.present, self.horizon, self.inputs["view.gradient"])
        return self._on_display(generations, np.where(radii < self.inputs["view.smallest_shell"], -1, radii))

    def at_depth(self, centres: Floats, depths: Floats) -> Floats:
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
