"""The volume's tree, with what it draws in its place when it is painted."""

from ...nodes.builder.geometry import (
    set_material,
    switch,
)
from ...nodes.builder.sockets import Socket, node
from ...nodes.groups.halo import facing_camera
from ...nodes.materials.glow import painted_cube_cells
from ..painted_tree import PaintedTree
from .painting import painted_cloud_body, shaded_cubes
from .tree import VolumeTree


class PaintedVolumeTree(PaintedTree, VolumeTree):
    def instance_cell_shape(self, cells: Socket, shape: Socket) -> Socket:
        painted = self.instance_on_cells(
            shaded_cubes(self.with_shader_inputs(cells)), set_material(shape, painted_cube_cells())
        )
        is_painted = self.is_painted * self.inputs.is_set_to("look.cells", "cubes")
        return switch(is_painted, super().instance_cell_shape(cells, shape), painted)

    def draw_ball(self, radius: Socket) -> Socket:
        # Paint needs more vertices, in rings around the line of sight.
        ball = self.store_core(facing_camera(node("GeometryNodeMeshUVSphere", 64, 128, radius), self.turn))
        return switch(self.is_painted, super().draw_ball(radius), painted_cloud_body(self.with_shader_inputs(ball)))
