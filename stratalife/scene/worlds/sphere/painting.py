"""The glowing globe, painted on vertices for the scene camera.

A ray then meets one plain surface, where it would cross the globe twice and work out the glow. A `canvas` is geometry
that has been through `PaintedTree.with_shader_inputs`.
"""

import math

from ...nodes.builder.geometry import (
    attribute,
    delete,
    face_average,
    index,
    join,
    points,
    position,
    sample_index,
    set_material,
    set_position,
    store_attributes,
)
from ...nodes.builder.groups import Float, Geometry, Vector, group
from ...nodes.builder.maths import absolute, clamp, dot, floor, maximum, minimum, sin, sqrt, vector
from ...nodes.builder.shader import geometry_attribute
from ...nodes.builder.sockets import Socket, node
from ...nodes.groups.halo import camera_axes, facing_camera, rings
from ...nodes.groups.shells import Shells
from ...nodes.materials.glow import read_cell_light
from ...nodes.materials.light import compute_front_transmission, get_body, get_strength
from ...nodes.materials.painted import painted_scenery
from ...nodes.materials.palette import line_color, paper_color
from ...nodes.materials.viewer import front_miss_distance, seen_in_object_space, toward_viewer
from .formulas import cube_angles, inflate
from .glow import (
    LINE_START,
    RIM_ON_TILES,
    SKIN_RADIUS,
    TILE_SIZE,
    compute_empty_tile_color,
    compute_lattice_opacity,
    compute_rim_color,
    haze,
    inner_glow,
    rim_light,
)
from .materials import painted_empty_tiles
from .shader_groups import hollow_tile, shell_rim, skin_cover, square_distance

_CAP_SIDES = 128
_EVEN_RINGS = 96
_RINGS_PER_RIM = 8
_RIM_EDGE = 0.0003
"""How far the rings on either side of a shell's rim lie from it, as a share of its radius."""
_MIN_TILE_FACING = -0.3
"""A tile is domed, so its edge still shows when its middle has turned away."""


def build_ring_points(shells: Shells, newest_rim: Socket, rim_step: Socket, rim_count: Socket) -> Socket:
    """Return points in order of `miss`: even ones, and closer ones where each rim's light rises to its sharp edge."""
    even = store_attributes(points(_EVEN_RINGS), miss=sin(index() * (math.pi / 2 / (_EVEN_RINGS - 1))))
    rim = floor(index() / _RINGS_PER_RIM)
    share = 1 + _RIM_EDGE * (1 - 2 * (index() - rim * _RINGS_PER_RIM) ** 3)
    radius = shells.compute_radius(newest_rim - rim * rim_step)
    close = store_attributes(points(rim_count * _RINGS_PER_RIM), miss=clamp(radius * share / SKIN_RADIUS))
    return node("GeometryNodeSortElements", join(even, close), Sort_Weight=attribute("miss"))


@group
def near_cap(ring_points: Geometry, turn: Vector) -> Socket:
    """The side of the globe that the scene camera sees, as a ring for each point's `miss`."""
    count = node("GeometryNodeAttributeDomainSize", ring_points, component="POINTCLOUD")
    cap = rings(_CAP_SIDES, count)
    miss = sample_index(ring_points, attribute("miss"), cap["Across"] * (count - 1) + 0.5) * SKIN_RADIUS
    distance = camera_axes(turn)["Distance"]
    to_nearest = sqrt(distance**2 - miss**2)
    sight = (cap["Outward"] * miss - vector(0, 0, to_nearest)) / distance
    entry = vector(0, 0, distance) + sight * (to_nearest - sqrt(SKIN_RADIUS**2 - miss**2))
    return facing_camera(set_position(store_attributes(cap["Mesh"], miss=miss), entry), turn)


@group
def glow_in_front(miss: Float) -> Socket:
    """What the globe's near side adds between its tiles, on the line of sight to this point."""
    to_viewer = toward_viewer()
    entry = position() + to_viewer * (sqrt(SKIN_RADIUS**2 - miss**2) - dot(position(), to_viewer))
    view = seen_in_object_space(entry)
    return (line_color() * rim_light(view["Facing"], view["Key"]) + inner_glow(miss)) * get_strength()


@group
def painted_body(canvas: Geometry) -> Socket:
    """A Near Cap with the glow and the body, moved along the lines of sight to the globe's far side."""
    glow = glow_in_front(attribute("miss"))
    transmission = compute_front_transmission(glow, get_body())
    body = store_attributes(
        canvas, light=glow + paper_color() * (get_body() * transmission), clear=transmission * (1 - get_body())
    )
    far_side = position() - toward_viewer() * (2 * dot(position(), toward_viewer()))
    return set_material(set_position(body, far_side), painted_scenery())


@group
def painted_skin(canvas: Geometry, size: Float) -> Socket:
    """The near side of a Cell Ball, as empty tiles and the grid's lines."""
    near = delete(canvas, face_average(dot(position(), toward_viewer())) < 0, "FACE")
    near = store_attributes(near, "FACE", cover=skin_cover(geometry_attribute("centre", "Vector")))
    faces = store_attributes(node("GeometryNodeSplitEdges", near), in_cell=geometry_attribute("corner", "Vector"))
    return join(_paint_tiles(faces, size), _paint_lines(faces, size))


def _paint_tiles(faces: Socket, size: Socket) -> Socket:
    """Shrink each cell to its tile. The material rounds the corners."""
    offset = geometry_attribute("in_cell", "Vector") * (attribute("cover") * TILE_SIZE)
    view = seen_in_object_space(position())
    tiles = store_attributes(
        _place_in_cell(delete(faces, attribute("cover") < 1e-3, "FACE"), offset, size),
        tile=compute_empty_tile_color(view["Key"] ** 2 * get_strength()),
        light=line_color() * (rim_light(view["Facing"], view["Key"]) * RIM_ON_TILES * get_strength()),
    )
    return set_material(tiles, painted_empty_tiles())


def _paint_lines(faces: Socket, size: Socket) -> Socket:
    """Keep a thin border of each cell that the window has opened."""
    offset = geometry_attribute("in_cell", "Vector")
    inset = node("GeometryNodeExtrudeMesh", delete(faces, attribute("cover") > 0.999, "FACE"), Offset_Scale=0)
    inner = minimum(maximum(offset, -LINE_START), LINE_START)
    lines = store_attributes(inset, in_cell=offset + (inner - offset) * inset["Top"])
    lines = delete(lines, square_distance(absolute(face_average(offset))) < LINE_START, "FACE")
    view = seen_in_object_space(position())
    light = line_color() * (compute_lattice_opacity(attribute("cover"), view["Facing"]) * view["Key"] * get_strength())
    lines = store_attributes(
        _place_in_cell(lines, offset, size), light=light, clear=compute_front_transmission(light, get_body())
    )
    return set_material(lines, painted_scenery())


def _place_in_cell(faces: Socket, offset: Socket, size: Socket) -> Socket:
    """Move each point to an offset that goes from -1 to 1 across its cell."""
    angles = cube_angles(geometry_attribute("centre", "Vector")) + offset / size
    return set_position(faces, inflate(angles) * SKIN_RADIUS)


@group
def shaded_tiles(cells: Geometry, canvas: Geometry) -> Socket:
    """The cells whose tiles can face the camera, with the shade in their `light`, and with how `hollow` they are."""
    view = seen_in_object_space(position())
    fields = {"light": read_cell_light(view["Key"], geometry_attribute), "hollow": hollow_tile(position())}
    is_behind = sample_index(canvas, view["Facing"], index()) < _MIN_TILE_FACING
    return delete(_store_from_canvas(cells, canvas, fields), is_behind)


@group
def painted_strands(strands: Geometry, canvas: Geometry) -> Socket:
    """Links or points with the haze in their `light`, and with the `glow` in front of them."""
    miss = front_miss_distance()
    glow = glow_in_front(miss)
    dimming = compute_front_transmission(glow, get_body()) * get_strength()
    rim = compute_rim_color(miss) * get_strength()
    fields = {
        "light": geometry_attribute("light", "Vector") * haze() * dimming,
        "glow": glow - rim * shell_rim(miss),
        "rim": rim,
    }
    return _store_from_canvas(strands, canvas, fields)


def _store_from_canvas(geometry: Socket, canvas: Socket, fields: dict[str, Socket]) -> Socket:
    """Store fields that are worked out on a copy, whose own attributes would else go to every vertex or instance."""
    return store_attributes(geometry, **{name: sample_index(canvas, field, index()) for name, field in fields.items()})
