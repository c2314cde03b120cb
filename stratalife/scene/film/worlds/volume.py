"""How the volume is filmed."""

from ...stage.camera import FRAME_SLOPE
from ...worlds.volume.placement import VolumePlacement
from ..poses import Pose, aim_at
from .camera_moves import CameraMoves


class VolumeCameraMoves(CameraMoves):
    best_side = (20, -10)

    def get_closed_pose(self) -> Pose:
        return {"view.peel": 0}

    def get_fully_open_pose(self) -> Pose:
        return {"view.peel": self.rest["view.peel"] or 1}

    def get_seed_view(self) -> Pose:
        """A volume starts small, and the camera backs away as it grows."""
        return {"distance": min(1.5 * self._measure_seed_radius() / FRAME_SLOPE, self.home["distance"] / 1.3)}

    def get_ancestry_view(self) -> Pose:
        subject = self.subject
        distance = 0.9 * subject.placement.horizon * subject.cell_width / FRAME_SLOPE
        return aim_at(subject.picked.position * 0.8 + subject.centre * 0.2, min(distance, self.home["distance"]))

    def get_dive_end(self, around: float) -> Pose:
        """A volume has no depths to dive into, so time runs back to the seed."""
        first = self.subject.figure.first_generation
        return {"present": first, "around": around + 30, "distance": 1.8 * self._measure_seed_radius(), "lens": 20}

    def _measure_seed_radius(self) -> float:
        figure = self.subject.figure
        return (
            VolumePlacement(figure.shown).measure_spread(figure.read_history().alive(figure.first_generation))
            * self.subject.cell_width
        )
