"""The lit finish: glaze and metal that take light and cast shadows."""

from ..builder.groups import material
from ..builder.maths import mix, smoothstep
from ..builder.shader import (
    geometry_attribute,
    instance_attribute,
)
from ..builder.sockets import Socket, Value, node
from .palette import SOLID_CELL, SOLID_LINKS, line_color, skin_color


def _solid(color: Socket, metal: Value, normal: Socket | None = None) -> Socket:
    metallic, roughness, _ = instance_attribute("surface", "Vector").xyz()
    return node("ShaderNodeBsdfPrincipled", color, Metallic=metallic * metal, Roughness=roughness, Normal=normal)


@material(diffuse_color=SOLID_LINKS)
def wire() -> Socket:
    return _solid(geometry_attribute("light", "Vector"), 1)


@material(diffuse_color=SOLID_CELL, roughness=1)
def glazed_cells() -> Socket:
    return _solid(instance_attribute("light", "Vector"), instance_attribute("tint") * 0.5)


@material(diffuse_color=SOLID_CELL, roughness=1)
def glazed_points() -> Socket:
    return _solid(geometry_attribute("light", "Vector"), geometry_attribute("tint") * 0.5)


def glazed_tiles(out: Socket) -> Socket:
    """Tiles with darker edges, in grout of the line colour. `out` is 1 on a tile's outline."""
    grout = out > 1
    return _solid(mix(skin_color() * smoothstep(0.75, 1, out, 0.9, 0.68), line_color(), grout), grout)
