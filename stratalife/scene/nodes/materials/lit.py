"""The lit finish: glaze and metal that take light and cast shadows."""

from ..builder.groups import material
from ..builder.maths import maximum, mix, smoothstep
from ..builder.shader import (
    convert_space,
    emit,
    geometry_attribute,
    instance_attribute,
    is_camera_ray,
    show_only_where,
)
from ..builder.sockets import Socket, Value, node
from .palette import CELLS, DIMMED, LINKS, RODS, SKIN, line_color, skin_color


def _principled_shader(color: Socket, metal: Value) -> Socket:
    """Return a Principled BSDF with the look's roughness, and its metallic value multiplied by `metal`."""
    metallic, roughness, _ = instance_attribute("reflectance", "Vector").xyz()
    return node("ShaderNodeBsdfPrincipled", color, Metallic=metallic * metal, Roughness=roughness)


@material(LINKS)
def wire() -> Socket:
    return _principled_shader(geometry_attribute("light", "Vector"), 1)


@material(LINKS)
def hot_wire() -> Socket:
    light = emit(geometry_attribute("light", "Vector"), strength=geometry_attribute("glow"))
    return node("ShaderNodeAddShader", _principled_shader(geometry_attribute("light", "Vector") * 0.2, 1), light)


@material(RODS)
def wire_frame() -> Socket:
    return _principled_shader(geometry_attribute("light", "Vector"), 1)


@material(LINKS, diffuse_color=DIMMED["diffuse_color"])
def glazed_dimmed_links() -> Socket:
    return _principled_shader(geometry_attribute("light", "Vector"), 0)


@material(CELLS)
def glazed_cells() -> Socket:
    return _principled_shader(instance_attribute("light", "Vector"), instance_attribute("tint") * 0.5)


@material(CELLS)
def glazed_points() -> Socket:
    return _principled_shader(geometry_attribute("light", "Vector"), geometry_attribute("tint") * 0.5)


def glazed_tile_shader(distance: Socket) -> Socket:
    """Return a shader of tiles with darker edges, in grout of the line colour. `distance` is 1 on a tile's outline."""
    grout = distance > 1
    return _principled_shader(mix(skin_color() * smoothstep(0.75, 1, distance, 0.9, 0.68), line_color(), grout), grout)


@material(SKIN, diffuse_color=(0.8, 0.8, 0.8, 1), follows="look.skin_color")
def glazed_slabs() -> Socket:
    """Light meets only the tiles that point down, so that they shadow the ground but let the lamp shine in."""
    points_down = convert_space(geometry_attribute("outward", "Vector"), "OBJECT", "WORLD").xyz()[2] < 0
    is_met = maximum(maximum(points_down, geometry_attribute("closed")), is_camera_ray())
    return show_only_where(
        is_met, _principled_shader(geometry_attribute("light", "Vector"), geometry_attribute("grout"))
    )
