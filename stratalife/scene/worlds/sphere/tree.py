"""The stratasphere: each generation a shell, with the present outermost."""

import math

from ....recipe.worlds.sphere import HORIZON_PER_CELL, SphereType
from ...figure.inputs import SIDES
from ...nodes.builder.geometry import (
    attribute,
    delete,
    join,
    position,
    rotate_vector,
    scene_camera,
    set_position,
    shade_smooth,
    store_attributes,
    switch,
    transform,
)
from ...nodes.builder.groups import Bool, Float, Geometry, Vector, group
from ...nodes.builder.maths import absolute, cross, dot, length, maximum, minimum, normalize, vector
from ...nodes.builder.sockets import FloatOrSocket, Socket, Value, node
from ...nodes.groups.cells import loose_tiles, tile
from ...nodes.groups.inputs import TreeInputs
from ..stacked_tree import StackedTree
from .formulas import cube_angles, dominant_axis, inflate, window_cover
from .materials import (
    HALO,
    SHELLS,
    SKIN,
    SPHERE_DIMMED,
    SPHERE_LINKS,
    SPHERE_POINTS,
    SPHERE_SOLIDS,
    SPHERE_TILES,
    TILE_BACKS,
)
from .shader_groups import HALO_RADIUS

SKIN_RADIUS = 1.002
_SIZE = SIDES[0]


def tile_radius(cell_width: FloatOrSocket) -> FloatOrSocket:
    """Living tiles lie just outside the skin, and wide ones farther out so that they clear its curve."""
    return 1.004 + 0.04 * cell_width


class SphereTree(StackedTree):
    world_type = SphereType
    cell_parts = SPHERE_TILES, SPHERE_SOLIDS, SPHERE_SOLIDS, SPHERE_POINTS
    link_parts = SPHERE_LINKS, SPHERE_DIMMED

    def __init__(self, inputs: TreeInputs) -> None:
        super().__init__(inputs)
        self.cut = cut_side(inputs["view.cut"], inputs["view.cut_fixed"], inputs["view.cut_direction"], self.turn)
        self.window = vector(*(inputs[f"view.{name}"] for name in ("window", "window_right", "window_up")))
        self.cell_width = math.pi / 2 / inputs[_SIZE]
        self.present_depth = tile_radius(self.cell_width)
        self.cell_count = 6 * inputs[_SIZE] ** 2
        self.horizon = switch(inputs["view.horizon"] > 0, HORIZON_PER_CELL * inputs[_SIZE], inputs["view.horizon"])
        self.steepness = inputs["view.gradient"] * maximum((self.present + 1) / self.horizon, 1)

    def depth(self, generation: Socket) -> Socket:
        return shell_radius(generation, self.present, self.steepness)

    def oldest_visible(self) -> Socket:
        smallest = (self.present + 1) * self.inputs["view.smallest_shell"] ** (1 / self.steepness) - 2
        return minimum(smallest, self.present - 2)

    def place(self) -> Socket:
        return normalize(position()) * attribute("depth")

    def cell_axes(self) -> tuple[Socket, Socket, Socket]:
        axes = sphere_cell_axes(self.inputs[_SIZE])
        return axes["Across"], axes["Up"], axes["Out"]

    def link_radius(self) -> Socket:
        # Links follow the cells' width only loosely, or fine grids would draw them thinner than a pixel.
        return attribute("depth") ** 0.7 * (0.034 * math.pi / 36 * (18 / self.inputs[_SIZE]) ** 0.75)

    def cutting(self) -> tuple[Value, Value]:
        return self.inputs["view.cut"], dot(position(), self.cut)

    def shared(self) -> dict[str, Value]:
        return {**super().shared(), "window": self.window, "cut": self.cut}

    def tile(self, dome: Value = 0) -> Socket:
        dome = self.cell_width * 0.1
        back = self.style.painted(set_position(tile(dome), position() - (0, 0, 0.02)), TILE_BACKS)
        return join(super().tile(dome), switch(self.draft, None, back))

    def scenery(self) -> list[Socket]:
        inputs, style = self.inputs, self.style
        globe = shade_smooth(node("GeometryNodeMeshUVSphere", 96, 48, 1.0))
        shells = store_attributes(
            set_position(globe, position() * 0.999),
            shells=vector(self.present, self.steepness, self.rim_step(9)),
            rims=vector(inputs["look.shells"], self.oldest, 0),
            **style.colors,
        )
        skin = store_attributes(
            switch(length(self.cut) > 0, globe, far_half(globe, self.cut)), cells_along=inputs[_SIZE] * 1
        )
        return [
            style.painted(set_position(skin, position() * SKIN_RADIUS), SKIN),
            style.painted(shells, SHELLS),
            style.painted(node("GeometryNodeMeshUVSphere", 64, 32, HALO_RADIUS), HALO),
        ]

    def solid_scenery(self) -> list[Socket]:
        """Empty tiles, with the window that the scene camera sees."""
        grid = node("GeometryNodeMeshCube", 2, *[self.inputs[_SIZE] + 1] * 3)
        seen = rotate_vector(rotate_vector(position(), self.turn), scene_camera()["Rotation"], back=True)
        cover = switch(length(self.cut) > 0, window_cover(seen, self.window), dot(position(), self.cut) < 0)
        return [store_attributes(loose_tiles(set_position(grid, inflate(position())), cover), light=self.style.skin)]


@group
def shell_radius(generation: Float, present: Float, steepness: Float) -> Socket:
    """The present sits at 1. Past the horizon the steepness grows, so the outer shells keep their spacing."""
    return minimum((generation + 1) / (present + 1), 1) ** steepness


@group
def sphere_cell_axes(size: Float) -> dict[str, Socket]:
    """Half edges of the cell at this position. Cells are skewed and unequal, so no rigid square would fit."""
    angles, face = cube_angles(position()), dominant_axis(position())
    x, y, z = absolute(face).xyz()
    across = vector(z, x, y) / size
    edges = [(inflate(angles + step) - inflate(angles - step)) * 0.5 for step in (across, cross(face, across))]
    radius = length(position())
    return {"Across": edges[0] * radius, "Up": edges[1] * radius, "Out": position() * (math.pi / 4 / size)}


@group
def far_half(globe: Geometry, cut: Vector) -> Socket:
    """The hemisphere that a cut leaves, with a clean edge."""
    bowl = delete(globe, position().xyz()[2] > 1e-4)
    return transform(bowl, Rotation=node("FunctionNodeAlignRotationToVector", Vector=cut))


@group
def cut_side(cut: Bool, fixed: Bool, direction: Vector, turn: Vector) -> Socket:
    """The side that is cut away, in the turning figure's own axes. Zero for no cut."""
    camera = scene_camera()
    side = switch(maximum(fixed, length(camera["Location"]) < 1e-6), camera["Location"], direction)
    return switch(cut, (0, 0, 0), rotate_vector(normalize(side), turn, back=True))
