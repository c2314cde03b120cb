"""The cubed sphere's grid and window."""

import math

from ...nodes.builder.groups import Vector, group
from ...nodes.builder.maths import absolute, maximum, normalize, tan, vector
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
