"""The values that a film keys at one moment."""

from ...engine.arrays import Floats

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
    "look.link_width",
]
"""The keys of the view and look settings that a film can animate."""


def aim_at(target: Floats, distance: float) -> Pose:
    """Return the channels that make the camera look at a point from a distance."""
    x, y, z = target.tolist()
    return {"x": x, "y": y, "z": z, "distance": distance}
