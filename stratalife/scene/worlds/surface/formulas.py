"""The outline of a tile with any number of corners, and the window, for both the tree and the materials."""

import math

from ...nodes.builder.groups import Vector, group
from ...nodes.builder.maths import absolute, cos, fraction, length, maximum, smoothstep, sqrt, tan, vector
from ...nodes.builder.sockets import Socket
from ...nodes.builder.sockets import math as scalar_math
from ...nodes.formulas.window import window_cover

PLACE_WEIGHT = 0.7
SLOPE_WEIGHT = 0.4
WINDOW_SHIFT = (-0.2, 0.14)
"""Keeps more of the skin than a sphere keeps, since other shapes need it to be recognised."""
MIN_COVER = 0.25
"""Inside the window, empty tiles stay as dots of this size, which keep the shape readable."""


@group
def polygon_distance(point: Vector) -> Socket:
    """From 0 in a tile's middle to 1 on its rounded outline. The point's z is the number of corners."""
    x, y, corners = point.xyz()
    half_side = math.pi / corners
    # From -1 at one corner to 1 at the next.
    along = fraction(scalar_math("ARCTAN2", y, x) / half_side / 2 + 0.5) * 2 - 1
    rounding = 1 + 0.15 * tan(half_side) ** 1.7 * absolute(along) ** 4
    return length(vector(x, y, 0)) * cos(along * half_side) * rounding


@group
def surface_cover(place: Vector, normal: Vector, window: Vector) -> Socket:
    """How whole an empty tile is. Its place and its normal are given as right, up and toward the viewer.

    The window opens mostly by place, and partly by slope, which shows the surface's form. The outline stays whole.
    """
    place_right, place_up, _ = place.xyz()
    normal_right, normal_up, facing = normal.xyz()
    right = place_right * PLACE_WEIGHT + normal_right * SLOPE_WEIGHT + WINDOW_SHIFT[0]
    up = place_up * PLACE_WEIGHT + normal_up * SLOPE_WEIGHT + WINDOW_SHIFT[1]
    direction = vector(right, up, sqrt(maximum(1 - right * right - up * up, 0.1)))
    outline = smoothstep(0.18, 0.58, absolute(facing), 1, 0)
    # A window that is opened all the way leaves nothing.
    kept = maximum(outline, MIN_COVER) * smoothstep(math.radians(130), math.pi, length(window), 1, 0)
    return maximum(window_cover(direction, window), kept)
