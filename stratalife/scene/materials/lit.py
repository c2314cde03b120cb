"""The lit finish: glaze and metal that take light and cast shadows."""

from ..nodes.groups import material
from ..nodes.maths import maximum, mix, smoothstep
from ..nodes.shading import convert, inherited, local_position, only_where, own, seen_by_camera, surface
from ..nodes.sockets import Socket, Value, node
from .globe import cut_open, skin_cell, skin_cover
from .grids import board_cell
from .palette import SOLID_CELL, SOLID_LINKS, SOLID_SKIN, line_color, skin_color


def _solid(color: Socket, metal: Value, normal: Socket | None = None) -> Socket:
    metallic, roughness, _ = inherited("surface", "Vector").xyz()
    return node("ShaderNodeBsdfPrincipled", color, Metallic=metallic * metal, Roughness=roughness, Normal=normal)


@material(diffuse_color=SOLID_LINKS)
def wire() -> Socket:
    return _solid(own("light", "Vector"), 1)


@material(diffuse_color=SOLID_CELL, roughness=1)
def glazed_cells() -> Socket:
    return _solid(inherited("light", "Vector"), inherited("tint") * 0.5)


@material(diffuse_color=SOLID_CELL, roughness=1)
def glazed_points() -> Socket:
    return _solid(own("light", "Vector"), own("tint") * 0.5)


def _tiled(out: Socket) -> Socket:
    """Tiles with darker edges, in grout of the line colour. `out` is 1 on a tile's outline."""
    grout = out > 1
    return _solid(mix(skin_color() * smoothstep(0.75, 1, out, 0.9, 0.68), line_color(), grout), grout)


@material(diffuse_color=SOLID_SKIN, roughness=1)
def glazed_skin() -> Socket:
    """A bowl behind the braid, and tiles in front that open on it.

    To light, only the lower half is there: it shadows the ground, and lets the lamp shine in.
    """
    cell, inside = skin_cell(own("cells_along")), surface("Backfacing")
    cover = maximum(maximum(skin_cover(cell["Centre"]), cut_open()), inside)
    shown = maximum(cell["Tile"] < 0.94 * cover, cover > 0.97)
    lower = convert(local_position(), "OBJECT", "WORLD").xyz()[2] < 0
    out = cell["Tile"] / (0.94 * cover) * mix(1, 0.8, inside)
    return only_where(mix(lower, shown, seen_by_camera()), _tiled(out))


@material(diffuse_color=SOLID_SKIN, roughness=1)
def glazed_board() -> Socket:
    cell, whole = board_cell(), own("whole")
    return only_where(maximum(cell["On Tile"] * seen_by_camera(), whole), _tiled(cell["Out"]))
