"""The surface's materials in each finish: tiles that open on a braid around a glowing skeleton."""

from collections.abc import Callable

from ...nodes.builder.groups import group, material
from ...nodes.builder.maths import absolute, clamp, dot, length, maximum, mix, multiply_add, normalize, smoothstep
from ...nodes.builder.shader import (
    choose_shader,
    convert_space,
    emit,
    geometry_attribute,
    geometry_output,
    instance_attribute,
    is_camera_ray,
    show_only_where,
)
from ...nodes.builder.sockets import Socket
from ...nodes.materials.glow import read_cell_light, solid_shade
from ...nodes.materials.ink import ink_dimmed_links, shade_ink, wash_on_paper
from ...nodes.materials.light import get_body, shine, soft_light, stand_in_for_figure
from ...nodes.materials.lit import glazed_cells, glazed_dimmed_links, glazed_points, glazed_tile_shader, wire
from ...nodes.materials.palette import (
    CELLS,
    DIMMED,
    LINKS,
    SKIN,
    highlighted,
    line_color,
    paper_color,
    shadow_tint,
    skin_color,
)
from ...nodes.materials.parts import PartMaterials
from ...nodes.materials.viewer import outline_shading, seen_from_viewer, seen_in_object_space, toward_viewer
from .formulas import polygon_distance, surface_cover


def _get_outward() -> Socket:
    return geometry_attribute("outward", "Vector")


def _is_lifted() -> Socket:
    """Return 1 if the history grows outward, so that the skin has nothing inside to show."""
    return instance_attribute("shape", "Vector").xyz()[0]


def _is_sheet() -> Socket:
    return instance_attribute("shape", "Vector").xyz()[1]


def _is_two_sided() -> Socket:
    return maximum(_is_lifted(), _is_sheet())


@group
def surface_tile() -> dict[str, Socket]:
    """The empty tile under this point: its size, how far out on it the point is, and how it faces the viewer."""
    centre = geometry_attribute("centre", "Vector")
    place = seen_in_object_space(centre)
    view = seen_in_object_space(_get_outward())
    cover = surface_cover(place["Seen"] * length(centre), view["Seen"], instance_attribute("window", "Vector"))
    # A sheet that is seen from behind opens, to show the history on its front.
    is_behind = view["Facing"] < 0
    lifted_cover = mix(1, smoothstep(-0.5, -0.1, view["Facing"], 0.4, 1), _is_sheet())
    size = maximum(0.92 * mix(cover, lifted_cover, _is_lifted()), 1e-6)
    return {
        "Distance": polygon_distance(geometry_attribute("corner", "Vector")) / size,
        "Size": size,
        "Facing": absolute(view["Facing"]),
        "Key": view["Key"],
        "Behind": is_behind,
    }


def is_near_side() -> Socket:
    """Return 0 on the far side of a closed surface, whose tiles would clutter the inside."""
    return maximum(dot(_get_outward(), toward_viewer()) > -0.12, _is_sheet())


@group
def surface_clearness() -> Socket:
    """Below 1 for links near the far side of the surface. A link's `outward` is as long as it is near the skin."""
    far = smoothstep(0.08, 0.5, length(_get_outward()), 0.9, 0.1)
    return smoothstep(-0.55, 0.25, dot(normalize(_get_outward()), toward_viewer()), far, 1)


@group
def surface_haze() -> Socket:
    """Dims and cools the links that are not in the clear."""
    clear = surface_clearness()
    return mix((1, 1, 1), shadow_tint(0.31), (1 - clear) * smoothstep(0.5, 0.9, length(_get_outward()))) * clear


def _get_tile_border() -> Socket:
    return smoothstep(0.7, 0.86, geometry_attribute("rim"))


def _show_tile(shader: Socket) -> Socket:
    return show_only_where(maximum(1 - geometry_output("Backfacing"), _is_two_sided()), shader)


def _get_cell_opacity(outward: Socket) -> Socket:
    return maximum(smoothstep(-0.25, 0.05, outward["Facing"]), _is_two_sided())


def _solid_cell_shader(outward: Socket, read_attribute: Callable[..., Socket]) -> Socket:
    return shine(read_cell_light(outward["Key"], read_attribute) * solid_shade(), _get_cell_opacity(outward))


@material(LINKS)
def surface_links() -> Socket:
    return shine(geometry_attribute("light", "Vector") * surface_haze() * outline_shading())


@material(DIMMED)
def dimmed_surface_links() -> Socket:
    light = soft_light(geometry_attribute("light", "Vector") * surface_haze() * 0.6)
    return show_only_where(1 - geometry_output("Backfacing"), light)


@material(CELLS)
def face_tiles() -> Socket:
    key = mix(0.35, 1, seen_from_viewer(geometry_output("Normal"))["Key"])
    return _show_tile(shine(read_cell_light(key, instance_attribute) * (0.95 + 0.5 * _get_tile_border())))


@material(CELLS)
def face_solids() -> Socket:
    return _solid_cell_shader(seen_in_object_space((0, 0, 1)), instance_attribute)


@material(CELLS)
def face_points() -> Socket:
    return _solid_cell_shader(seen_in_object_space(_get_outward()), geometry_attribute)


def compute_tile_colors(tile: Socket) -> tuple[Socket, Socket]:
    """Return the colour of a Surface Tile, and the light that it adds on the figure's outline."""
    # Dots are brighter than whole tiles, or they would be lost against the dark.
    brightness = mix(tile["Key"] ** 2, 1.1, smoothstep(0.3, 0.7, tile["Size"], 0.8, 0)) * mix(0.66, 0.3, highlighted())
    rim = tile["Key"] * instance_attribute("shape", "Vector").xyz()[2] * 0.9 * clamp(1 - tile["Facing"]) ** 4
    return skin_color() * brightness, line_color() * rim


def has_body_in_gaps(tile: Socket, is_back: Socket) -> Socket:
    """Return 1 where the body lies around a Surface Tile on the near side."""
    return maximum(is_back > _is_sheet(), _is_lifted() > tile["Behind"])


def _build_tile_shader(distance: Socket, color: Socket, rim: Socket, gap: Socket) -> Socket:
    return choose_shader(distance < 1, gap, shine(multiply_add(color, smoothstep(0.55, 1, distance, 1, 1.5), rim)))


@material(SKIN, is_lamp=True)
def face_skin() -> Socket:
    """Empty tiles, over a body that is the far side of a closed surface, or else lies between the tiles."""
    tile = surface_tile()
    body = emit(paper_color(), get_body())
    gap = show_only_where(has_body_in_gaps(tile, geometry_output("Backfacing")), body)
    near = _build_tile_shader(tile["Distance"], *compute_tile_colors(tile), gap)
    return stand_in_for_figure(choose_shader(is_near_side(), body, near))


@material(SKIN)
def painted_face_skin() -> Socket:
    corner, color, rim = (geometry_attribute(name, "Vector") for name in ("corner", "tile_color", "rim_color"))
    distance = polygon_distance(corner) / geometry_attribute("tile_size")
    return _build_tile_shader(distance, color, rim, emit(paper_color(), get_body()))


@material(LINKS)
def ink_surface_links() -> Socket:
    return emit(wash_on_paper(geometry_attribute("light", "Vector"), smoothstep(0, 0.8, surface_clearness(), 0.07, 1)))


@material(CELLS)
def ink_face_tiles() -> Socket:
    return _show_tile(emit(instance_attribute("light", "Vector")))


@material(CELLS)
def ink_face_solids() -> Socket:
    return emit(shade_ink(instance_attribute("light", "Vector")), _get_cell_opacity(seen_in_object_space((0, 0, 1))))


@material(CELLS)
def ink_face_points() -> Socket:
    opacity = _get_cell_opacity(seen_in_object_space(_get_outward()))
    return emit(shade_ink(geometry_attribute("light", "Vector")), opacity)


@material(SKIN)
def ink_face_skin() -> Socket:
    tile = surface_tile()
    paper = wash_on_paper(skin_color(), mix(0.95, 0.6, highlighted()))
    color = mix(paper, line_color(), 0.7 * clamp(1 - tile["Facing"]) ** 3 + 0.2 * (1 - tile["Key"]))
    return show_only_where(is_near_side(), emit(color, tile["Distance"] < 1))


@material(SKIN)
def glazed_face_skin() -> Socket:
    """Tiles that the window opens, in front of a bowl. Light meets only the faces that point down, and so shines in."""
    tile = surface_tile()
    is_bowl = tile["Behind"] * (1 - _is_sheet())
    is_covered = maximum(maximum(tile["Distance"] < 1.02, tile["Size"] > 0.9), is_bowl)
    points_down = convert_space(_get_outward(), "OBJECT", "WORLD").xyz()[2] < 0
    distance = tile["Distance"] * mix(1, tile["Size"] * 0.9, is_bowl)
    is_shown = mix(maximum(points_down, _is_lifted()), is_covered, is_camera_ray())
    return show_only_where(is_shown, glazed_tile_shader(distance))


SURFACE_LINKS = PartMaterials(surface_links, ink_surface_links, wire)
SURFACE_DIMMED = PartMaterials(dimmed_surface_links, ink_dimmed_links, glazed_dimmed_links)
FACE_TILES = PartMaterials(face_tiles, ink_face_tiles, glazed_cells)
FACE_SOLIDS = PartMaterials(face_solids, ink_face_solids, glazed_cells)
FACE_POINTS = PartMaterials(face_points, ink_face_points, glazed_points)
FACE_SKIN = PartMaterials(face_skin, ink_face_skin, glazed_face_skin)
