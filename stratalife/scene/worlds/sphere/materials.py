"""The sphere's materials in each finish: a tiled globe whose skin opens on a braid and a core."""

from collections.abc import Callable

from ...nodes.builder.groups import Float, group, material
from ...nodes.builder.maths import absolute, clamp, dot, exp, length, maximum, mix, smoothstep
from ...nodes.builder.shader import (
    add_light,
    convert_space,
    emit,
    geometry_attribute,
    geometry_output,
    instance_attribute,
    is_camera_ray,
    local_position,
    show_only_where,
)
from ...nodes.builder.sockets import Socket, node
from ...nodes.formulas.spectrum import deepened, dimmed_color
from ...nodes.materials.cell_shapes import tile_border
from ...nodes.materials.glow import read_cell_light, solid_shade
from ...nodes.materials.ink import ink_dimmed_links, shade_ink, wash_on_paper
from ...nodes.materials.lit import glazed_cells, glazed_points, glazed_tile_shader, wire
from ...nodes.materials.palette import (
    SOLID_CELL,
    SOLID_DIMMED,
    SOLID_LINKS,
    SOLID_SKIN,
    SOLID_UNSEEN,
    highlighted,
    line_color,
    shadow_tint,
    skin_color,
    spectrum_from_attributes,
)
from ...nodes.materials.parts import PartMaterials
from ...nodes.materials.viewer import miss_distance, outline_shading, seen_in_object_space, toward_viewer
from .shader_groups import (
    clearness,
    find_nearest_rims,
    hollow_tile,
    is_cut_open,
    is_visible_side,
    shell_opacity,
    skin_cell,
    skin_cover,
    solid_cell_opacity,
)


@group
def rim_light(facing: Float, key: Float) -> Socket:
    """The globe's bright edge."""
    return key * (0.8 * clamp(1 - facing) ** 4 + smoothstep(0.03, 0.09, facing, 0.5, 0)) * line_color()


@group
def haze() -> Socket:
    """Dims the links that are not in the clear."""
    clear = clearness()
    return mix((1, 1, 1), shadow_tint(0.31), (1 - clear) * smoothstep(0.6, 0.9, length(local_position()))) * clear


@material(diffuse_color=SOLID_LINKS)
def links() -> Socket:
    return emit(geometry_attribute("light", "Vector") * haze() * outline_shading())


@material(diffuse_color=SOLID_DIMMED, surface_render_method="BLENDED")
def dimmed_links() -> Socket:
    return show_only_where(1 - geometry_output("Backfacing"), add_light(geometry_attribute("light", "Vector") * haze()))


@material(diffuse_color=SOLID_CELL, roughness=1)
def tiles() -> Socket:
    border = tile_border()
    color = read_cell_light(seen_in_object_space((0, 0, 1))["Key"], instance_attribute) * (1 + 0.5 * border)
    return show_only_where(is_visible_side(), emit(color, 1 - hollow_tile() * (1 - border)))


@material(diffuse_color=(0.02, 0.04, 0.14, 1), roughness=1)
def tile_backs() -> Socket:
    """Seen only in Solid shading, which cannot hide the far side's tiles but can show them dark."""
    return node("ShaderNodeBsdfTransparent")


def _solid_cell_shader(outward: Socket, read_attribute: Callable[..., Socket]) -> Socket:
    return emit(read_cell_light(outward["Key"], read_attribute) * solid_shade(), solid_cell_opacity(outward))


@material(diffuse_color=SOLID_CELL, roughness=1)
def solid_cells() -> Socket:
    return _solid_cell_shader(seen_in_object_space((0, 0, 1)), instance_attribute)


@material(diffuse_color=SOLID_CELL, roughness=1)
def surface_points() -> Socket:
    return _solid_cell_shader(seen_in_object_space(local_position()), geometry_attribute)


@material(diffuse_color=SOLID_SKIN, roughness=1)
def skin() -> Socket:
    cell = skin_cell(geometry_attribute("cells_along"))
    view = seen_in_object_space(local_position())
    inside = geometry_output("Backfacing")
    cover = maximum(skin_cover(cell["Centre"]), is_cut_open())
    size = 0.9 * cover
    on_tile = cell["Tile"] < size
    edge = smoothstep(0.6, 1, cell["Tile"] / size, 1, 1.55)
    tile = edge * mix(view["Key"] ** 2, 0.3, inside) * mix(0.6, 0.3, highlighted()) * skin_color()
    facing = absolute(view["Facing"])
    lattice = (cell["Square"] > 0.972) * (1 - cover) * smoothstep(0.2, 0.9, facing, 0.9, 0.08)
    color = mix(view["Key"] * 0.6 * line_color(), tile + rim_light(facing, view["Key"]), on_tile)
    return show_only_where(is_visible_side(), emit(color, maximum(on_tile, lattice) * (1 - 0.6 * inside)))


@material(diffuse_color=SOLID_UNSEEN, surface_render_method="BLENDED")
def glow() -> Socket:
    """The shells' rims, the core and the globe's bright edge."""
    present, _, _ = geometry_attribute("shells", "Vector").xyz()
    miss = miss_distance()
    view = seen_in_object_space(local_position())
    inner, outer = (
        mix(spectrum_from_attributes(rim.radius, 1), dimmed_color(line_color(), 0.8), highlighted())
        * rim.strength
        * 0.24
        for rim in find_nearest_rims()
    )
    core = exp(miss / -0.13) * mix(0.5, 0.2, highlighted()) * deepened(geometry_attribute("color_3", "Vector"), 1.4)
    core += (
        exp(miss / -0.022)
        * smoothstep(0, 2, present, 0, 1.2)
        * (1 - highlighted())
        * geometry_attribute("color_1", "Vector")
    )
    opacity = shell_opacity()
    rim = rim_light(view["Facing"], view["Key"]) * (1 - geometry_output("Backfacing"))
    return show_only_where(
        maximum(opacity > 0, 1 - geometry_output("Backfacing")), add_light((inner + outer + core) * opacity + rim)
    )


@material(diffuse_color=SOLID_UNSEEN, surface_render_method="BLENDED")
def halo() -> Socket:
    """A glow just outside the globe's outline."""
    to_viewer = toward_viewer()
    nearest = local_position() - to_viewer * dot(local_position(), to_viewer)
    height = length(nearest) - 1
    falloff = 0.7 * exp(maximum(height, 0) / -0.035) + 0.22 * exp(height / -0.2)
    falloff *= smoothstep(0.5, 0.93, height, 1, 0)
    light = add_light(0.35 * seen_in_object_space(nearest)["Key"] ** 1.5 * falloff * line_color())
    return show_only_where(geometry_output("Backfacing"), show_only_where(height > -0.002, light))


@material(diffuse_color=SOLID_LINKS)
def ink_links() -> Socket:
    return emit(wash_on_paper(geometry_attribute("light", "Vector"), smoothstep(0, 0.8, clearness(), 0.07, 1)))


@material(diffuse_color=SOLID_CELL, roughness=1)
def ink_tiles() -> Socket:
    return show_only_where(
        is_visible_side(), emit(instance_attribute("light", "Vector"), 1 - hollow_tile() / 0.92 * (1 - tile_border()))
    )


@material(diffuse_color=SOLID_CELL, roughness=1)
def ink_solid_cells() -> Socket:
    return emit(shade_ink(instance_attribute("light", "Vector")), solid_cell_opacity(seen_in_object_space((0, 0, 1))))


@material(diffuse_color=SOLID_CELL, roughness=1)
def ink_surface_points() -> Socket:
    return emit(
        shade_ink(geometry_attribute("light", "Vector")), solid_cell_opacity(seen_in_object_space(local_position()))
    )


@material(diffuse_color=SOLID_SKIN, roughness=1)
def ink_skin() -> Socket:
    cell = skin_cell(geometry_attribute("cells_along"))
    inside = geometry_output("Backfacing")
    facing = absolute(seen_in_object_space(local_position())["Facing"])
    cover = maximum(skin_cover(cell["Centre"]), is_cut_open())
    on_tile = cell["Tile"] < 0.9 * cover
    outline = facing < 0.075
    tile = mix(wash_on_paper(skin_color(), mix(0.95, 0.6, highlighted())), line_color(), 0.45 * clamp(1 - facing) ** 3)
    lattice = (cell["Square"] > 0.972) * (1 - cover) * smoothstep(0.2, 0.9, facing, 0.3, 0.04)
    color = mix(line_color(), tile, on_tile * (1 - outline))
    return show_only_where(
        is_visible_side(), emit(color, maximum(maximum(on_tile, lattice) * (1 - 0.4 * inside), outline))
    )


@material(diffuse_color=SOLID_UNSEEN, surface_render_method="BLENDED")
def ink_shells() -> Socket:
    inner, outer = find_nearest_rims()
    opacity = shell_opacity()
    return show_only_where(
        opacity > 0, emit(mix(line_color(), skin_color(), 0.3), (inner.strength + outer.strength) * opacity * 0.3)
    )


@material(diffuse_color=SOLID_SKIN, roughness=1)
def glazed_skin() -> Socket:
    """A bowl behind the links, and tiles in front of them that the window opens.

    Rays other than the camera's meet only the lower half, so that it shadows the ground but lets the lamp shine in.
    """
    cell = skin_cell(geometry_attribute("cells_along"))
    inside = geometry_output("Backfacing")
    cover = maximum(maximum(skin_cover(cell["Centre"]), is_cut_open()), inside)
    is_covered = maximum(cell["Tile"] < 0.94 * cover, cover > 0.97)
    is_lower_half = convert_space(local_position(), "OBJECT", "WORLD").xyz()[2] < 0
    distance = cell["Tile"] / (0.94 * cover) * mix(1, 0.8, inside)
    return show_only_where(mix(is_lower_half, is_covered, is_camera_ray()), glazed_tile_shader(distance))


SPHERE_LINKS = PartMaterials(links, ink_links, wire)
SPHERE_DIMMED = PartMaterials(dimmed_links, ink_dimmed_links, glazed_points)
SPHERE_TILES = PartMaterials(tiles, ink_tiles, glazed_cells)
TILE_BACKS = PartMaterials(tile_backs, None, None)
SPHERE_SOLIDS = PartMaterials(solid_cells, ink_solid_cells, glazed_cells)
SPHERE_POINTS = PartMaterials(surface_points, ink_surface_points, glazed_points)
SKIN = PartMaterials(skin, ink_skin, glazed_skin)
SHELLS = PartMaterials(glow, ink_shells, None)
HALO = PartMaterials(halo, None, None)
