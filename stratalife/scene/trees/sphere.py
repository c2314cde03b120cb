"""The stratasphere: each generation a shell, with the present outermost."""

import math

from ..cubed import cube_angles, dominant_axis, inflate
from ..inputs import SIZE, TreeInputs
from ..materials import sphere as materials
from ..nodes.geometry import attribute, delete, in_viewport, join, move, paint, position, shade_smooth, store, switch
from ..nodes.groups import Float, Geometry, Vector, group
from ..nodes.maths import absolute, cross, floor, length, maximum, minimum, normalize, vector
from ..nodes.sockets import Socket, node
from .cells import tile
from .figure import FigureTree, Materials

SKIN_RADIUS = 1.002


class SphereTree(FigureTree):
    name = "Stratasphere"

    def __init__(self, inputs: TreeInputs) -> None:
        super().__init__(inputs)
        self.cell_width = math.pi / 2 / inputs[SIZE]
        self.present_depth = 1.004 + 0.04 * self.cell_width
        self.cell_count = 6 * inputs[SIZE] ** 2
        self.horizon = switch(inputs["view.horizon"] > 0, 3.5 * inputs[SIZE], inputs["view.horizon"])
        self.steepness = inputs["view.gradient"] * maximum((self.present + 1) / self.horizon, 1)
        self.materials = Materials(
            materials.links(),
            materials.lit_links(),
            materials.dimmed_links(),
            materials.solid_cells(),
            materials.point_cells(),
            materials.picked(),
        )

    def depth(self, generation: Socket) -> Socket:
        return shell_radius(generation, self.present, self.steepness)

    def oldest_visible(self) -> Socket:
        smallest = (self.present + 1) * self.inputs["view.smallest_shell"] ** (1 / self.steepness) - 2
        return minimum(smallest, self.present - 2)

    def place(self) -> Socket:
        return normalize(position()) * attribute("depth")

    def cell_axes(self) -> tuple[Socket, Socket, Socket]:
        axes = sphere_cell_axes(self.inputs[SIZE])
        return axes["Across"], axes["Up"], axes["Out"]

    def link_radius(self) -> Socket:
        # Links follow the cells' width only loosely, or fine grids would draw them thinner than a pixel.
        return attribute("depth") ** 0.7 * (0.034 * math.pi / 36 * (18 / self.inputs[SIZE]) ** 0.75)

    def tile(self) -> Socket:
        shape = tile(self.cell_width * 0.1)
        back = paint(move(shape, position() - (0, 0, 0.02)), materials.tile_backs())
        return join(paint(shape, materials.tiles()), switch(in_viewport(), None, back))

    def scenery(self, oldest: Socket) -> list[Socket]:
        inputs = self.inputs
        globe = shade_smooth(node("GeometryNodeMeshUVSphere", 96, 48, 1.0))
        step = switch(
            inputs["look.shell_step"] > 0, maximum(floor(self.horizon / 9 + 0.5), 1), inputs["look.shell_step"]
        )
        glow = store(
            move(globe, position() * 0.999),
            shells=vector(self.present, self.steepness, step),
            rims=vector(inputs["look.shells"], oldest, 0),
            **self.colors,
        )
        skin = store(switch(length(self.cut) > 0, globe, far_half(globe, self.cut)), cells_along=inputs[SIZE] * 1)
        return [
            paint(move(skin, position() * SKIN_RADIUS), materials.skin()),
            paint(glow, materials.glow()),
            paint(node("GeometryNodeMeshUVSphere", 32, 16, materials.HALO_RADIUS), materials.halo()),
        ]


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
    return node("GeometryNodeTransform", bowl, Rotation=node("FunctionNodeAlignRotationToVector", Vector=cut))
