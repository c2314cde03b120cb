"""The flat game: a board with the present on it, and its history hanging below in a box."""

from ....recipe.worlds.plane import HORIZON_PER_BOARD_CELL, MAX_BOARD_HORIZON, MIN_BOARD_HORIZON, PlaneType
from ...figure.inputs import SIDES
from ...nodes.builder.geometry import (
    attribute,
    delete,
    join,
    position,
    sample_index,
    set_position,
    store_attributes,
    switch,
    transform,
)
from ...nodes.builder.groups import Bool, Float, Geometry, Vector, group
from ...nodes.builder.maths import clamp, floor, fraction, maximum, mix, vector
from ...nodes.builder.sockets import Socket, node
from ...nodes.groups.inputs import TreeInputs
from ...nodes.groups.lattice import aura, frame, middle
from ...nodes.groups.records import first_record
from ...nodes.materials.parts import AURA
from ..stacked_tree import StackedTree
from .materials import BOARD, PLANE_DIMMED, PLANE_LINKS, POSTS, WALLS


class PlaneTree(StackedTree):
    world_type = PlaneType
    link_parts = PLANE_LINKS, PLANE_DIMMED

    def __init__(self, inputs: TreeInputs) -> None:
        super().__init__(inputs)
        self.board = board(
            self.history, self.present, vector(inputs[SIDES[0]], inputs[SIDES[1]], 1), inputs["view.follow"]
        )
        self.cell_width = 2 / self.board["Side"]
        self.cell_count = inputs[SIDES[0]] * inputs[SIDES[1]]
        self.height, self.flat = inputs["view.height"], inputs["view.flat"]
        self.present_depth = 1 + 0.12 * self.cell_width / self.height
        suited = clamp(
            HORIZON_PER_BOARD_CELL * maximum(inputs[SIDES[0]], inputs[SIDES[1]]), MIN_BOARD_HORIZON, MAX_BOARD_HORIZON
        )
        self.horizon = switch(inputs["view.horizon"] > 0, suited, inputs["view.horizon"])
        # A young history grows down from the board, then packs tighter, and at last sinks out of the box.
        self.span = clamp(self.present, self.horizon / 8, self.horizon)

    def depth(self, generation: Socket) -> Socket:
        return clamp(1 - (self.present - generation) / self.span)

    def oldest_visible(self) -> Socket:
        return switch(self.flat, self.present - self.horizon - 1, self.present - 0.001)

    def place(self) -> Socket:
        across = (position() - self.board["Middle"]) * vector(self.cell_width, self.cell_width, 0)
        return across + vector(0, 0, (attribute("depth") - 0.5) * self.height)

    def link_radius(self) -> Socket:
        return mix(0.45, 1, attribute("depth")) * 0.0021 * (50 / self.board["Side"]) ** 0.6

    def depth_light(self) -> Socket:
        # The past does not narrow to a core here, so the spectrum's white heat would fill the whole floor.
        return self.style.light_at(mix(0.07 * self.style.glowing, 1, attribute("depth") ** 1.1))

    def deepest(self) -> Socket:
        return maximum(self.present - self.span, 0)

    def scenery(self) -> list[Socket]:
        style, half = self.style, self.board["Half"]
        grid = set_position(node("GeometryNodeMeshGrid", 2, 2, 2, 2), position() * half + vector(0, 0, self.height / 2))
        x, y, _ = self.board["Middle"].xyz()
        skin = store_attributes(grid, board=vector(x, y, self.cell_width), whole=self.flat * 1)
        size = half + vector(0, 0, self.height / 2)
        walls = delete(node("GeometryNodeMeshCube", size * 2), node("GeometryNodeInputNormal").xyz()[2] > 0.5, "FACE")
        walls = store_attributes(
            walls,
            half=size,
            shells=vector(self.present, self.span, self.rim_step(8)),
            rims=vector(self.inputs["look.shells"], self.oldest, 0),
            **style.colors,
        )
        return [
            style.painted(skin, BOARD),
            style.painted(aura(0), AURA),
            *self.solid_scenery(),
            switch(self.inputs["view.frame"] > self.flat, None, style.painted(walls, WALLS)),
        ]

    def solid_scenery(self) -> list[Socket]:
        half, top = self.board["Half"], vector(0, 0, self.height / 2)
        posts = self.rods(frame(half + top, 0.004), POSTS)
        rods = join(self.rods(transform(frame(half, 0.0025), Translation=top)), switch(self.flat, posts, None))
        return [switch(self.inputs["view.frame"], None, rods)]


@group
def board(history: Geometry, present: Float, sides: Vector, follow: Bool) -> dict[str, Socket]:
    """The part of the plane on show: its middle and its longer side in cells, and its half size in the figure."""
    width, depth, _ = sides.xyz()
    stored = [
        sample_index(history, attribute("board", "FLOAT_VECTOR"), first_record(history, floor(present) + on))
        for on in (0, 1)
    ]
    x, y, side = mix(stored[0], stored[1], fraction(present)).xyz()
    following = follow * (side > 0)
    longer = maximum(width, depth)
    return {
        "Middle": switch(following, middle(sides) * (1, -1, 0), vector(x, y, 0)),
        "Side": switch(following, longer, side),
        "Half": switch(following, vector(width, depth, 0) / longer, (1, 1, 0)),
    }
