"""How the sphere is filmed."""

import math

import numpy as np

from ....recipe.worlds.stacked import compute_shell_radii
from ...stage.camera import angles_to_direction
from ..poses import Pose
from .camera_moves import StackedCameraMoves

_LAST_DISTANCE = 0.42
_FIRST_SHELL_RADIUS = 0.17
"""Where a dive leaves the camera and the first generation, in the globe's radii."""


class SphereCameraMoves(StackedCameraMoves):
    ancestry_horizons = 2.5
    aims_dive_early = True
    dive_clearance = _LAST_DISTANCE - _FIRST_SHELL_RADIUS

    def get_closed_pose(self) -> Pose:
        return {"view.window": 0}

    def get_open_pose(self) -> Pose:
        return {"view.window": self.rest["view.window"] or 60}

    def get_dive_end(self, around: float) -> Pose:
        """The first shell swells until it can be seen, and the camera stops just outside it."""
        pose = super().get_dive_end(around)
        held = self.subject.figure.generations
        (radius,) = compute_shell_radii(np.array([held.start]), max(held[-1], held.start + 1), pose["view.horizon"], 1)
        return {
            **pose,
            "view.gradient": np.clip(math.log(_FIRST_SHELL_RADIUS) / math.log(radius), 0.25, 8),
            "distance": _LAST_DISTANCE * self.subject.scale,
            **self._find_clearest_angles(around, self.home["up"]),
            **self.get_open_pose(),
        }

    def _find_clearest_angles(self, around: float, up: float) -> Pose:
        """Return the angles, near these, along which the later generations keep farthest from the camera."""
        subject = self.subject
        history = subject.figure.read_history()
        cells, counts = np.unique(
            history.cell[history.starts[(len(history.generations) - 1) // 3] :], return_counts=True
        )
        directions = (subject.placement.compute_world_positions(cells) - subject.centre) / subject.scale
        candidates = [(around + right, up + above) for right in range(-24, 25, 4) for above in range(-16, 17, 4)]
        crowding = [
            np.exp(150 * (directions @ np.array(angles_to_direction(*angles)) - 1)) @ counts for angles in candidates
        ]
        around, up = candidates[int(np.argmin(crowding))]
        return {"around": around, "up": up}
