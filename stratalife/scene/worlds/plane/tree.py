"""The flat game: a board with the present on it, and its history hanging below in a box."""

from ....recipe.worlds.plane import FLAT_HEIGHT, HORIZON_PER_BOARD_CELL, MAX_BOARD_HORIZON, MIN_BOARD_HORIZON, PlaneType
from ...nodes.builder.geometry import (
    attribute,
    count_elements,
    delete,
    join,
    position,
    sample_index,
    set_position,
    store_attributes,
    switch,
    transform,
)
from ...nodes.builder.groups import Bool, Float, Geometry, Vector, group, in_own_group
from ...nodes.builder.maths import (
    and_not,
    ceil,
    clamp,
    dot,
    floor,
    fraction,
    length,
    maximum,
    minimum,
    mix,
    normalize,
    vector,
)
from ...nodes.builder.sockets import Socket, Value, node
from ...nodes.groups.empty_tiles import EmptyTiles
from ...nodes.groups.halo import aura
from ...nodes.groups.inputs import TreeInputs
from ...nodes.groups.lattice import frame, middle
from ...nodes.groups.records import first_record
from ...storage.inputs import ARTWORK_OBJECT, FIRST_GENERATION, KEEP, RESOLVED, SIDES
from ..stacked_tree import StackedTree
from .artwork import resolved_share
from .materials import BOARD, PLANE_DIMMED, PLANE_LINKS, POSTS, WALLS
from .shader_groups import board_cover

_MAX_TILES_ACROSS = 300
"""A wider board's tiles are too small for their thickness to show."""


class PlaneTree(StackedTree):
    world_type = PlaneType
    link_materials = PLANE_LINKS, PLANE_DIMMED

    def __init__(self, inputs: TreeInputs) -> None:
        super().__init__(inputs)
        size_x = inputs[SIDES[0]]
        size_y = inputs[SIDES[1]]
        self.board = board(self.history, self.present, vector(size_x, size_y, 1), inputs["view.follow"])
        self.cell_width = 2 / self.board["Side"]
        self.cell_count = size_x * size_y
        self.has_thick_tiles *= self.board["Side"] < _MAX_TILES_ACROSS
        self.is_flat = inputs["view.flat"]
        self.height = switch(self.is_flat * inputs["view.at_origin"], inputs["view.height"], FLAT_HEIGHT)
        self.height *= self.board["Height"]
        self._artwork = node("GeometryNodeObjectInfo", inputs[ARTWORK_OBJECT])["Geometry"]
        self._resolved = inputs[RESOLVED] * (count_elements(self._artwork) > 0) * (1 - self.is_real)
        self.is_bare = and_not(self.is_flat, inputs["view.skin"])
        """Whether the living cells are all that is drawn."""
        self.present_depth = 1 + 0.12 * self.cell_width / self.height
        default_horizon = clamp(HORIZON_PER_BOARD_CELL * maximum(size_x, size_y), MIN_BOARD_HORIZON, MAX_BOARD_HORIZON)
        default_horizon = switch(inputs[KEEP] > 0, default_horizon, minimum(default_horizon, inputs[KEEP]))
        self.horizon = switch(inputs["view.horizon"] > 0, default_horizon, inputs["view.horizon"])
        # A young history grows down from the board, then packs tighter, and at last sinks out of the box.
        self.span = clamp(self.present, self.horizon / 8, self.horizon)
        """The number of generations from the box's floor to the board."""

    def compute_depth(self, generation: Socket) -> Socket:
        return clamp(1 - (self.present - generation) / self.span)

    def compute_oldest_visible(self) -> Socket:
        return switch(self.is_flat, self.present - self.horizon - 1, self.present - 0.001)

    def to_unit_space(self, place: Socket) -> Socket:
        return (place - self.board["Middle"]) * vector(self.cell_width, self.cell_width, 0)

    def compute_position(self) -> Socket:
        return self.to_unit_space(position()) + vector(0, 0, (attribute("depth") - 0.5) * self.height)

    def compute_captioned_generation(self) -> Socket:
        """In a dive, it is the generation just below the camera, so that the dive ends on the floor's."""
        depth = clamp((self.locate_camera().xyz()[2] - 2 * self.inputs["view.clearance"]) / self.height + 0.5)
        passed = maximum(self.present - (1 - depth) * self.span, self.inputs[FIRST_GENERATION])
        return switch(and_not(self.inputs["view.clearance"] > 0, self.is_flat), self.present, passed)

    def compute_link_radius(self) -> Socket:
        return mix(0.45, 1, attribute("depth")) * 0.0021 * (50 / self.board["Side"]) ** 0.6

    def compute_depth_color(self) -> Socket:
        # The past does not narrow to a core here, so the spectrum's white heat would fill the whole floor.
        return self.style.sample_spectrum(mix(0.07 * self.style.glowing, 1, attribute("depth") ** 1.1))

    def compute_deepest_generation(self) -> Socket:
        return maximum(self.present - self.span, 0)

    def get_material_attributes(self) -> dict[str, Value]:
        return {**super().get_material_attributes(), "crowding": self.compute_crowding()}

    def build_scenery(self) -> list[Socket]:
        style = self.style
        half = self.board["Half"]
        grid = set_position(node("GeometryNodeMeshGrid", 2, 2, 2, 2), position() * half + vector(0, 0, self.height / 2))
        x, y, _ = self.board["Middle"].xyz()
        halo = self.inputs["view.halo"]
        has_skin = self.inputs["view.skin"]
        skin = store_attributes(
            style.store_body(grid), "FACE", board=vector(x, y, self.cell_width), whole=self.is_flat * 1, halo=halo
        )

        box_half = half + vector(0, 0, self.height / 2)
        walls = delete(
            node("GeometryNodeMeshCube", box_half * 2), node("GeometryNodeInputNormal").xyz()[2] > 0.5, "FACE"
        )
        walls = store_attributes(
            style.store_body(self.choose_walls(walls)),
            "FACE",
            halo=halo,
            half=box_half,
            shells=vector(self.present, self.span, self.compute_rim_step(8)),
            rims=vector(self.inputs["look.shells"], self.oldest, 0),
            **style.compute_scenery_colors(0.3, 0.88),
        )
        return [
            switch(self.has_thick_tiles, switch(has_skin, None, style.apply_material(skin, BOARD)), self.thick_tiles),
            switch(self._resolved > 0, None, self._draw_artwork()),
            switch(self.is_bare, self.draw_halo(aura(style.skin_color, self.turn, length(box_half))), None),
            *self.build_solid_scenery(),
            switch(and_not(self.inputs["view.frame"], self.is_flat), None, style.apply_material(walls, WALLS)),
        ]

    def lay_out_empty_tiles(self) -> EmptyTiles:
        """Tiles lie on their cells, so under a board that follows the cells they come and go at its edges."""
        half, middle = self.board["Half"], self.board["Middle"]
        low = ceil(middle - half / self.cell_width - 0.01)
        counts = floor(middle + half / self.cell_width + 0.01) - low + 1
        x, y, _ = counts.xyz()
        grid = node("GeometryNodeMeshGrid", x, y, x + 1, y + 1)
        place = self.to_unit_space(position() + low + (counts - 1) / 2) + vector(0, 0, self.height / 2)
        nearness = dot(position() * (1, 1, 0), normalize(self.locate_camera()))
        cover = maximum(board_cover(nearness), self.is_flat)
        return EmptyTiles(set_position(grid, place), cover, (0, 0, 1), 1.0, self.is_flat * 1)

    def compute_grain(self) -> Socket:
        return 0.26 / maximum(self.inputs[SIDES[0]], self.inputs[SIDES[1]])

    def draw_cells(self, cells: Socket) -> Socket:
        """Cells are as evenly lit as the artwork, and each gives way as its own piece of that appears."""
        cells = switch(count_elements(self._artwork) > 0, cells, store_attributes(cells, tint=1))
        left = 1 - resolved_share(self.cell_place, self._resolved) ** 3
        thinned = store_attributes(cells, weight=attribute("weight") * left)
        return super().draw_cells(switch(self._resolved > 0, cells, thinned))

    @in_own_group("Artwork")
    def _draw_artwork(self) -> Socket:
        look = vector(self._resolved, self.inputs.is_set_to("look.finish", "lit"), 0)
        mesh = store_attributes(self._artwork, cells=position(), look=look, light=self.style.cell_color)
        return set_position(
            mesh, self.to_unit_space(position()) + vector(0, 0, self.height / 2 + self.cell_width * 0.06)
        )

    def choose_walls(self, walls: Socket) -> Socket:
        return walls

    def build_solid_scenery(self) -> list[Socket]:
        half = self.board["Half"]
        top = vector(0, 0, self.height / 2)
        posts = self.color_rods(frame(half + top, 0.004), POSTS)
        outline = self.color_rods(transform(frame(half, 0.0025), Translation=top))
        rods = join(outline, switch(self.is_flat, posts, None))
        return [switch(and_not(self.inputs["view.frame"], self.is_bare), None, rods)]


@group
def board(history: Geometry, present: Float, sides: Vector, follow: Bool) -> dict[str, Socket]:
    """The part of the plane on show: its middle and its longer side in cells, and its half size in the figure.

    Height scales the box, so that under a narrow board it does not become a wall.
    """
    width, depth, _ = sides.xyz()
    records = [first_record(history, floor(present) + step) for step in (0, 1)]

    def read(name: str) -> Socket:
        before, after = (sample_index(history, attribute(name, "FLOAT_VECTOR"), record) for record in records)
        return mix(before, after, fraction(present))

    x, y, side = read("board").xyz()
    size = read("board_size")
    followed_half = switch(length(size) > 0, vector(1, 1, 0), size / side)
    following = follow * (side > 0)
    longer = maximum(width, depth)
    return {
        "Middle": switch(following, middle(sides) * (1, -1, 0), vector(x, y, 0)),
        "Side": switch(following, longer, side),
        "Half": switch(following, vector(width, depth, 0) / longer, followed_half),
        "Height": switch(following, 1.0, minimum(*followed_half.xyz()[:2])),
    }
