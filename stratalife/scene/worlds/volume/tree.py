"""Life in 3D: the present as a cloud of cells, whose colour and size show their depth."""

from ....recipe.worlds.volume import ANCESTRY_GENERATIONS, VolumeType
from ...nodes.builder.geometry import (
    as_instances,
    attribute,
    delete,
    index_switch,
    join,
    position,
    set_position,
    shade_smooth,
    store_attributes,
    sum_field,
    switch,
    transform,
)
from ...nodes.builder.groups import Float, Geometry, Int, Vector, group, in_own_group
from ...nodes.builder.maths import (
    absolute,
    and_not,
    ceil,
    clamp,
    dot,
    floor,
    length,
    maximum,
    minimum,
    mix,
    smoothstep,
    sqrt,
    vector,
)
from ...nodes.builder.sockets import FloatOrSocket, Socket, node
from ...nodes.formulas.spectrum import deepened
from ...nodes.groups.cells import place_variants
from ...nodes.groups.halo import aura
from ...nodes.groups.inputs import TreeInputs
from ...nodes.groups.lattice import frame, middle
from ...nodes.groups.links import curved_links, lit_lines
from ...nodes.groups.records import first_link
from ...nodes.groups.strands import parent_generation, prune
from ...nodes.groups.text import input_string
from ...nodes.materials.parts import LIT_LINKS, PartMaterials
from ...storage.history_mesh import Highlight
from ...storage.inputs import FIRST_PICKED, LAST_PICKED, SIDES
from ..tree import FigureTree
from .exposure import exposed_cells
from .materials import BANDS, CAGE, CLOUD_BODY, LAYER_GRID

SLICED_SIDES = [(1.0, 0.0, 0.0), (0.0, -1.0, 0.0), (0.0, 0.0, 1.0)]
"""For each axis, the side that a slice removes: the one toward the staged camera."""
SPREAD = 1.45
"""The outermost cells' distance from the centre, as a multiple of the cells' mean distance."""
MASS_RANGE = 100, 1500
VEIL_DEPTHS = 0.3, 0.5
DIMMED_SIZE = 0.45
"""The scale of the cells that a highlight leaves out."""


class VolumeTree(FigureTree):
    world_type = VolumeType
    free_axes = (1, 1, 1), (1, 1, 1)

    def __init__(self, inputs: TreeInputs) -> None:
        super().__init__(inputs)
        width, depth, height = (inputs[side] for side in SIDES)
        self.sides = vector(width, depth, height)
        self.cell_width = 2 / maximum(maximum(width, depth), height)
        self.half = self.sides * (self.cell_width / 2)
        self.middle = middle(self.sides)
        self.position = self.to_unit_space(position())
        population = sum_field(self.displayed, attribute("weight") ** 2)
        self.mass = smoothstep(*MASS_RANGE, population)
        """From 0 to 1. It takes many cells to make a body and a core."""
        self.core = inputs.is_set_to("look.depth", "centre") * self.mass
        self.depth = cell_depth(self.displayed, position() - self.middle, inputs["look.depth"])
        self.slice_normal = index_switch(inputs["view.slice_axis"], [vector(*side) for side in SLICED_SIDES])
        self.layer = absolute(self.slice_normal) * inputs["view.layer"]
        self.sliced_away = dot(position() - self.layer, self.slice_normal) - 0.25
        """A field of the unplaced position that is above 0 in front of the sliced layer."""

    def to_unit_space(self, place: Socket) -> Socket:
        return (place - self.middle) * self.cell_width

    def compute_grain(self) -> Socket:
        return self.cell_width * 0.2

    def place_living(self) -> Socket:
        return set_position(self.living, self.position)

    def build_body(self) -> list[Socket]:
        picked = set_position(self._apply_slice(self.gather_picked(-1.0, False)), self.position)
        frontier = set_position(self._apply_slice(self.gather_frontier(False)), self.position)
        # The beads shrink as the highlight spreads away from the picked cells.
        bead_scale = clamp(1.3 - (self.inputs[LAST_PICKED] - self.style.highlight_front) ** 2 / 64, 0, 1.3)
        ancestry = switch(self.style.highlighted, None, self._draw_ancestry())
        return [
            self._draw_living_cells(),
            ancestry,
            self.draw_rings(picked),
            self.draw_beads(store_attributes(frontier, weight=attribute("weight") * bead_scale)),
        ]

    def build_scenery(self) -> list[Socket]:
        return [
            *self.build_solid_scenery(),
            self._draw_body(),
            self.draw_halo(aura(self.style.skin_color, self.turn, length(self.half))),
            switch(self.inputs["view.slice"] * self.inputs["view.skin"], None, self._draw_layer_grid()),
        ]

    def build_solid_scenery(self) -> list[Socket]:
        cage = self.color_rods(frame(self.half, mix(0.003, 0.002, self.style.glowing)), CAGE)
        return [switch(self.inputs["view.frame"], None, cage)]

    def compute_depth_color(self) -> Socket:
        return self.style.sample_spectrum(attribute("depth") ** 1.25)

    def build_legend_labels(self) -> tuple[Socket, Socket]:
        source = self.inputs["look.depth"]
        deep = index_switch(source, [input_string(label) for label in ("centre", "left", "back", "bottom")])
        near = index_switch(source, [input_string(label) for label in ("outside", "right", "front", "top")])
        return deep, near

    def instance_cell_shape(self, cells: Socket, shape: Socket) -> Socket:
        """In the viewport, wrap each cell in a material that tells its depth in Solid shading."""
        inputs = self.inputs
        inner = transform(shape, Scale=0.98)
        bands = [self.style.apply_material(shape, PartMaterials(band, band, band)) for band in BANDS]
        shapes = as_instances(*(join(inner, band) for band in bands))
        exposure = mix(attribute("depth"), attribute("exposure") * 1.8, inputs["look.occlusion"] * 0.5)
        axes = (axis * attribute("weight") for axis in self.compute_cell_axes())
        banded = place_variants(cells, shapes, clamp(exposure, 0, 0.999) * len(BANDS), *axes)
        is_solid = inputs.is_set_to("look.cells", "cubes") + inputs.is_set_to("look.cells", "spheres")
        is_banded = and_not(self.is_draft * is_solid, self.style.has_user_material("look.cell_material"))
        return switch(is_banded, super().instance_cell_shape(cells, shape), banded)

    def _apply_slice(self, geometry: Socket) -> Socket:
        return prune(geometry, self.inputs["view.slice"], self.sliced_away, True)

    @in_own_group("Living Cells")
    def _draw_living_cells(self) -> Socket:
        inputs = self.inputs
        style = self.style
        faded = attribute("faded")
        offset = position() - self.middle
        ahead = switch(inputs["view.peel_corner"], dot(offset, self.slice_normal), _find_least_ahead(offset))
        left = unpeeled(ahead, self.depth["Spread"], inputs["view.peel"])
        cells = store_attributes(
            style.store_traits(self._apply_slice(self.displayed)), weight=attribute("weight") * left
        )
        cells = switch(
            inputs["look.occlusion"] + inputs["look.depth_by_cover"], cells, exposed_cells(cells, self.is_draft)
        )
        exposure = attribute("exposure")
        cells = store_attributes(
            cells,
            depth=self.depth * mix(1, smoothstep(0.02, 0.42, exposure, 0.12, 1), inputs["look.depth_by_cover"]),
            open_side=attribute("open_side", "FLOAT_VECTOR") * (inputs["look.occlusion"] * 4),
        )

        # All living cells are of one generation, so colouring by generation uses that of their birth.
        color = style.choose_color(self.compute_depth_color(), self.present, attribute("generation") - attribute("age"))
        color = style.fade_color(color, mix(1, 0.12, sqrt(faded)))
        tint = maximum(maximum(inputs["look.color_by_depth"], 1 - style.colors_by_radius), sqrt(faded))
        cells = self.color_living_cells(cells, color, tint)
        cells = store_attributes(cells, light=attribute("light", "FLOAT_VECTOR") * self._compute_shade(exposure))

        size = size_at_depth(self.depth, inputs["look.size_by_depth"])
        size *= mix(1, DIMMED_SIZE, style.highlighted - attribute("lit"))

        # `veil` lets a cube turn hollow to show the core, which is needless once the cloud is opened another way.
        opened = maximum(maximum(inputs["view.slice"], inputs["view.peel"]), style.highlighted)
        veil = self.core * inputs["look.see_core"] * smoothstep(*VEIL_DEPTHS, attribute("depth")) * (1 - opened)
        cells = store_attributes(cells, weight=attribute("weight") * size, veil=veil)
        return self.draw_cells(set_position(cells, self.position))

    def _compute_shade(self, exposure: Socket) -> Socket:
        """Return how much light a cell keeps. A glowing core and a highlight keep all. Real lamps need no help."""
        style = self.style
        is_shining = style.glowing * self.core * smoothstep(0.15, 0.7, attribute("depth"), 1, 0)
        amount = self.inputs["look.occlusion"] * (1 - is_shining) * (1 - style.highlighted)
        amount *= 1 - self.inputs.is_set_to("look.finish", "lit")
        return mix(1, smoothstep(0, 0.45, exposure, 0.12, 1), amount)

    @in_own_group("Body")
    def _draw_body(self) -> Socket:
        """Return a ball inside the cloud, which hides what is behind it, and casts its shadow and its light."""
        x, y, z = self.half.xyz()
        radius = minimum(self.depth["Spread"] * self.cell_width * 0.9, minimum(minimum(x, y), z))
        return switch(self.mass, None, self.draw_ball(radius))

    def draw_ball(self, radius: Socket) -> Socket:
        ball = shade_smooth(node("GeometryNodeMeshUVSphere", 32, 16, radius))
        return self.style.apply_material(self.store_core(ball), CLOUD_BODY)

    def store_core(self, ball: Socket) -> Socket:
        style = self.style
        return store_attributes(
            style.store_body(ball, self.mass),
            "FACE",
            core=deepened(style.spectrum_colors["color_3"], 1.4) * (self.core * mix(0.9, 0.1, style.highlighted)),
            halo=self.inputs["view.halo"],
        )

    @in_own_group("Ancestry")
    def _draw_ancestry(self) -> Socket:
        """Return the highlight's newest links. In a few more generations they would fill the whole neighbourhood."""
        inputs = self.inputs
        style = self.style
        horizon = inputs["view.horizon"]
        first_picked = switch(style.traces_forward, minimum(inputs[FIRST_PICKED], self.present), self.present)
        newest = switch(style.traces_forward, minimum(inputs[LAST_PICKED], self.present), self.present)
        oldest = first_picked - switch(horizon > 0, ANCESTRY_GENERATIONS, horizon)

        first = first_link(self.history, floor(oldest) + 1)
        end = first_link(self.history, ceil(newest) + 1)
        curves = curved_links(self.history, lit_lines(self.history, first, end), self.shown, False)
        recency = clamp((attribute("generation") - oldest) / (newest - oldest))
        curves = store_attributes(self._apply_slice(curves), depth=recency, highlight=float(Highlight.LIT))

        depth = attribute("depth")
        radius = self.cell_width * inputs["look.link_width"] * 0.075 * depth**1.5
        radius *= style.compute_lit_amount(parent_generation())
        color = style.fade_color(style.compute_lit_color(depth**2), mix(0.35, 1, depth))
        curves = store_attributes(curves, radius=radius, light=color)
        return self.draw_links(set_position(curves, self.position), 5, LIT_LINKS)

    @in_own_group("Layer")
    def _draw_layer_grid(self) -> Socket:
        """Return a grid on the back of the sliced layer, for the user to draw cells on."""
        normal = self.slice_normal
        half = self.half * (1 - absolute(normal))
        offset = (self.layer - self.middle * absolute(normal) - normal * 0.5) * self.cell_width
        sheet = delete(node("GeometryNodeMeshCube", 2), dot(node("GeometryNodeInputNormal"), normal) < 0.5, "FACE")
        sheet = store_attributes(
            sheet, cells=position() * self.sides * 0.5 + self.sides * 0.5, along=1 - absolute(normal)
        )
        sheet = self.style.apply_material(set_position(sheet, position() * half), LAYER_GRID)
        return transform(join(sheet, self.color_rods(frame(half, 0.003))), Translation=offset)


@group
def cell_depth(living: Geometry, offset: Vector, source: Int) -> dict[str, Socket]:
    """From 0 for the deepest cells to 1 for the nearest, stretched to fit however far the cells have spread."""
    x, y, z = offset.xyz()
    area = attribute("weight") ** 2
    spread = SPREAD * maximum(sqrt(sum_field(living, area * length(offset) ** 2) / sum_field(living, area)), 2)
    depths = [length(offset) / spread, *(0.6 + distance / (1.7 * spread) for distance in (x, -y, z))]
    return {"Depth": clamp(index_switch(source, depths)), "Spread": spread}


def _find_least_ahead(offset: Socket) -> Socket:
    """Return how far an offset lies within the corner between the sliced sides."""
    x, y, z = (dot(offset, side) for side in SLICED_SIDES)
    return minimum(minimum(x, y), z)


def peel_edge(spread: FloatOrSocket, peel: FloatOrSocket) -> FloatOrSocket:
    """Return how many cells in front of the middle the peel begins to remove cells."""
    return (1 - peel) * 1.3 * spread + 1.25


@group
def unpeeled(ahead: Float, spread: Float, peel: Float) -> Socket:
    """How much is left of a cell that lies so many cells in front of the middle."""
    return mix(1, smoothstep(-0.7, 0.7, ahead - peel_edge(spread, peel), 1, 0), peel * 10)


@group
def size_at_depth(depth: Float, amount: Float) -> Socket:
    """A cell's scale. A positive amount shrinks the near cells, and a negative one the deep cells.

    The largest cells fill their place, whichever end of the range they are at.
    """
    return 1 - absolute(amount) * switch(amount > 0, 1 - depth, depth)
