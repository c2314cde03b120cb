"""Empty tiles as real geometry, where a shader will not do: in an export, and with thickness."""

from typing import NamedTuple

from ..builder.geometry import attribute, delete, join, position, set_position, store_attributes, switch
from ..builder.groups import Bool, Float, Geometry, Vector, group
from ..builder.maths import minimum, smoothstep
from ..builder.sockets import Socket, Value, node


class EmptyTiles(NamedTuple):
    """A face for each cell, and fields on those faces."""

    grid: Socket
    cover: Value
    """From 0 where the window has taken a tile away, to 1 where it is whole."""
    outward: Value
    facing: Value
    """From -1 to 1, how it faces the scene camera."""
    is_closed: Value = 0
    """Whether it has no window, and so casts a whole shadow."""


@group
def loose_tiles(grid: Geometry, cover: Float, color: Vector, facing: Float, glowing: Bool) -> Socket:
    """A grid's faces as separate tiles, which shrink away where the cover falls to 0.

    Glowing tiles that face away from the camera are dark, so that the links show against them.
    """
    grid = store_attributes(grid, light=color * switch(glowing, 1.0, smoothstep(-0.1, 0.55, facing, 0.07, 1)))
    faces = node("GeometryNodeSplitEdges", delete(grid, cover < 0.05, "FACE"))
    return node("GeometryNodeScaleElements", faces, Scale=0.9 * cover)


@group
def thick_tiles(grid: Geometry, cover: Float, outward: Vector, width: Float, thickness: Float) -> dict[str, Socket]:
    """Bevelled tiles whose tops lie on a grid's faces, and the grout between those that are whole."""
    grid = store_attributes(grid, "FACE", cover=cover, outward=outward)
    cover, outward = attribute("cover"), attribute("outward", "FLOAT_VECTOR")
    half = thickness * width / 2
    grid = set_position(grid, position() - outward * half)
    apart = node("GeometryNodeSplitEdges", delete(grid, cover < 0.1, "FACE"))
    tiles = node("GeometryNodeScaleElements", apart, Scale=0.92 * cover)
    bevel = minimum(half * 0.6, width * 0.05)

    def raise_side(sign: int) -> Socket:
        wall = node("GeometryNodeExtrudeMesh", tiles, Offset=outward * sign, Offset_Scale=(half - bevel) * cover)
        top = node("GeometryNodeExtrudeMesh", wall, wall["Top"], outward * sign, bevel * cover)
        return node("GeometryNodeScaleElements", top, top["Top"], 1 - 2.2 * bevel / width)

    return {
        "Tiles": join(raise_side(1), node("GeometryNodeFlipFaces", raise_side(-1))),
        "Grout": delete(grid, cover < 0.97, "FACE"),
    }
