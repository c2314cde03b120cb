"""The sphere's tree, with what it draws in its place when it is painted."""

import numpy as np
from mathutils import Vector

from ...nodes.builder.geometry import (
    join,
    set_material,
    switch,
)
from ...nodes.builder.groups import in_own_group
from ...nodes.builder.maths import (
    floor,
    maximum,
)
from ...nodes.builder.sockets import Socket
from ...storage.inputs import PAINTED_BACKGROUND, SIDES
from ..painted_tree import PaintedTree
from ..placement import Placement
from ..stacked_tree import DrawStrands
from .materials import (
    PAINTED_LINKS,
    painted_tiles,
)
from .painting import build_ring_points, near_cap, painted_body, painted_skin, painted_strands, shaded_tiles
from .tree import BUBBLE_DISTANCES, RIMS_IN_HORIZON, SphereTree

_MAX_RIMS = 100


class PaintedSphereTree(PaintedTree, SphereTree):
    @classmethod
    def can_paint(cls, placement: Placement, camera: Vector) -> bool:
        """It needs a whole globe that is seen from outside, with only links and points in its glow."""
        inputs = placement.inputs
        shown_count = (placement.compute_depths(np.array(placement.shown.generations)) >= 0).sum()
        rim_step = inputs["look.shell_step"] or max(placement.horizon / RIMS_IN_HORIZON, 1)
        return (
            super().can_paint(placement, camera)
            and not (inputs["view.cut"] or inputs["view.first_cells"] or inputs["look.past_cells"] == "cells")
            and camera.length > BUBBLE_DISTANCES[1]
            and bool(shown_count / rim_step < _MAX_RIMS)
        )

    @property
    def is_halo_set_back(self) -> Socket:
        return self.inputs[PAINTED_BACKGROUND]

    def choose_globe(self, globe: Socket, skin: Socket) -> Socket:
        return switch(self.is_painted, globe, self._paint_globe(skin))

    def instance_cell_shape(self, cells: Socket, shape: Socket) -> Socket:
        painted = self.instance_on_cells(
            shaded_tiles(cells, self.with_shader_inputs(cells)), set_material(shape, painted_tiles())
        )
        is_painted = self.is_painted * self.inputs.is_set_to("look.cells", "tiles")
        return switch(is_painted, super().instance_cell_shape(cells, shape), painted)

    def draw_plain_strands(self, strands: Socket, draw: DrawStrands) -> Socket:
        painted = painted_strands(strands, self._with_glow_inputs(strands))
        return switch(self.is_painted, super().draw_plain_strands(strands, draw), draw(painted, PAINTED_LINKS))

    def _with_glow_inputs(self, geometry: Socket) -> Socket:
        return self.with_shader_inputs(geometry, body=self.style.body, **self.glow_colors)

    @in_own_group("Painted Globe")
    def _paint_globe(self, skin: Socket) -> Socket:
        newest_rim = floor(self.present / self.rim_step) * self.rim_step
        rim_count = floor(self.present / self.rim_step) - floor(maximum(self.oldest, 0) / self.rim_step) + 1
        cap = near_cap(build_ring_points(self.shells, newest_rim, self.rim_step, rim_count), self.turn)
        tiles = painted_skin(self.with_shader_inputs(skin, body=self.style.body), self.inputs[SIDES[0]])
        return join(painted_body(self._with_glow_inputs(cap)), switch(self.inputs["view.skin"], None, tiles))
