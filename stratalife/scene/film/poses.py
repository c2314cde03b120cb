"""The values that a film keys at one moment."""

from typing import Any, NamedTuple

from ...engine.arrays import Floats
from ..stage.camera import LENS

Pose = dict[str, float]
"""Values by channel. A channel is one of CAMERA_CHANNELS, `present`, or one of VIEW_CHANNELS."""


CAMERA_CHANNELS = ("x", "y", "z", "around", "up", "distance", "lens")
"""The camera looks at (x, y, z) from `distance`. It is `around` degrees from the front and `up` degrees high."""


VIEW_CHANNELS = [
    "view.window",
    "view.gradient",
    "view.horizon",
    "view.generations",
    "view.height",
    "view.peel",
    "view.lift",
    "view.highlight",
    "view.traced",
    "view.turn",
    "view.spin",
    "view.first_cells",
    "view.clearance",
    "look.link_width",
]
"""The keys of the view and look settings that a film can animate."""


FRAMED_CHANNELS = ("lens", "around", "up", "distance")


class Framing(NamedTuple):
    """A shot's own camera settings. They change the poses that the shot would have had."""

    lens: float = LENS
    around: float = 0
    up: float = 0
    distance: float = 1

    @classmethod
    def read(cls, shot: dict[str, Any]) -> "Framing":
        return cls(**{name: shot[name] for name in cls._fields if name in shot})

    def apply(self, pose: Pose) -> Pose:
        """A longer lens also moves the camera back, so that the subject keeps its size."""
        zoom = self.lens / LENS
        factors = {"lens": zoom, "distance": zoom * self.distance}
        offsets = {"around": self.around, "up": self.up}
        return {channel: value * factors.get(channel, 1) + offsets.get(channel, 0) for channel, value in pose.items()}


def aim_at(target: Floats, distance: float) -> Pose:
    """Return the channels that make the camera look at a point from a distance."""
    x, y, z = target.tolist()
    return {"x": x, "y": y, "z": z, "distance": distance}
