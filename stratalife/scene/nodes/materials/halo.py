"""The wide, faint glow around a figure."""

from ..builder.groups import Float, group, material
from ..builder.maths import exp, smoothstep
from ..builder.shader import add_light, emit, geometry_attribute, is_camera_ray, show_only_where
from ..builder.sockets import Socket
from .palette import HALO, skin_color
from .viewer import miss_distance

AURA_RADIUS = 1.9


@group
def aura_falloff(miss: Float) -> Socket:
    """The glow around a plane or a volume, on a line of sight that passes this far from the centre."""
    return exp(miss * miss * -1.0) * smoothstep(1.1, AURA_RADIUS, miss, 0.185, 0)


@group
def aura_light() -> Socket:
    """The aura's light on a body, which hides the aura behind it. Its `halo` attribute holds the strength."""
    return skin_color() * (aura_falloff(miss_distance()) * geometry_attribute("halo"))


@material(HALO)
def halo() -> Socket:
    """A halo covers much of a picture, so its light is worked out on its vertices and not for every ray."""
    return show_only_where(
        is_camera_ray(), add_light(geometry_attribute("light", "Vector"), geometry_attribute("clear"))
    )


@material(HALO)
def opaque_halo() -> Socket:
    """For a painted halo, whose `light` holds the background too."""
    return emit(geometry_attribute("light", "Vector"))
