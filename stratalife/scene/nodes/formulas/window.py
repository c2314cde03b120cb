"""The window that opens a skin toward the viewer."""

from ..builder.groups import Bool, Float, Vector, group
from ..builder.maths import cos, dot, length, mix, normalize, sin, smoothstep, vector
from ..builder.sockets import Socket
from ..builder.sockets import math as scalar_math

_WIDE_OPEN = 100.0


@group
def window_aim(size: Float, right: Float, up: Float, has_skin: Bool) -> Socket:
    """The window as one vector: it points right, up and toward the viewer, and its length is the window's angle."""
    return vector(sin(right) * cos(up), sin(up), cos(right) * cos(up)) * mix(_WIDE_OPEN, size + 0.001, has_skin)


@group
def window_cover(seen: Vector, window: Vector) -> Socket:
    """From 0 inside the window to 1 outside, for a direction given as right, up and toward the viewer."""
    size = length(window)
    angle = scalar_math("ARCCOSINE", dot(normalize(seen), window) / size)
    return smoothstep(0.733, 1.267, (angle + 0.002) / size)
