"""Colour by depth, for both geometry and shader trees."""

from .colors import linear
from .nodes.groups import Color, Float, group
from .nodes.maths import along_stops, exp
from .nodes.sockets import Socket

COLORS = [f"color_{number}" for number in range(1, 8)]
DIMMED = "4a68d0"


@group
def spectrum(
    depth: Float, color_1: Color, color_2: Color, color_3: Color, color_4: Color, color_5: Color, color_6: Color,
    color_7: Color,
) -> Socket:  # fmt: skip
    """The light at a depth, from 0 in the deepest past to 1 at the present. The depths burn brighter than white."""
    heat = 1.03 + 4 * exp(depth / -0.115)
    return along_stops([color_1, color_2, color_3, color_4, color_5, color_6, color_7], depth**0.8) * heat


@group
def ancestry_spectrum(depth: Float) -> Socket:
    """The light of a lit link at a depth."""
    stops = [linear("ff4020", 1.6), linear("ffb040", 1.5), linear("ffeab0", 1.6)]
    return along_stops([*stops], depth)
