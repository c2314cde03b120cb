"""How a surface is filmed."""

from typing import cast

import numpy as np

from ....engine.arrays import Floats
from ....engine.worlds.surface import Surface
from ...stage.camera import angles_to_direction
from ...worlds.placement import transform_points
from ...worlds.surface.placement import SurfacePlacement
from ..poses import Pose, aim_at
from .camera_moves import StackedCameraMoves


class SurfaceCameraMoves(StackedCameraMoves):
    ancestry_horizons = 1.5
    aims_dive_early = True

    @property
    def _placement(self) -> SurfacePlacement:
        return cast(SurfacePlacement, self.subject.placement)

    def get_closed_pose(self) -> Pose:
        return {"view.lift": 0} if self._placement.is_lifted else {"view.window": 0}

    def get_open_pose(self) -> Pose:
        return {} if self._placement.is_lifted else {"view.window": self.rest["view.window"] or 60}

    def get_picked_direction(self) -> Floats:
        normal: Floats = self._placement.compute_normals(np.array([self.subject.picked.cell]))[0]
        return normal

    def get_dive_end(self, around: float) -> Pose:
        """Go in through a quiet cell that faces the camera, and stop short of its oldest past."""
        placement = self._placement
        cells = self.subject.figure.world.spawn_cells
        toward = np.array(angles_to_direction(around, self.home["up"]))
        tiles = placement.compute_world_positions(cells)
        deepest = transform_points(placement.compute_deepest_positions(cells), placement.matrix)
        depths = np.linalg.norm(tiles - deepest, axis=1)
        facing = (placement.compute_normals(cells) @ toward).clip(0) ** 8
        nearness = np.exp((tiles - self.subject.centre) @ toward / self.subject.scale)
        cell = np.argmax(facing * depths * nearness / (self._measure_crowding() + 0.02))
        return {
            **super().get_dive_end(around),
            **aim_at(deepest[cell], max(1.05 * float(depths[cell]), 6 * self.subject.cell_width)),
            **({} if placement.is_lifted else {"view.window": 180}),
            "look.link_width": self.rest["look.link_width"] * 0.45,
            "around": around,
            "up": self.home["up"],
        }

    def _measure_crowding(self) -> Floats:
        """Return the share of the later generations in which the cells around each cell were alive."""
        history = self.subject.figure.read_history()
        surface = cast(Surface, history.world)
        first = (history.first_generation + history.last_generation) // 2
        counts = np.bincount(history.cell[history.first_record(first) :], minlength=surface.cell_count)
        return surface.average_neighbours(counts[:, None] / (history.last_generation + 1 - first), 6)[:, 0]
