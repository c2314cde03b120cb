"""The material for scenery whose light has been painted on its vertices."""

from ..builder.groups import material
from ..builder.shader import add_light, geometry_attribute
from ..builder.sockets import Socket
from .palette import SKIN


@material(SKIN)
def painted_scenery() -> Socket:
    """It adds its `light` to the share of what is behind it that `clear` lets through."""
    return add_light(geometry_attribute("light", "Vector"), geometry_attribute("clear"))
