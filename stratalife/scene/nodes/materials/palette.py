"""The look's colours, as materials get them from the instances that hold a figure's parts."""

from ..builder.groups import group
from ..builder.maths import mix
from ..builder.shader import geometry_attribute, instance_attribute
from ..builder.sockets import Socket, Value
from ..formulas.spectrum import COLORS, brightest_channel, spectrum

# Colours for Solid shading, which are bright to make up for its dim studio light.
SOLID_CELL = (1.3, 2.3, 3.0, 1)
SOLID_LINKS = (1.3, 0.25, 0.2, 1)
SOLID_LIT = (3, 1.5, 0.15, 1)
SOLID_DIMMED = (0.25, 0.35, 1.0, 0.4)
SOLID_FRAME = (0.5, 1.3, 3.5, 1)
SOLID_SKIN = (0.01, 0.04, 0.25, 0.3)
SOLID_UNSEEN = (0, 0, 0, 0)


def skin_color() -> Socket:
    return instance_attribute("skin_color", "Vector")


def line_color() -> Socket:
    return instance_attribute("line_color", "Vector")


def paper_color() -> Socket:
    return instance_attribute("paper", "Vector")


def highlighted() -> Socket:
    """Return how far the highlight has faded in, from 0 to 1."""
    return instance_attribute("highlighted")


@group
def skin_hue() -> Socket:
    """The skin's colour at full brightness."""
    return skin_color() / brightest_channel(skin_color())


def shadow_tint(paleness: float) -> Socket:
    """Return the skin's hue mixed with white, for shadows. Untinted, dim cyan looks green and dim yellow brown."""
    return mix(skin_hue(), 1, paleness)


def spectrum_from_attributes(depth: Socket, heat: Value) -> Socket:
    """Return the spectrum's colour at a depth, on geometry that has the seven colours as attributes."""
    return spectrum(depth, heat, *(geometry_attribute(name, "Color") for name in COLORS))
