"""Groups that the plane and the volume share."""

from ..builder.geometry import position, set_position
from ..builder.groups import Float, Vector, group
from ..builder.maths import floor
from ..builder.sockets import Socket, node


@group
def middle(sides: Vector) -> Socket:
    """The middle of a grid, among its cells' coordinates. An even side has no middle cell."""
    return (sides - 1) * 0.5 - floor(sides * 0.5)


@group
def frame(half: Vector, radius: Float) -> Socket:
    """The edges of a box as thin rods, or of a rectangle if one side is 0."""
    box = set_position(node("GeometryNodeMeshCube", 2), position() * half)
    box = node("GeometryNodeMergeByDistance", box, Distance=1e-6)
    rods = node("GeometryNodeMeshToCurve", node("GeometryNodeDuplicateElements", box, domain="EDGE"))
    return node("GeometryNodeCurveToMesh", rods, node("GeometryNodeCurvePrimitiveCircle", 6, radius))
