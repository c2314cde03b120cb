"""Groups that the plane and the volume share."""

from ..materials.grids import AURA_RADIUS
from ..nodes.geometry import move, position, store
from ..nodes.groups import Float, Vector, group
from ..nodes.maths import floor
from ..nodes.sockets import Socket, node


@group
def middle(sides: Vector) -> Socket:
    """The middle of a grid, among its cells' coordinates. An even side has no middle cell."""
    return (sides - 1) * 0.5 - floor(sides * 0.5)


@group
def frame(half: Vector, radius: Float) -> Socket:
    """The edges of a box as thin rods, or of a rectangle if one side is 0."""
    box = node("GeometryNodeMergeByDistance", move(node("GeometryNodeMeshCube", 2), position() * half), Distance=1e-6)
    rods = node("GeometryNodeMeshToCurve", node("GeometryNodeDuplicateElements", box, domain="EDGE"))
    return node("GeometryNodeCurveToMesh", rods, node("GeometryNodeCurvePrimitiveCircle", 6, radius))


@group
def aura(core: Vector) -> Socket:
    """The sphere that carries the glow behind the figure, and the colour of its middle."""
    return store(node("GeometryNodeMeshUVSphere", 64, 32, AURA_RADIUS), core=core)
