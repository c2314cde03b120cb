"""The plane's tree, with what it draws in its place when it is painted."""

from ...nodes.builder.geometry import (
    delete,
    position,
)
from ...nodes.builder.maths import dot
from ...nodes.builder.sockets import Socket, node
from ..painted_tree import PaintedTree
from .tree import PlaneTree


class PaintedPlaneTree(PaintedTree, PlaneTree):
    def choose_walls(self, walls: Socket) -> Socket:
        """The near walls show nothing from outside."""
        is_near = dot(node("GeometryNodeInputNormal"), self.locate_camera() - position()) > 0
        return delete(walls, self.is_painted * is_near, "FACE")
