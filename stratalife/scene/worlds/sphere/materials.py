"""The sphere's materials in each finish: a tiled globe whose skin opens on a braid and a core."""

from collections.abc import Callable

from ...nodes.builder.groups import group, material
from ...nodes.builder.maths import (
    absolute,
    clamp,
    dot,
    length,
    maximum,
    mix,
    multiply_add,
    normalize,
    smoothstep,
)
from ...nodes.builder.shader import (
    choose_shader,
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
from ...nodes.materials.cell_shapes import tile_border
from ...nodes.materials.glow import read_cell_light, solid_shade
from ...nodes.materials.ink import ink_dimmed_links, shade_ink, wash_on_paper
from ...nodes.materials.light import (
    get_body,
    light_before_body,
    light_on_body,
    pure_light,
    shine,
    soft_light,
    stand_in_for_figure,
)
from ...nodes.materials.lit import glazed_cells, glazed_dimmed_links, glazed_points, glazed_tile_shader, wire
from ...nodes.materials.palette import (
    CELLS,
    DIMMED,
    HALO,
    LINKS,
    SKIN,
    highlighted,
    line_color,
    paper_color,
    skin_color,
)
from ...nodes.materials.parts import PartMaterials
from ...nodes.materials.viewer import (
    front_miss_distance,
    miss_distance,
    outline_shading,
    seen_from_viewer,
    seen_in_object_space,
    toward_viewer,
    viewer_position,
)
from .glow import (
    LINE_START,
    RIM_ON_TILES,
    TILE_SIZE,
    compute_empty_tile_border,
    compute_empty_tile_color,
    compute_lattice_opacity,
    halo_falloff,
    haze,
    inner_glow,
    rim_light,
)
from .shader_groups import (
    clearness,
    hollow_tile,
    is_cut_open,
    is_visible_side,
    rounded_distance,
    shell_rim,
    skin_cell,
    solid_cell_opacity,
)

CLOSE_HALO_HEIGHT = 0.05


@material(LINKS)
def links() -> Socket:
    return shine(geometry_attribute("light", "Vector") * haze() * outline_shading())


@material(DIMMED)
def dimmed_links() -> Socket:
    return show_only_where(
        1 - geometry_output("Backfacing"), soft_light(geometry_attribute("light", "Vector") * haze())
    )


def _tile_shader(color: Socket, hollow: Socket) -> Socket:
    border = tile_border()
    return shine(color * (1 + 0.5 * border), 1 - hollow * (1 - border))


@material(CELLS)
def tiles() -> Socket:
    color = read_cell_light(seen_in_object_space((0, 0, 1))["Key"], instance_attribute)
    return show_only_where(is_visible_side(), _tile_shader(color, hollow_tile((0, 0, 1))))


@material(CELLS, diffuse_color=(0.02, 0.04, 0.14, 1), follows="look.skin_color")
def tile_backs() -> Socket:
    """Seen only in Solid shading, which cannot hide the far side's tiles but can show them dark."""
    return node("ShaderNodeBsdfTransparent")


def _solid_cell_shader(outward: Socket, read_attribute: Callable[..., Socket]) -> Socket:
    return shine(read_cell_light(outward["Key"], read_attribute) * solid_shade(), solid_cell_opacity(outward))


@material(CELLS)
def solid_cells() -> Socket:
    return _solid_cell_shader(seen_in_object_space((0, 0, 1)), instance_attribute)


@material(CELLS)
def surface_points() -> Socket:
    return _solid_cell_shader(seen_in_object_space(local_position()), geometry_attribute)


@group
def globe_paint() -> dict[str, Socket]:
    """On the globe's outside: the empty tiles, the grid's lines where the window is open, and the bright edge."""
    cell = skin_cell()
    size = cell["Cover"] * TILE_SIZE
    view = seen_from_viewer(geometry_output("Normal"))
    key = view["Key"]
    edge = rim_light(view["Facing"], key)
    lattice = compute_lattice_opacity(cell["Cover"], view["Facing"])
    tile = compute_empty_tile_color(compute_empty_tile_border(cell["Tile"] / size) * key * key)
    return {
        "On Tile": cell["Tile"] < size,
        "Tile": multiply_add(line_color(), edge * RIM_ON_TILES, tile),
        "Line": (cell["Square"] > LINE_START) * lattice * key,
        "Edge": edge,
    }


def _build_cycles_globe() -> Socket:
    """Return a shader that adds the glow where a ray first meets the globe, so that the far side is cheap."""
    paint = globe_paint()
    light = multiply_add(line_color(), paint["Line"] + paint["Edge"], inner_glow(front_miss_distance()))
    outside = choose_shader(paint["On Tile"], light_before_body(light, get_body()), shine(paint["Tile"]))
    is_back = geometry_output("Backfacing")
    first_met = choose_shader(is_back, outside, light_on_body(inner_glow(miss_distance()), get_body()))
    return choose_shader(is_back * (length(viewer_position()) > 1), first_met, emit(paper_color(), get_body()))


def _build_eevee_globe() -> Socket:
    """Return a shader that has the glow on the far side, since EEVEE drops the light of a face that is fully clear."""
    paint = globe_paint()
    near = choose_shader(paint["On Tile"], shine(line_color(), paint["Line"]), shine(paint["Tile"]))
    view = seen_in_object_space(local_position())
    light = multiply_add(line_color(), rim_light(absolute(view["Facing"]), view["Key"]), inner_glow(miss_distance()))
    return choose_shader(geometry_output("Backfacing"), near, light_on_body(light, get_body()))


@material(SKIN, is_lamp=True)
def globe() -> dict[str, Socket]:
    """One sphere draws all the scenery, since each surface that a ray crosses costs as much as the links do."""
    return {"CYCLES": stand_in_for_figure(_build_cycles_globe()), "EEVEE": stand_in_for_figure(_build_eevee_globe())}


@material(HALO)
def bubble() -> Socket:
    """The shells' rims and the core, on a sphere around a camera that is close to the globe or inside it."""
    return show_only_where(is_camera_ray(), pure_light(inner_glow(miss_distance())))


@material(SKIN)
def cut_skin() -> Socket:
    distance = skin_cell()["Tile"] / TILE_SIZE
    inside = geometry_output("Backfacing")
    view = seen_in_object_space(local_position())
    tile = compute_empty_tile_color(compute_empty_tile_border(distance) * mix(view["Key"] ** 2, 0.3, inside))
    color = multiply_add(line_color(), rim_light(absolute(view["Facing"]), view["Key"]), tile)
    return shine(color, (distance < 1) * (1 - 0.6 * inside))


@material(HALO)
def close_halo() -> Socket:
    """For the viewport, on a sphere that is hardly larger than the globe."""
    height = miss_distance() - 1
    fade = smoothstep(0.01, CLOSE_HALO_HEIGHT, height, geometry_attribute("halo"), 0)
    light = line_color() * (seen_in_object_space(local_position())["Key"] ** 1.5 * halo_falloff(height) * fade)
    return show_only_where(geometry_output("Backfacing") * is_camera_ray() * (height > -0.002), soft_light(light))


@material(LINKS)
def painted_links() -> Socket:
    """The shells' rims are too sharp for a link's few vertices, on which they would twinkle."""
    light, glow, rim = (geometry_attribute(name, "Vector") for name in ("light", "glow", "rim"))
    return emit(multiply_add(light, outline_shading(), multiply_add(rim, shell_rim(front_miss_distance()), glow)))


@material(CELLS)
def painted_tiles() -> Socket:
    shader = _tile_shader(instance_attribute("light", "Vector"), instance_attribute("hollow"))
    return show_only_where(1 - geometry_output("Backfacing"), shader)


@material(SKIN)
def painted_empty_tiles() -> Socket:
    tile, light, in_cell = (geometry_attribute(name, "Vector") for name in ("tile", "light", "in_cell"))
    distance = rounded_distance(absolute(in_cell))
    return emit(multiply_add(tile, compute_empty_tile_border(distance), light), distance < 1)


@material(LINKS)
def ink_links() -> Socket:
    return emit(wash_on_paper(geometry_attribute("light", "Vector"), smoothstep(0, 0.8, clearness(), 0.07, 1)))


@material(CELLS)
def ink_tiles() -> Socket:
    hollow = hollow_tile((0, 0, 1))
    return show_only_where(
        is_visible_side(), emit(instance_attribute("light", "Vector"), 1 - hollow / 0.92 * (1 - tile_border()))
    )


@material(CELLS)
def ink_solid_cells() -> Socket:
    return emit(shade_ink(instance_attribute("light", "Vector")), solid_cell_opacity(seen_in_object_space((0, 0, 1))))


@material(CELLS)
def ink_surface_points() -> Socket:
    return emit(
        shade_ink(geometry_attribute("light", "Vector")), solid_cell_opacity(seen_in_object_space(local_position()))
    )


def _compute_ink_tile_color(facing: Socket) -> Socket:
    return mix(wash_on_paper(skin_color(), mix(0.95, 0.6, highlighted())), line_color(), 0.45 * clamp(1 - facing) ** 3)


@material(SKIN)
def ink_globe() -> Socket:
    """Empty tiles, the grid and an outline on the near side, and the shells' rims on the far side."""
    cell = skin_cell()
    cover = cell["Cover"]
    facing = dot(normalize(local_position()), toward_viewer())
    on_tile = cell["Tile"] < TILE_SIZE * cover
    on_line = cell["Square"] > LINE_START
    lattice = emit(line_color(), compute_lattice_opacity(cover, facing, 0.3, 0.04))
    skin = choose_shader(on_tile, lattice, emit(_compute_ink_tile_color(facing)))
    near = choose_shader(facing < 0.075, show_only_where(on_tile + on_line, skin), emit(line_color()))
    far = emit(mix(line_color(), skin_color(), 0.3), shell_rim(miss_distance()) * 0.3)
    return choose_shader(geometry_output("Backfacing"), near, far)


@material(SKIN)
def ink_cut_skin() -> Socket:
    facing = absolute(dot(normalize(local_position()), toward_viewer()))
    opacity = (skin_cell()["Tile"] < TILE_SIZE) * (1 - 0.4 * geometry_output("Backfacing"))
    return emit(_compute_ink_tile_color(facing), opacity)


@material(SKIN)
def glazed_skin() -> Socket:
    """A bowl behind the links, and tiles in front of them that the window opens.

    Rays other than the camera's meet only the lower half, so that it shadows the ground but lets the lamp shine in.
    """
    cell = skin_cell()
    inside = geometry_output("Backfacing")
    cover = maximum(maximum(cell["Cover"], is_cut_open()), inside)
    is_covered = maximum(cell["Tile"] < 0.94 * cover, cover > 0.97)
    is_lower_half = convert_space(local_position(), "OBJECT", "WORLD").xyz()[2] < 0
    glaze = glazed_tile_shader(cell["Tile"] / (0.94 * cover) * mix(1, 0.8, inside))
    return show_only_where(mix(is_lower_half, is_covered, is_camera_ray()), glaze)


SPHERE_LINKS = PartMaterials(links, ink_links, wire)
SPHERE_DIMMED = PartMaterials(dimmed_links, ink_dimmed_links, glazed_dimmed_links)
SPHERE_TILES = PartMaterials(tiles, ink_tiles, glazed_cells)
TILE_BACKS = PartMaterials(tile_backs, None, None)
SPHERE_SOLIDS = PartMaterials(solid_cells, ink_solid_cells, glazed_cells)
SPHERE_POINTS = PartMaterials(surface_points, ink_surface_points, glazed_points)
GLOBE = PartMaterials(globe, ink_globe, glazed_skin)
BUBBLE = PartMaterials(bubble, None, None)
CUT_SKIN = PartMaterials(cut_skin, ink_cut_skin, glazed_skin)
CLOSE_HALO = PartMaterials(close_halo, None, None)
PAINTED_LINKS = PartMaterials(painted_links, None, None)
