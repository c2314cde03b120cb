"""How the plane is filmed."""

import numpy as np

from ..poses import Pose, aim_at
from .camera_moves import StackedCameraMoves


class PlaneCameraMoves(StackedCameraMoves):
    min_birth_elevation = 42

    def get_closed_pose(self) -> Pose:
        return {"view.height": 0.01, "up": max(self.home["up"], 65)}

    def get_side_view(self, start: Pose) -> Pose:
        return {"around": start["around"] + 8, "up": max(self.home["up"], 24)}

    def get_dive_end(self, around: float) -> Pose:
        """The camera stops above the floor of the box."""
        subject = self.subject
        height = 2 * subject.placement.half_size[2]
        floor = subject.centre - np.array(subject.placement.matrix.to_3x3())[:, 2] * height / 2
        distance = min(0.45 * height, 0.8) * subject.scale
        return {**super().get_dive_end(around), **aim_at(floor, distance), "around": around + 20, "up": 40}
