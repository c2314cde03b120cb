"""The surface's tree, with what it draws in its place when it is painted."""

from ...nodes.builder.geometry import (
    switch,
)
from ...nodes.builder.sockets import Socket
from ..painted_tree import PaintedTree
from .painting import painted_faces
from .tree import SurfaceTree


class PaintedSurfaceTree(PaintedTree, SurfaceTree):
    def shade_skin(self, skin: Socket) -> Socket:
        return switch(self.is_painted, super().shade_skin(skin), painted_faces(self.with_shader_inputs(skin)))
