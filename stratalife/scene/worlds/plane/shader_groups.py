"""The plane's board and its box, for the materials of every finish."""

from ...nodes.builder.groups import group
from ...nodes.builder.maths import absolute, clamp, exp, floor, fraction, length, maximum, smoothstep
from ...nodes.builder.shader import geometry_attribute, instance_attribute, local_position
from ...nodes.builder.sockets import Socket
from ...nodes.formulas.tiles import tile_distance
from ...nodes.materials.viewer import nearness


def _horizontal_nearness(point: Socket) -> Socket:
    """Return how much nearer the viewer a point is than the middle, seen from above."""
    return nearness(point * (1, 1, 0))


@group
def box_clearness() -> Socket:
    """Below 1 for far links, so that the near ones can be followed, unless there are few."""
    far = smoothstep(0.02, 0.09, instance_attribute("crowding"), 0.75, 0.1)
    return smoothstep(-0.6, 0.6, _horizontal_nearness(local_position()), far, 1)


def board_cover(nearness: Socket) -> Socket:
    """Empty tiles shrink away toward the viewer, to show the links that reach the living cells."""
    return smoothstep(-0.35, 0.95, nearness, 1, 0)


@group
def board_cell() -> dict[str, Socket]:
    """The empty tile under this point: how whole it is, how far out on it the point is, and the grid's lines."""
    _, _, width = geometry_attribute("board", "Vector").xyz()
    grid = local_position() / width + geometry_attribute("board", "Vector") + 0.5
    u, v, _ = absolute(fraction(grid) * 2 - 1).xyz()
    centre = (floor(grid) - geometry_attribute("board", "Vector")) * width
    cover = maximum(board_cover(_horizontal_nearness(centre)), geometry_attribute("whole"))
    distance = tile_distance(u, v) / maximum(0.9 * cover, 1e-6)
    return {"Out": distance, "On Tile": distance < 1, "Lattice": (maximum(u, v) > 0.95) * (1 - cover)}


@group
def wall() -> dict[str, Socket]:
    """On the box: the depth, the band that every few generations leave, the corners, and the floor with its middle."""
    present, span, step = geometry_attribute("shells", "Vector").xyz()
    strength, oldest, _ = geometry_attribute("rims", "Vector").xyz()
    scaled = local_position() / geometry_attribute("half", "Vector")
    x, y, z = absolute(scaled).xyz()
    depth = clamp(scaled.xyz()[2] / 2 + 0.5)
    generation = present - (1 - depth) * span
    on_floor = (z > 0.9999) * (depth < 0.5)
    return {
        "Depth": depth,
        "Band": fraction(generation / step) ** 7 * clamp(generation - oldest) * (generation > 0) * strength,
        "Corner": exp((x + y - 2) * 60) + on_floor * exp((maximum(x, y) - 1) * 60),
        "Floor": on_floor,
        "Middle": exp(length(scaled * (1, 1, 0)) ** 2 * -2.2),
    }
