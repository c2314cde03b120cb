"""The drum, whose past shrinks toward its axis."""

import numpy as np

from ....recipe.worlds.drum import DrumType
from ...nodes.builder.geometry import attribute, position
from ...nodes.builder.maths import vector
from ...nodes.builder.sockets import node
from ...nodes.groups.empty_tiles import EmptyTiles
from ...nodes.materials.parts import FRAME
from ...storage.inputs import SIDES
from ..placement import Placement
from ..stacked_tree import StackedTree


class DrumTree(StackedTree):
    world_type = DrumType
    link_materials = FRAME, FRAME

    def __init__(self, inputs):
        super().__init__(inputs)
        self.cell_width = 2 / inputs[SIDES[0]]
        self.cell_count = 3 * inputs[SIDES[0]] ** 2
        self.present_depth = 1.0
        self.horizon = self.present + 1

    def lay_out_empty_tiles(self):
        return EmptyTiles(node("GeometryNodeMeshCylinder", fill_type="NONE"), 1.0, position() * (1, 1, 0), 1.0)

    def compute_depth(self, generation):
        return (generation + 1) / (self.present + 1)

    def compute_oldest_visible(self):
        return -2.0

    def compute_position(self):
        return position() * vector(attribute("depth"), attribute("depth"), 1)

    def compute_link_radius(self):
        return self.cell_width * 0.03

    def build_scenery(self):
        return []

    def build_solid_scenery(self):
        return []


class DrumPlacement(Placement):
    half_size = np.ones(3)

    def __init__(self, shown):
        super().__init__(shown)
        self.cell_width = 2 / self.sides[0]

    def compute_cell_positions(self, cells):
        return self.shown.world.centres(cells)

    def intersect_surface(self, start, step):
        roots = np.roots([step[:2] @ step[:2], 2 * start[:2] @ step[:2], start[:2] @ start[:2] - 1])
        for distance in sorted(roots[np.isreal(roots)].real):
            point = start + distance * step
            if distance > 0 and abs(point[2]) < 1:
                return distance, int(self.shown.world.cells_at_points(point[None])[0])
        return None

    def compute_depths(self, generations):
        return self._hide_undisplayed(generations, (generations + 1) / (self.shown.present + 1))

    def compute_record_positions(self, centres, depths, records):
        return centres * np.column_stack([depths, depths, np.ones(len(depths))])
