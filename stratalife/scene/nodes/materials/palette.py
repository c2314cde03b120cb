"""The look's colours, as materials get them from the instances that hold a figure's parts."""

from typing import Any

from ..builder.maths import mix, mix_stops
from ..builder.shader import geometry_attribute, instance_attribute
from ..builder.sockets import Socket

# The properties of each kind of material. The pass index tells them apart in the compositor. The colours are for Solid
# shading, and are bright to make up for its dim studio light.
CELLS: dict[str, Any] = {
    "pass_index": 1,
    "diffuse_color": (1.3, 2.3, 3.0, 1),
    "roughness": 1,
    "follows": "look.cell_color",
}
LINKS: dict[str, Any] = {"pass_index": 2, "diffuse_color": (1.3, 0.25, 0.2, 1), "follows": "look.color_3"}
LIT: dict[str, Any] = LINKS | {"diffuse_color": (3, 1.5, 0.15, 1), "follows": "look.trace_color"}
DIMMED: dict[str, Any] = LINKS | {
    "diffuse_color": (0.25, 0.35, 1.0, 0.4),
    "surface_render_method": "BLENDED",
    "follows": "look.line_color",
}
SKIN: dict[str, Any] = {
    "pass_index": 3,
    "diffuse_color": (0.01, 0.04, 0.25, 0.3),
    "roughness": 1,
    "follows": "look.skin_color",
}
RODS: dict[str, Any] = {"pass_index": 3, "diffuse_color": (0.5, 1.3, 3.5, 1), "follows": "look.line_color"}
HALO: dict[str, Any] = {"pass_index": 4, "diffuse_color": (0, 0, 0, 0), "surface_render_method": "BLENDED"}

SCENERY_COLORS = [f"stop_{number}" for number in range(4)]


def skin_color() -> Socket:
    return instance_attribute("skin_color", "Vector")


def line_color() -> Socket:
    return instance_attribute("line_color", "Vector")


def paper_color() -> Socket:
    return instance_attribute("paper", "Vector")


def highlighted() -> Socket:
    """Return how far the highlight has faded in, from 0 to 1."""
    return instance_attribute("highlighted")


def shadow_tint(paleness: float) -> Socket:
    """Return the skin's hue mixed with white, for shadows. Untinted, dim cyan looks green and dim yellow brown."""
    return mix(instance_attribute("skin_hue", "Vector"), 1, paleness)


def scenery_color(x: Socket, low: float = 0, high: float = 1) -> Socket:
    """Return the colours that `Style.compute_scenery_colors` gave the geometry, as x goes from `low` to `high`."""
    return mix_stops([geometry_attribute(name, "Vector") for name in SCENERY_COLORS], x, low, high)
