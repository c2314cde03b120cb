"""Life in 3D: the present as a cloud of cells, whose colour and size show their depth."""

from ..inputs import FIRST_PICKED, LAST_PICKED, LONGEST_DECAY, SIDES, TreeInputs
from ..materials import cells as common
from ..materials import volume as materials
from ..nodes.geometry import attribute, choose, delete, join, move, paint, position, store, switch, total
from ..nodes.groups import Float, Geometry, Int, Vector, group
from ..nodes.maths import absolute, ceil, clamp, dot, floor, length, maximum, minimum, mix, smoothstep, sqrt, vector
from ..nodes.sockets import Socket, node
from ..spectrum import ancestry_spectrum
from .figure import FigureTree
from .lattice import aura, frame, middle
from .links import curved_links, lit_lines, tubes
from .records import first_link, living_records
from .strands import dress, is_lit, prune, tidy

SLICED_SIDES = [(1.0, 0.0, 0.0), (0.0, -1.0, 0.0), (0.0, 0.0, 1.0)]
"""For each axis, the side that a slice removes: the one toward the staged camera."""
SPREAD = 1.45
"""How many times the cells' mean distance from the centre the outermost of them lie."""
DIMMED_SIZE = 0.45
_ANCESTRY_GENERATIONS = 11.0


class VolumeTree(FigureTree):
    kind = "volume"
    name = "Life 3D"

    def __init__(self, inputs: TreeInputs) -> None:
        super().__init__(inputs)
        width, depth, height = (inputs[side] for side in SIDES)
        self.sides = vector(width, depth, height)
        self.cell_width = 2 / maximum(maximum(width, depth), height)
        self.middle = middle(self.sides)
        self.place = (position() - self.middle) * self.cell_width
        self.living = living_records(self.history, self.present, inputs[LONGEST_DECAY], inputs["view.trail"])
        self.core = inputs.chose("look.depth", "centre") * smoothstep(
            100, 1500, total(self.living, attribute("weight") ** 2)
        )
        self.outward = choose(inputs["view.slice_axis"], [vector(*side) for side in SLICED_SIDES])
        self.layer = absolute(self.outward) * inputs["view.layer"]
        self.slicing = inputs["view.slice"], dot(position() - self.layer, self.outward) - 0.25

    def parts(self) -> list[Socket]:
        picked = move(prune(self.picked(-1.0, False), *self.slicing, True), self.place)
        half = self.sides * (self.cell_width / 2)
        return [
            self._cells(),
            switch(self.highlighted, None, self._ancestry()),
            self.marks(picked),
            paint(frame(half, 0.002), materials.cage()),
            aura(self.core),
            switch(self.inputs["view.slice"], None, self._layer(half)),
        ]

    def _cells(self) -> Socket:
        inputs, faded = self.inputs, attribute("faded")
        depth = cell_depth(self.living, position() - self.middle, inputs["look.depth"])
        cells = store(prune(self.living, *self.slicing, True), depth=depth)
        dimmed = self.highlighted * (1 - is_lit())
        size = size_at_depth(attribute("depth"), inputs["look.size_by_depth"]) * mix(1, DIMMED_SIZE, dimmed)
        light = self.light_at(attribute("depth") ** 1.25) * mix(1, 0.12, sqrt(faded))
        veil = (
            self.core
            * inputs["look.see_core"]
            * smoothstep(0.3, 0.5, attribute("depth"))
            * (1 - inputs["view.slice"])
            * (1 - self.highlighted)
        )
        tint = maximum(inputs["look.color_by_depth"], sqrt(faded)) * (1 - self.highlighted)
        return self.drawn_cells(
            move(store(cells, weight=attribute("weight") * size, light=light, tint=tint, veil=veil), self.place)
        )

    def _ancestry(self) -> Socket:
        """In a few generations an ancestry fills its whole neighbourhood, so only its newest links can be read."""
        inputs, horizon = self.inputs, self.inputs["view.horizon"]
        newest = minimum(inputs[LAST_PICKED], self.present)
        oldest = minimum(inputs[FIRST_PICKED], self.present) - switch(horizon > 0, _ANCESTRY_GENERATIONS, horizon)
        first, end = (first_link(self.history, at) for at in (floor(oldest) + 1, ceil(newest) + 1))
        curves = curved_links(self.history, lit_lines(self.history, first, end), self.present, False)
        depth = attribute("depth")
        radius = self.cell_width * inputs["look.link_width"] * 0.075 * depth**1.5
        age = clamp((attribute("generation") - oldest) / (newest - oldest))
        light = ancestry_spectrum(depth**2) * mix(0.35, 1, depth)
        return paint(
            tubes(tidy(dress(prune(curves, *self.slicing, True), age, self.place, radius, light)), 5),
            common.lit_links(),
        )

    def _layer(self, half: Socket) -> Socket:
        """A grid on the back of the sliced layer, to draw on."""
        flat = half * (1 - absolute(self.outward))
        offset = (self.layer - self.middle * absolute(self.outward) - self.outward * 0.5) * self.cell_width
        sheet = delete(
            node("GeometryNodeMeshCube", 2), dot(node("GeometryNodeInputNormal"), self.outward) < 0.5, "FACE"
        )
        sheet = store(sheet, cells=position() * self.sides * 0.5 + self.sides * 0.5, along=1 - absolute(self.outward))
        sheet = join(
            paint(move(sheet, position() * flat), materials.layer_grid()), paint(frame(flat, 0.003), common.frame())
        )
        return node("GeometryNodeTransform", sheet, Translation=offset)


@group
def cell_depth(living: Geometry, offset: Vector, source: Int) -> Socket:
    """From 0 for the deepest cells to 1 for the nearest, stretched to fit however far the cells have spread."""
    x, y, z = offset.xyz()
    area = attribute("weight") ** 2
    spread = SPREAD * maximum(sqrt(total(living, area * length(offset) ** 2) / total(living, area)), 2)
    return clamp(choose(source, [length(offset) / spread, *(0.6 + part / (1.7 * spread) for part in (x, -y, z))]))


@group
def size_at_depth(depth: Float, amount: Float) -> Socket:
    """The largest cells fill their place, whichever end of the range they are at."""
    return 1 - absolute(amount) * switch(amount > 0, 1 - depth, depth)
