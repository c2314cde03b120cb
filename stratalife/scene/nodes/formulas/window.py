"""The window that opens a skin toward the viewer."""

from ..builder.groups import Vector, group
from ..builder.maths import clamp, cos, dot, normalize, sin, smoothstep, vector
from ..builder.sockets import Socket
from ..builder.sockets import math as scalar_math


@group
def window_cover(seen: Vector, window: Vector) -> Socket:
    """From 0 inside the window to 1 outside, for a direction given as right, up and toward the viewer."""
    size, right, up = window.xyz()
    aim = vector(sin(right) * cos(up), sin(up), cos(right) * cos(up))
    angle = scalar_math("ARCCOSINE", clamp(dot(normalize(seen), aim), -1, 1))
    return smoothstep(0.733 * size - 0.002, 1.267 * size - 0.001, angle)
