"""The plane's materials in each finish: a board of tiles, over a glass box in which the links hang."""

from ...nodes.builder.groups import group, material
from ...nodes.builder.maths import maximum, mix, smoothstep
from ...nodes.builder.shader import (
    add_light,
    emit,
    geometry_attribute,
    geometry_output,
    is_camera_ray,
    local_position,
    show_only_where,
)
from ...nodes.builder.sockets import Socket
from ...nodes.formulas.spectrum import dimmed_color
from ...nodes.materials.ink import ink_dimmed_links, wash_on_paper
from ...nodes.materials.lit import glazed_points, glazed_tile_shader, wire
from ...nodes.materials.palette import (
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
from ...nodes.materials.viewer import outline_shading, seen_in_object_space
from .shader_groups import board_cell, box_clearness, wall


@group
def box_haze() -> Socket:
    """Dims the links that are not in the clear. Some red stays, or the warm ones would turn grey."""
    clear = box_clearness()
    return mix(maximum(shadow_tint(0.16), (0.85, 0, 0)), (1, 1, 1), clear) * clear


@material(diffuse_color=SOLID_LINKS)
def hanging_links() -> Socket:
    return emit(geometry_attribute("light", "Vector") * box_haze() * outline_shading())


@material(diffuse_color=SOLID_DIMMED, surface_render_method="BLENDED")
def dimmed_hanging_links() -> Socket:
    return show_only_where(
        1 - geometry_output("Backfacing"), add_light(geometry_attribute("light", "Vector") * box_haze())
    )


@material(diffuse_color=(0.01, 0.04, 0.25, 0.45), roughness=1)
def board() -> Socket:
    cell = board_cell()
    direction = local_position() * (1, 1, 0) + (0, 0, 0.6) + geometry_attribute("whole") * (0, 0, 1.2)
    key = seen_in_object_space(direction)["Key"]
    tile = smoothstep(0.6, 1, cell["Out"], 1, 1.55) * key**2 * mix(0.6, 0.3, highlighted()) * skin_color()
    return emit(mix(key * 0.6 * line_color(), tile, cell["On Tile"]), maximum(cell["On Tile"], cell["Lattice"] * 0.3))


@material(diffuse_color=(0.01, 0.02, 0.1, 0.2), roughness=1, surface_render_method="BLENDED")
def strata() -> Socket:
    """The far walls and the floor."""
    box = wall()
    glow = mix(0.004 + 0.11 * box["Band"], 0.07 * box["Middle"], box["Floor"]) + 0.25 * box["Corner"]
    color = mix(
        spectrum_from_attributes(mix(0.3, 0.88, box["Depth"]), 1), dimmed_color(line_color(), 0.7), highlighted()
    )
    return show_only_where(geometry_output("Backfacing"), add_light(color * glow))


@material(diffuse_color=SOLID_LINKS)
def ink_hanging_links() -> Socket:
    return emit(wash_on_paper(geometry_attribute("light", "Vector"), smoothstep(0.05, 0.8, box_clearness(), 0.14, 1)))


@material(diffuse_color=SOLID_SKIN, roughness=1)
def ink_board() -> Socket:
    cell = board_cell()
    tile = wash_on_paper(skin_color(), mix(0.85, 0.5, highlighted()))
    return emit(mix(line_color(), tile, cell["On Tile"]), maximum(cell["On Tile"], cell["Lattice"] * 0.15))


@material(diffuse_color=SOLID_UNSEEN, surface_render_method="BLENDED")
def ink_strata() -> Socket:
    box = wall()
    opacity = mix(0.1 * box["Band"], 0.025, box["Floor"]) + 0.6 * box["Corner"] ** 3
    return show_only_where(geometry_output("Backfacing"), emit(line_color(), opacity))


@material(diffuse_color=SOLID_SKIN, roughness=1)
def glazed_board() -> Socket:
    cell = board_cell()
    whole = geometry_attribute("whole")
    return show_only_where(maximum(cell["On Tile"] * is_camera_ray(), whole), glazed_tile_shader(cell["Out"]))


PLANE_LINKS = PartMaterials(hanging_links, ink_hanging_links, wire)
PLANE_DIMMED = PartMaterials(dimmed_hanging_links, ink_dimmed_links, glazed_points)
BOARD = PartMaterials(board, ink_board, glazed_board)
WALLS = PartMaterials(strata, ink_strata, None)
POSTS = PartMaterials(None, None, wire)
