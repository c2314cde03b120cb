"""The plane's materials in each finish: a board of tiles, over a glass box in which the links hang."""

from ...nodes.builder.groups import group, material
from ...nodes.builder.maths import maximum, mix, smoothstep, vector
from ...nodes.builder.shader import (
    choose_shader,
    emit,
    geometry_attribute,
    geometry_output,
    is_camera_ray,
    local_position,
    show_only_where,
)
from ...nodes.builder.sockets import Socket
from ...nodes.materials.halo import aura_light
from ...nodes.materials.ink import ink_dimmed_links, wash_on_paper
from ...nodes.materials.light import get_body, light_on_body, shine, soft_light, stand_in_for_figure
from ...nodes.materials.lit import glazed_dimmed_links, glazed_tile_shader, wire, wire_frame
from ...nodes.materials.palette import (
    DIMMED,
    HALO,
    LINKS,
    SKIN,
    highlighted,
    line_color,
    scenery_color,
    shadow_tint,
    skin_color,
)
from ...nodes.materials.parts import PartMaterials
from ...nodes.materials.viewer import outline_shading, seen_in_object_space
from .shader_groups import board_cell, box_clearness, wall


@group
def box_haze() -> Socket:
    """Dims the links that are not in the clear. Some red stays, or the warm ones would turn grey."""
    clear = box_clearness()
    return mix(maximum(shadow_tint(0.16), (0.85, 0, 0)), (1, 1, 1), clear) * clear


@material(LINKS)
def hanging_links() -> Socket:
    return shine(geometry_attribute("light", "Vector") * box_haze() * outline_shading())


@material(DIMMED)
def dimmed_hanging_links() -> Socket:
    return show_only_where(
        1 - geometry_output("Backfacing"), soft_light(geometry_attribute("light", "Vector") * box_haze())
    )


@material(SKIN, diffuse_color=(0.01, 0.04, 0.25, 0.45), follows="look.skin_color", is_lamp=True)
def board() -> Socket:
    """Empty tiles and the grid's lines. A flat board has no box, so its body lies between the tiles."""
    cell = board_cell()
    whole = geometry_attribute("whole")
    key = seen_in_object_space(local_position() * (1, 1, 0) + vector(0, 0, 0.6 + 1.2 * whole))["Key"]
    tile = skin_color() * (smoothstep(0.6, 1, cell["Out"], 1, 1.55) * key * key * mix(0.6, 0.3, highlighted()))
    drawn = choose_shader(cell["On Tile"], shine(line_color() * (key * 0.6), cell["Lattice"] * 0.3), shine(tile))
    gap = show_only_where(whole, light_on_body(aura_light(), get_body()))
    return stand_in_for_figure(choose_shader(maximum(cell["On Tile"], cell["Lattice"] > 0), gap, drawn))


@material(SKIN, diffuse_color=(0.01, 0.02, 0.1, 0.2), follows="look.skin_color", is_lamp=True)
def strata() -> Socket:
    """The far walls and the floor, on the body."""
    box = wall()
    glow = mix(0.004 + 0.11 * box["Band"], 0.07 * box["Middle"], box["Floor"]) + 0.25 * box["Corner"]
    light = scenery_color(box["Depth"]) * glow + aura_light() * get_body()
    return stand_in_for_figure(show_only_where(geometry_output("Backfacing"), light_on_body(light, get_body())))


@material(LINKS)
def ink_hanging_links() -> Socket:
    return emit(wash_on_paper(geometry_attribute("light", "Vector"), smoothstep(0.05, 0.8, box_clearness(), 0.14, 1)))


@material(SKIN)
def ink_board() -> Socket:
    cell = board_cell()
    tile = wash_on_paper(skin_color(), mix(0.85, 0.5, highlighted()))
    return emit(mix(line_color(), tile, cell["On Tile"]), maximum(cell["On Tile"], cell["Lattice"] * 0.15))


@material(HALO, pass_index=SKIN["pass_index"])
def ink_strata() -> Socket:
    box = wall()
    opacity = mix(0.1 * box["Band"], 0.025, box["Floor"]) + 0.6 * box["Corner"] ** 3
    return show_only_where(geometry_output("Backfacing"), emit(line_color(), opacity))


@material(SKIN)
def glazed_board() -> Socket:
    cell = board_cell()
    whole = geometry_attribute("whole")
    return show_only_where(maximum(cell["On Tile"] * is_camera_ray(), whole), glazed_tile_shader(cell["Out"]))


PLANE_LINKS = PartMaterials(hanging_links, ink_hanging_links, wire)
PLANE_DIMMED = PartMaterials(dimmed_hanging_links, ink_dimmed_links, glazed_dimmed_links)
BOARD = PartMaterials(board, ink_board, glazed_board)
WALLS = PartMaterials(strata, ink_strata, None)
POSTS = PartMaterials(None, None, wire_frame)
