"""The stratasphere: each generation a shell, with the present outermost."""

import math

from ....recipe.worlds.sphere import HORIZON_PER_CELL, SphereType
from ...nodes.builder.geometry import (
    attribute,
    is_viewport,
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
from ...nodes.builder.groups import Bool, Float, Vector, group
from ...nodes.builder.maths import (
    absolute,
    and_not,
    cross,
    dot,
    length,
    maximum,
    minimum,
    mix,
    normalize,
    smoothstep,
    sqrt,
    vector,
)
from ...nodes.builder.sockets import FloatOrSocket, Socket, Value, node
from ...nodes.formulas.spectrum import deepened
from ...nodes.formulas.window import window_aim, window_cover
from ...nodes.groups.cells import tile
from ...nodes.groups.empty_tiles import EmptyTiles
from ...nodes.groups.halo import HALO_RINGS, camera_axes, facing_camera, rings
from ...nodes.groups.inputs import TreeInputs
from ...nodes.groups.shells import Shells
from ...nodes.materials.viewer import key_light
from ...storage.inputs import FIRST_GENERATION, SIDES
from ..stacked_tree import StackedTree
from .formulas import cube_angles, dominant_axis, inflate
from .glow import SKIN_RADIUS, halo_falloff
from .groups import cell_ball, far_half, without_tiles
from .materials import (
    BUBBLE,
    CLOSE_HALO,
    CLOSE_HALO_HEIGHT,
    CUT_SKIN,
    GLOBE,
    SPHERE_DIMMED,
    SPHERE_LINKS,
    SPHERE_POINTS,
    SPHERE_SOLIDS,
    SPHERE_TILES,
    TILE_BACKS,
)

_SIZE = SIDES[0]
RIMS_IN_HORIZON = 9
BUBBLE_DISTANCES = 1.2, 1.6
"""Between these distances of the camera from the centre, a bubble around it takes over the glow."""


def tile_radius(cell_width: FloatOrSocket) -> FloatOrSocket:
    """Return the radius of living tiles: just outside the skin, and farther out for wide ones, to clear its curve."""
    return 1.004 + 0.04 * cell_width


class SphereTree(StackedTree):
    world_type = SphereType
    cell_materials = SPHERE_TILES, SPHERE_SOLIDS, SPHERE_SOLIDS, SPHERE_POINTS
    link_materials = SPHERE_LINKS, SPHERE_DIMMED

    def __init__(self, inputs: TreeInputs) -> None:
        super().__init__(inputs)
        self.cut = cut_side(inputs["view.cut"], inputs["view.cut_fixed"], inputs["view.cut_direction"], self.turn)
        self.window = window_aim(*(inputs[f"view.{name}"] for name in ("window", "window_right", "window_up", "skin")))
        self.cell_width = math.pi / 2 / inputs[_SIZE]
        self.present_depth = tile_radius(self.cell_width)
        self.cell_count = 6 * inputs[_SIZE] ** 2
        self.horizon = switch(inputs["view.horizon"] > 0, HORIZON_PER_CELL * inputs[_SIZE], inputs["view.horizon"])
        self.rim_step = self.compute_rim_step(RIMS_IN_HORIZON)
        self.shells = Shells(self.present, self.horizon, inputs["view.gradient"], self.rim_step)
        self.glow_colors = self._compute_glow_colors()

    def compute_depth(self, generation: Socket) -> Socket:
        return self.shells.compute_radius(generation)

    def compute_oldest_visible(self) -> Socket:
        return self.shells.find_smallest(self.inputs["view.smallest_shell"])

    def compute_position(self) -> Socket:
        return normalize(position()) * attribute("depth")

    def compute_captioned_generation(self) -> Socket:
        """In a dive, it is the generation whose shell is passing out of sight, at the edge of the clearance."""
        radius = maximum(length(self.locate_camera()) - self.inputs["view.clearance"], 0)
        passed = maximum(self.shells.find_generation(radius), self.inputs[FIRST_GENERATION])
        return switch(self.inputs["view.clearance"] > 0, self.present, minimum(passed, self.present))

    def compute_cell_axes(self) -> tuple[Socket, Socket, Socket]:
        axes = sphere_cell_axes(self.inputs[_SIZE])
        return axes["Across"], axes["Up"], axes["Out"]

    def compute_link_radius(self) -> Socket:
        # Links follow the cells' width only loosely, or fine grids would draw them thinner than a pixel.
        return attribute("depth") ** 0.7 * (0.034 * math.pi / 36 * (18 / self.inputs[_SIZE]) ** 0.75)

    def compute_cut(self) -> tuple[Value, Value]:
        return self.inputs["view.cut"], dot(position(), self.cut)

    def get_material_attributes(self) -> dict[str, Value]:
        # With few cells alive there is little in front to confuse, and all of it may be on the far side.
        sparse = smoothstep(0.03, 0.11, self.compute_crowding(), 0.55, 0)
        return {
            **super().get_material_attributes(),
            "window": self.window,
            "cut": self.cut,
            "shells": vector(self.shells.present + 1, self.shells.steepness, self.rim_step),
            "rims": vector(self.inputs["look.shells"], self.oldest - self.shells.shift, 0),
            "haze": vector(maximum(sparse, 0.7 * self.inputs["view.cut"]), 0.85 - sparse, 0),
        }

    def build_tile(self, dome: Value = 0) -> Socket:
        dome = self.cell_width * 0.1
        back = self.style.apply_material(set_position(tile(dome), position() - (0, 0, 0.02)), TILE_BACKS)
        return join(super().build_tile(dome), switch(self.is_draft, None, back))

    def build_scenery(self) -> list[Socket]:
        inputs = self.inputs
        style = self.style
        is_cut = inputs["view.cut"]
        has_skin = inputs["view.skin"]
        has_tiles = and_not(has_skin, is_cut)
        segments = switch(self.is_draft, 96.0, 64.0)
        ball = shade_smooth(node("GeometryNodeMeshUVSphere", segments, segments / 2, 1.0))
        skin = cell_ball(inputs[_SIZE], self.is_draft)

        # A cut shows the far side's living tiles from within, so the body moves out behind them.
        globe = transform(
            switch(has_tiles, without_tiles(ball), skin),
            Scale=switch(is_cut, SKIN_RADIUS, self.present_depth + 0.004),
        )
        # A camera that enters the globe has no near side before it, so a bubble around it takes over the glow.
        distance = camera_axes(self.turn)["Distance"]
        has_bubble = and_not(distance > 1e-6, is_viewport()) * style.glowing
        handed_over = smoothstep(*BUBBLE_DISTANCES, distance, has_bubble, 0)
        globe = self._store_inner_glow(style.store_body(globe), 1 - handed_over)
        bubble = facing_camera(transform(ball, Translation=vector(0, 0, distance), Scale=distance / 2), self.turn)
        bubble = self._store_inner_glow(bubble, handed_over)
        is_empty = and_not(inputs.is_set_to("look.finish", "lit"), has_tiles)
        globe = switch(is_empty, style.apply_material(globe, GLOBE), None)
        half = transform(far_half(skin, self.cut), Scale=SKIN_RADIUS)

        halo = inputs["view.halo"]
        close_halo = store_attributes(transform(ball, Scale=1 + CLOSE_HALO_HEIGHT), halo=halo)
        return [
            switch(self.has_thick_tiles, self.choose_globe(globe, skin), self.thick_tiles),
            switch(handed_over > 0, None, style.apply_material(bubble, BUBBLE)),
            switch(and_not(is_cut * has_skin, self.has_thick_tiles), None, style.apply_material(half, CUT_SKIN)),
            switch(is_viewport() * halo > 0, None, style.apply_material(close_halo, CLOSE_HALO)),
            self.draw_halo(halo_ring(style.line_color, self.turn, self.is_halo_set_back)),
        ]

    def choose_globe(self, globe: Socket, skin: Socket) -> Socket:
        return globe

    @property
    def is_halo_set_back(self) -> Socket | bool:
        return False

    def _compute_glow_colors(self) -> dict[str, Socket]:
        """Return the attributes with which `inner_glow` colours the shells' rims and the core."""
        style = self.style
        return {
            "core": deepened(style.spectrum_colors["color_3"], 1.4) * mix(0.5, 0.2, style.highlighted),
            "spark": style.spectrum_colors["color_1"]
            * (smoothstep(0, 2, self.present, 0, 1.2) * (1 - style.highlighted)),
            **{name: color * 0.27 for name, color in style.compute_scenery_colors(0.17, 0.88).items()},
        }

    def _store_inner_glow(self, mesh: Socket, amount: Socket) -> Socket:
        return store_attributes(mesh, "FACE", **{name: color * amount for name, color in self.glow_colors.items()})

    def lay_out_empty_tiles(self) -> EmptyTiles:
        vertex_count = self.inputs[_SIZE] + 1
        grid = node("GeometryNodeMeshCube", 2, vertex_count, vertex_count, vertex_count)
        in_camera_space = rotate_vector(rotate_vector(position(), self.turn), scene_camera()["Rotation"], invert=True)
        cover = switch(length(self.cut) > 0, window_cover(in_camera_space, self.window), dot(position(), self.cut) < 0)
        return EmptyTiles(
            set_position(grid, inflate(position())), cover, normalize(position()), in_camera_space.xyz()[2]
        )

    def build_solid_scenery(self) -> list[Socket]:
        return [self.draw_loose_tiles()]


@group
def halo_ring(color: Vector, turn: Vector, is_opaque: Bool) -> Socket:
    """A collar on the outline that the scene camera sees, with its light. It is wider toward the key light.

    An opaque one lies farther back along the lines of sight, so that it hides no cell.
    """
    ring = rings(*HALO_RINGS)
    key = key_light(ring["Outward"])
    height = ring["Across"] ** 2 * mix(0.05, 0.62, key)
    light = color * (key**1.5 * halo_falloff(height) * smoothstep(0.55, 1, ring["Across"], 1, 0))
    distance = camera_axes(turn)["Distance"]
    outline = ring["Outward"] * sqrt(1 - distance**-2) + vector(0, 0, 1 / distance)
    place = outline * (1 + height)
    setback = normalize(place - vector(0, 0, distance)) * is_opaque
    collar = set_position(store_attributes(ring["Mesh"], light=light), place + setback)
    return switch(distance > 1.01, None, collar)


@group
def sphere_cell_axes(size: Float) -> dict[str, Socket]:
    """Half edges of the cell at this position. Cells are skewed and unequal, so no rigid square would fit."""
    angles = cube_angles(position())
    face = dominant_axis(position())
    x, y, z = absolute(face).xyz()
    across = vector(z, x, y) / size
    edges = [(inflate(angles + step) - inflate(angles - step)) * 0.5 for step in (across, cross(face, across))]
    radius = length(position())
    return {"Across": edges[0] * radius, "Up": edges[1] * radius, "Out": position() * (math.pi / 4 / size)}


@group
def cut_side(cut: Bool, fixed: Bool, direction: Vector, turn: Vector) -> Socket:
    """The side that is cut away, in the turning figure's own axes. Zero for no cut."""
    camera = scene_camera()
    side = switch(maximum(fixed, length(camera["Location"]) < 1e-6), camera["Location"], direction)
    return switch(cut, (0, 0, 0), rotate_vector(normalize(side), turn, invert=True))
