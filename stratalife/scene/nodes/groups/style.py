"""A figure's look inside its tree: its colours, its materials, and how far its highlight has spread."""

from ...figure.inputs import FIRST_PICKED, FORWARD, LAST_GENERATION, LAST_PICKED
from ...figure.storage import Highlight
from ..builder.geometry import (
    attribute,
    index,
    index_switch,
    points,
    sample_index,
    set_material,
    store_attributes,
    sum_field,
    switch,
)
from ..builder.groups import Material, group, in_own_group
from ..builder.maths import clamp, exp, mix, vector
from ..builder.sockets import Socket, Value, node
from ..formulas.spectrum import COLORS, ancestry_spectrum, deepened, spectrum, washed
from ..materials.parts import PartMaterials
from .inputs import TreeInputs

TRAITS = {"age": "FLOAT", "reach": "FLOAT", "spontaneous": "FLOAT", "family": "FLOAT_COLOR"}
"""A record's attributes that only some colourings need."""

_SHADES = 256


class Style:
    def __init__(self, inputs: TreeInputs) -> None:
        self._inputs = inputs
        self.colors = {name: inputs[f"look.{name}"] for name in COLORS}
        self.cell, self.skin, self.line, self.trace = (
            inputs[f"look.{name}_color"] * 1 for name in ("cell", "skin", "line", "trace")
        )
        self.paper = inputs["look.background"] * 1
        self.glowing = inputs.chose("look.finish", "glow")
        self._ground = switch(inputs.chose("look.finish", "lit"), self.paper, self.skin)
        any_picked = sample_index(inputs.history, attribute("highlight", "INT"), 0) > Highlight.NONE
        self.highlighted = any_picked * inputs["view.highlight"]
        self.forward, traced = inputs[FORWARD] > 0, inputs["view.traced"]
        self.front = switch(
            self.forward,
            mix(inputs[LAST_PICKED], -1, traced),
            mix(inputs[FIRST_PICKED], inputs[LAST_GENERATION] + 1, traced),
        )
        """The generation that the highlight has spread to."""
        self.by_radius = inputs.chose("look.color_by", "radius")
        self._shades = store_attributes(
            points(_SHADES), light=spectrum(index() / (_SHADES - 1), self.glowing, **self.colors)
        )

    def shared(self) -> dict[str, Value]:
        """What materials need to know of the look."""
        surface = vector(self._inputs["look.metal"], self._inputs["look.roughness"], 0)
        colors = {"skin_color": self.skin, "line_color": self.line, "paper": self.paper}
        return {"highlighted": self.highlighted, "surface": surface, **colors}

    def light_at(self, depth: Socket) -> Socket:
        """Looking a colour up costs far less than mixing the spectrum at every point."""
        return sample_index(self._shades, attribute("light", "FLOAT_VECTOR"), depth * (_SHADES - 1))

    def measure_light(self, measure: Socket) -> Socket:
        """For a measure other than depth. The spectrum's white heat would hide its lower part."""
        return self.light_at(mix(0.14 * self.glowing, 1, measure))

    @in_own_group
    def shade(self, of_radius: Socket, present: Socket, generation: Socket) -> Socket:
        """The colour of geometry that has its traits."""
        last, own = self._inputs[LAST_GENERATION], attribute("generation")
        measures = [
            generation / present,
            exp(attribute("age") / -6),
            1 - clamp((attribute("reach") - own + 1) / (last - own + 1)) ** 0.5,
            1 - attribute("spontaneous") ** 0.3,
        ]
        family = attribute("family", "FLOAT_COLOR") * (1 + 0.15 * self.glowing)
        source = self._inputs["look.color_by"]
        measured = self.measure_light(index_switch(source, [0, *measures]))
        return switch(
            self.by_radius, switch(self._inputs.chose("look.color_by", "family"), measured, family), of_radius
        )

    @in_own_group
    def with_traits(self, geometry: Socket) -> Socket:
        """If a colouring, or a material of the user's, may read them."""
        history, record = self._inputs.history, attribute("record", "INT")
        traits = {name: sample_index(history, attribute(name, kind), record) for name, kind in TRAITS.items()}
        needed = 1 - self.by_radius + self.has_own("look.link_material") + self.has_own("look.cell_material")
        return switch(needed, geometry, store_attributes(geometry, **traits))

    def lit_light(self, depth: Value) -> Socket:
        return ancestry_spectrum(depth, self.glowing, self.trace)

    def faded(self, color: Socket, strength: Value) -> Socket:
        """Into the dark, the paper or the glaze."""
        return switch(self.glowing, washed(self._ground, color, strength), color * strength)

    def lit(self, generation: Socket) -> Socket:
        """From 0 to 1, how brightly a record of this generation is lit, or a link from one."""
        return is_lit() * self.highlighted * clamp(1 + (generation - self.front) * (1 - 2 * self.forward))

    @in_own_group
    def colored_cells(self, cells: Socket, light: Socket, tint: Value) -> Socket:
        """Cells have the cell colour, or `light` as far as they are tinted, unless there is a highlight."""
        cells = store_attributes(cells, lit=self.lit(attribute("generation")))
        lit = attribute("lit")
        warm = switch(
            attribute("highlight") > Highlight.LIT,
            deepened(self.trace, 1 + 0.9 * self.glowing) * (1 + 0.2 * self.glowing),
            self.trace * (1 + 4 * self.glowing),
        )
        dim = self.faded(mix(switch(self.glowing, self.cell, self.line), self.cell, 0.1), 0.36)
        color = mix(mix(mix(self.cell, light, tint), dim, self.highlighted), warm, lit)
        return store_attributes(cells, light=color, tint=mix(tint, 1, self.highlighted))

    def painted(self, geometry: Socket, part: PartMaterials, own: str | None = None) -> Socket:
        """`own` is the setting that may hold a material of the user's to use instead."""
        options = [material and set_material(geometry, material()) for material in part]
        ours = index_switch(self._inputs["look.finish"], options)
        return switch(self.has_own(own), ours, set_material(geometry, self._inputs[own])) if own else ours

    def has_own(self, key: str) -> Socket:
        return is_chosen(self._inputs[key])


def is_lit() -> Socket:
    return attribute("highlight") > Highlight.DIMMED


@group
def is_chosen(material: Material) -> Socket:
    """Whether a material input is filled in. Nodes cannot compare materials, but they can select faces by one."""
    face = set_material(node("GeometryNodeMeshGrid", 1, 1, 2, 2), material)
    return sum_field(face, node("GeometryNodeMaterialSelection")) < 0.5
