"""Colours that other programs can read."""

from ..builder.geometry import attribute
from ..builder.maths import maximum
from ..builder.sockets import Socket, node
from ..formulas.spectrum import brightest_channel
from ..materials.baked import COLOR_ATTRIBUTE


def store_baked_colors(geometry: Socket, domain: str, data_type: str) -> Socket:
    """Store `light` as a colour attribute. What is brighter than white is scaled down, which keeps its hue."""
    light = attribute("light", "FLOAT_VECTOR")
    color = light / maximum(brightest_channel(light), 1)
    options = {"domain": domain, "data_type": data_type}
    return node("GeometryNodeStoreNamedAttribute", geometry, Name=COLOR_ATTRIBUTE, Value=color, **options)
