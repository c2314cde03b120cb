"""Life in 3D: the present as a cloud of cells, whose colour and size show their depth."""

from ....recipe.worlds.volume import ANCESTRY_GENERATIONS, VolumeType
from ...figure.inputs import FIRST_PICKED, LAST_PICKED, LONGEST_DECAY, SIDES
from ...figure.storage import Highlight
from ...nodes.builder.geometry import (
    attribute,
    delete,
    index_switch,
    join,
    position,
    set_position,
    store_attributes,
    sum_field,
    switch,
    transform,
)
from ...nodes.builder.groups import Float, Geometry, Int, Vector, group, in_own_group
from ...nodes.builder.maths import (
    absolute,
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
from ...nodes.groups.captions import word
from ...nodes.groups.inputs import TreeInputs
from ...nodes.groups.lattice import aura, frame, middle
from ...nodes.groups.links import curved_links, lit_lines
from ...nodes.groups.records import first_link, living_records
from ...nodes.groups.strands import parent_generation, prune
from ...nodes.materials.parts import AURA, LIT_LINKS
from ..tree import FigureTree
from .materials import CAGE, LAYER_GRID

SLICED_SIDES = [(1.0, 0.0, 0.0), (0.0, -1.0, 0.0), (0.0, 0.0, 1.0)]
"""For each axis, the side that a slice removes: the one toward the staged camera."""
SPREAD = 1.45
"""How many times the cells' mean distance from the centre the outermost of them lie."""
DIMMED_SIZE = 0.45


class VolumeTree(FigureTree):
    world_type = VolumeType

    def __init__(self, inputs: TreeInputs) -> None:
        super().__init__(inputs)
        width, depth, height = (inputs[side] for side in SIDES)
        self.sides = vector(width, depth, height)
        self.cell_width = 2 / maximum(maximum(width, depth), height)
        self.half = self.sides * (self.cell_width / 2)
        self.middle = middle(self.sides)
        self.place = (position() - self.middle) * self.cell_width
        self.living = living_records(self.history, self.present, inputs[LONGEST_DECAY], inputs["view.trail"])
        self.core = inputs.chose("look.depth", "centre") * smoothstep(
            100, 1500, sum_field(self.living, attribute("weight") ** 2)
        )
        self.outward = index_switch(inputs["view.slice_axis"], [vector(*side) for side in SLICED_SIDES])
        self.layer = absolute(self.outward) * inputs["view.layer"]
        self.slicing = inputs["view.slice"], dot(position() - self.layer, self.outward) - 0.25

    def body(self) -> list[Socket]:
        picked, frontier = (
            set_position(prune(each, *self.slicing, True), self.place)
            for each in (self.picked(-1.0, False), self.frontier(False))
        )
        fading = clamp(1.3 - (self.inputs[LAST_PICKED] - self.style.front) ** 2 / 64, 0, 1.3)
        ancestry = switch(self.style.highlighted, None, self._ancestry())
        return [
            self._cells(),
            ancestry,
            self.marks(picked),
            self.beads(store_attributes(frontier, weight=attribute("weight") * fading)),
        ]

    def scenery(self) -> list[Socket]:
        return [
            *self.solid_scenery(),
            self.style.painted(aura(self.style.colors["color_3"] * self.core), AURA),
            switch(self.inputs["view.slice"], None, self._layer()),
        ]

    def solid_scenery(self) -> list[Socket]:
        cage = self.rods(frame(self.half, mix(0.003, 0.002, self.style.glowing)), CAGE)
        return [switch(self.inputs["view.frame"], None, cage)]

    def depth_light(self) -> Socket:
        return self.style.light_at(attribute("depth") ** 1.25)

    def depth_words(self) -> tuple[Socket, Socket]:
        ends = [("centre", "left", "back", "bottom"), ("outside", "right", "front", "top")]
        deep, near = (index_switch(self.inputs["look.depth"], list(map(word, options))) for options in ends)
        return deep, near

    @in_own_group
    def _cells(self) -> Socket:
        inputs, style, faded = self.inputs, self.style, attribute("faded")
        offset = position() - self.middle
        depth = cell_depth(self.living, offset, inputs["look.depth"])
        # All living cells are of one generation, so it is that of their birth that counts.
        shade = style.shade(self.depth_light(), self.present, attribute("generation") - attribute("age"))
        cells = self.colored_living(
            store_attributes(style.with_traits(prune(self.living, *self.slicing, True)), depth=depth),
            style.faded(shade, mix(1, 0.12, sqrt(faded))),
            maximum(maximum(inputs["look.color_by_depth"], 1 - style.by_radius), sqrt(faded)),
        )
        size = size_at_depth(attribute("depth"), inputs["look.size_by_depth"])
        size *= mix(1, DIMMED_SIZE, style.highlighted - attribute("lit"))
        size *= unpeeled(dot(offset, self.outward), depth["Spread"], inputs["view.peel"])
        opened = maximum(maximum(inputs["view.slice"], inputs["view.peel"]), style.highlighted)
        veil = self.core * inputs["look.see_core"] * smoothstep(0.3, 0.5, attribute("depth")) * (1 - opened)
        return self.drawn_cells(
            set_position(store_attributes(cells, weight=attribute("weight") * size, veil=veil), self.place)
        )

    @in_own_group
    def _ancestry(self) -> Socket:
        """In a few generations an ancestry fills its whole neighbourhood, so only its newest links can be read."""
        inputs, horizon = self.inputs, self.inputs["view.horizon"]
        first_picked, newest = (
            switch(self.style.forward, minimum(inputs[fact], self.present), self.present)
            for fact in (FIRST_PICKED, LAST_PICKED)
        )
        oldest = first_picked - switch(horizon > 0, ANCESTRY_GENERATIONS, horizon)
        first, end = (first_link(self.history, at) for at in (floor(oldest) + 1, ceil(newest) + 1))
        curves = curved_links(self.history, lit_lines(self.history, first, end), self.present, False)
        age = clamp((attribute("generation") - oldest) / (newest - oldest))
        curves = store_attributes(prune(curves, *self.slicing, True), depth=age, highlight=float(Highlight.LIT))
        depth, style = attribute("depth"), self.style
        radius = self.cell_width * inputs["look.link_width"] * 0.075 * depth**1.5 * style.lit(parent_generation())
        curves = store_attributes(
            curves, radius=radius, light=style.faded(style.lit_light(depth**2), mix(0.35, 1, depth))
        )
        return self.drawn_links(set_position(curves, self.place), 5, LIT_LINKS)

    @in_own_group
    def _layer(self) -> Socket:
        """A grid on the back of the sliced layer, to draw on."""
        flat = self.half * (1 - absolute(self.outward))
        offset = (self.layer - self.middle * absolute(self.outward) - self.outward * 0.5) * self.cell_width
        sheet = delete(
            node("GeometryNodeMeshCube", 2), dot(node("GeometryNodeInputNormal"), self.outward) < 0.5, "FACE"
        )
        sheet = store_attributes(
            sheet, cells=position() * self.sides * 0.5 + self.sides * 0.5, along=1 - absolute(self.outward)
        )
        sheet = join(
            self.style.painted(set_position(sheet, position() * flat), LAYER_GRID), self.rods(frame(flat, 0.003))
        )
        return transform(sheet, Translation=offset)


@group
def cell_depth(living: Geometry, offset: Vector, source: Int) -> dict[str, Socket]:
    """From 0 for the deepest cells to 1 for the nearest, stretched to fit however far the cells have spread."""
    x, y, z = offset.xyz()
    area = attribute("weight") ** 2
    spread = SPREAD * maximum(sqrt(sum_field(living, area * length(offset) ** 2) / sum_field(living, area)), 2)
    depths = [length(offset) / spread, *(0.6 + part / (1.7 * spread) for part in (x, -y, z))]
    return {"Depth": clamp(index_switch(source, depths)), "Spread": spread}


def peel_edge(spread: FloatOrSocket, peel: FloatOrSocket) -> FloatOrSocket:
    return (1 - peel) * 1.3 * spread + 1.25


@group
def unpeeled(ahead: Float, spread: Float, peel: Float) -> Socket:
    """How much is left of a cell that lies so many cells in front of the middle."""
    return mix(1, smoothstep(-0.7, 0.7, ahead - peel_edge(spread, peel), 1, 0), peel * 10)


@group
def size_at_depth(depth: Float, amount: Float) -> Socket:
    """The largest cells fill their place, whichever end of the range they are at."""
    return 1 - absolute(amount) * switch(amount > 0, 1 - depth, depth)
