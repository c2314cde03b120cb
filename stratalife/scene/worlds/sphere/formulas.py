"""The cubed sphere's grid and window."""

import math

from ...nodes.builder.groups import Vector, group
from ...nodes.builder.maths import absolute, clamp, cos, dot, maximum, normalize, sin, smoothstep, tan, vector
from ...nodes.builder.sockets import Socket
from ...nodes.builder.sockets import math as scalar_math


@group
def cube_angles(direction: Vector) -> Socket:
    """A direction as a point on the cube from -1 to 1, on which the cells are evenly spaced."""
    x, y, z = absolute(direction).xyz()
    on_cube = direction / maximum(maximum(x, y), z)
    return vector(*(scalar_math("ARCTANGENT", component) for component in on_cube.xyz())) * (4 / math.pi)


@group
def inflate(angles: Vector) -> Socket:
    """The reverse of Cube Angles."""
    return normalize(tan(angles * (math.pi / 4)))


@group
def dominant_axis(direction: Vector) -> Socket:
    """The outward axis of the cube's face in this direction."""
    x, y, z = absolute(direction).xyz()
    is_x = (x > y) * (x > z)
    is_y = (1 - is_x) * (y > z)
    return normalize(direction * vector(is_x, is_y, 1 - is_x - is_y))


@group
def window_cover(seen: Vector, window: Vector) -> Socket:
    """From 0 inside the window to 1 outside, for a direction given as right, up and toward the viewer."""
    size, right, up = window.xyz()
    aim = vector(sin(right) * cos(up), sin(up), cos(right) * cos(up))
    angle = scalar_math("ARCCOSINE", clamp(dot(normalize(seen), aim), -1, 1))
    return smoothstep(0.733 * size - 0.002, 1.267 * size - 0.001, angle)
