"""The drum's camera moves."""

from .camera_moves import StackedCameraMoves


class DrumCameraMoves(StackedCameraMoves):
    def get_closed_pose(self):
        return {"up": 0}

    def get_dive_end(self, around):
        return {**super().get_dive_end(around), "around": around, "up": 80, "distance": 1.5 * self.subject.scale}
