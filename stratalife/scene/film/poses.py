"""The values that a film keys at one moment."""

from ...engine.arrays import Floats

Pose = dict[str, float]
"""Values by channel: the camera's, `present`, and the keys of view and look settings."""


CAMERA_CHANNELS = ("x", "y", "z", "around", "up", "distance", "lens")
"""It looks at x, y, z from a distance, so many degrees round from the front and up."""


VIEW_CHANNELS = [
    *("view.window", "view.gradient", "view.horizon", "view.generations", "view.height", "view.peel"),
    *("view.highlight", "view.traced", "view.turn", "view.spin", "view.first_cells", "look.link_width"),
]


def aim_at(target: Floats, distance: float) -> Pose:
    x, y, z = target.tolist()
    return {"x": x, "y": y, "z": z, "distance": distance}
