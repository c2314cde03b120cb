"""Colours that are derived from a look's colour settings."""

from ..builder.groups import Color, Float, Vector, group
from ..builder.maths import exp, maximum, mix, mix_stops, sqrt, vector
from ..builder.sockets import Socket, Value

COLORS = [f"color_{number}" for number in range(1, 8)]
"""The names of the settings that hold the spectrum's colours, from the deepest past to the present."""


@group
def spectrum(
    depth: Float, heat: Float, color_1: Color, color_2: Color, color_3: Color, color_4: Color, color_5: Color,
    color_6: Color, color_7: Color,
) -> Socket:  # fmt: skip
    """The light at a depth, from 0 in the deepest past to 1 at the present. Heat makes the depths outshine white."""
    colors = mix_stops([color_1, color_2, color_3, color_4, color_5, color_6, color_7], depth**0.8)
    return colors * (1 + heat * (0.03 + 4 * exp(depth / -0.115)))


def brightest_channel(color: Socket) -> Socket:
    red, green, blue = color.xyz()
    return maximum(maximum(red, green), blue)


@group
def deepened(color: Vector, power: Float) -> Socket:
    """As bright and more saturated: what a flame is to its white tip.

    Each channel is raised to the power, relative to the brightest channel, which stays as it is.
    """
    brightness = brightest_channel(color)
    return vector(*(channel**power for channel in (color / brightness).xyz())) * brightness


@group
def washed(paper: Vector, color: Vector, strength: Float) -> Socket:
    """Ink thinned on paper. Mixed as the eye sees it: in linear light, thin ink would lose its hue."""
    paper_root = vector(*map(sqrt, paper.xyz()))
    ink_root = vector(*map(sqrt, color.xyz()))
    root = mix(paper_root, ink_root, strength)
    return root * root


@group
def ancestry_spectrum(depth: Float, heat: Float, trace: Vector) -> Socket:
    """The light of a lit link at a depth."""
    return deepened(trace, mix(1, exp(2.7 * (1 - depth)), heat)) * (1 + 0.55 * heat)


def dimmed_color(line_color: Socket, strength: Value = 1.0) -> Socket:
    """Return the colour of the links that a highlight leaves out."""
    return (deepened(line_color, 1.9) * 0.57 + brightest_channel(line_color) * 0.065) * strength
