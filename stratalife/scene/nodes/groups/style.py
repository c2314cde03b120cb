"""A figure's look inside its tree: its colours, its materials, and how far its highlight has spread."""

from ...storage.history_mesh import Highlight
from ...storage.inputs import BAKING, FIRST_GENERATION, FIRST_PICKED, FORWARD, KEEP, LAST_GENERATION, LAST_PICKED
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
from ..builder.maths import and_not, clamp, exp, maximum, mix, vector
from ..builder.sockets import Socket, Value, math, node
from ..builder.solid_colors import note_finish
from ..formulas.spectrum import COLORS, ancestry_spectrum, brightest_channel, deepened, dimmed_color, spectrum, washed
from ..materials.palette import SCENERY_COLORS
from ..materials.parts import PartMaterials
from .inputs import TreeInputs

TRAITS = {"age": "FLOAT", "reach": "FLOAT", "spontaneous": "FLOAT", "family": "FLOAT_COLOR"}
"""The attributes of a record that only some options of Color By need, with their data types."""

_SPECTRUM_SAMPLES = 256
_LAMP_STRENGTH = 2.5


class Style:
    """The look's settings as sockets, and the methods that colour geometry and give it materials."""

    def __init__(self, inputs: TreeInputs) -> None:
        self._inputs = inputs
        self.spectrum_colors = {name: inputs[f"look.{name}"] for name in COLORS}
        # Multiplying by 1 turns a colour socket into a vector socket.
        self.cell_color = inputs["look.cell_color"] * 1
        self.skin_color = inputs["look.skin_color"] * 1
        self.line_color = inputs["look.line_color"] * 1
        self.trace_color = inputs["look.trace_color"] * 1
        self.background = inputs["look.background"] * 1
        self.glowing = inputs.is_set_to("look.finish", "glow")
        self.body = inputs["look.body"] * inputs["view.skin"]
        """The opacity of the scenery that stands in for the figure."""
        self._fade_target = switch(inputs.is_set_to("look.finish", "lit"), self.background, self.skin_color)

        any_picked = sample_index(inputs.history, attribute("highlight", "INT"), 0) > Highlight.NONE
        self.highlighted = any_picked * inputs["view.highlight"]
        """From 0 to 1, how far the highlight has faded in."""
        self.traces_forward = inputs[FORWARD] > 0
        traced = inputs["view.traced"]
        self.highlight_front = switch(
            self.traces_forward,
            mix(inputs[LAST_PICKED], inputs[FIRST_GENERATION] - 1, traced),
            mix(inputs[FIRST_PICKED], inputs[LAST_GENERATION] + 1, traced),
        )
        """The generation that the highlight has spread to."""

        self.is_real_mesh = and_not(inputs["view.real_mesh"], inputs[BAKING])
        self.colors_by_radius = inputs.is_set_to("look.color_by", "radius")
        self._spectrum_samples = store_attributes(
            points(_SPECTRUM_SAMPLES),
            light=spectrum(index() / (_SPECTRUM_SAMPLES - 1), self.glowing, **self.spectrum_colors),
        )

    def get_material_attributes(self) -> dict[str, Value]:
        """Return the attributes that materials need from the look, by name."""
        return {
            "highlighted": self.highlighted,
            "reflectance": vector(self._inputs["look.metal"], self._inputs["look.roughness"], 0),
            "skin_color": self.skin_color,
            "skin_hue": self.skin_color / brightest_channel(self.skin_color),
            "line_color": self.line_color,
            "paper": self.background,
            "strength": self._inputs["look.strength"],
        }

    def store_body(self, mesh: Socket, amount: Value = 1.0) -> Socket:
        """Give scenery that stands in for the figure its opacity and the light that it casts, both times `amount`."""
        inputs = self._inputs
        color = mix(mix(self.line_color, self.cell_color, 0.2), self.spectrum_colors["color_3"], 0.12)
        return store_attributes(
            mesh, "FACE", body=self.body * amount, lamp=color * (inputs["look.light"] * _LAMP_STRENGTH * amount)
        )

    def compute_scenery_colors(self, deepest: float, nearest: float) -> dict[str, Socket]:
        """Return the attributes for `scenery_color`: the spectrum from one depth to another, dimmed by a highlight."""
        step = (nearest - deepest) / (len(SCENERY_COLORS) - 1)
        dimmed = dimmed_color(self.line_color, 0.75)
        return {
            name: mix(self.sample_spectrum(deepest + step * number), dimmed, self.highlighted)
            for number, name in enumerate(SCENERY_COLORS)
        }

    def sample_spectrum(self, depth: Socket | float) -> Socket:
        """Return the spectrum's colour at a depth. Looking it up costs far less than mixing it at every point."""
        sample = math("MULTIPLY", depth, _SPECTRUM_SAMPLES - 1)
        return sample_index(self._spectrum_samples, attribute("light", "FLOAT_VECTOR"), sample)

    def compute_measure_color(self, measure: Socket) -> Socket:
        """Return the colour for a measure other than depth, such as age, from 0 to 1.

        It skips the white-hot start of a glowing spectrum, in which low values would all look alike.
        """
        return self.sample_spectrum(mix(0.14 * self.glowing, 1, measure))

    @in_own_group("Shade")
    def choose_color(self, radius_color: Socket, present: Socket, generation: Socket) -> Socket:
        """Return the colour that Color By asks for, as a field for geometry that has been through `store_traits`."""
        last = self._inputs[LAST_GENERATION]
        record_generation = attribute("generation")
        earliest = switch(self._inputs[KEEP] > 0, 0.0, maximum(present - self._inputs[KEEP], 0))
        # In the order of the options of Color By that follow the radius.
        measures = [
            (generation - earliest) / (present - earliest),
            exp(attribute("age") / -6),
            1 - clamp((attribute("reach") - record_generation + 1) / (last - record_generation + 1)) ** 0.5,
            1 - attribute("spontaneous") ** 0.3,
        ]
        family_color = attribute("family", "FLOAT_COLOR") * (1 + 0.15 * self.glowing)
        measure_color = self.compute_measure_color(index_switch(self._inputs["look.color_by"], [0, *measures]))
        trait_color = switch(self._inputs.is_set_to("look.color_by", "family"), measure_color, family_color)
        return switch(self.colors_by_radius, trait_color, radius_color)

    @in_own_group("With Traits")
    def store_traits(self, geometry: Socket) -> Socket:
        """Copy the TRAITS from the history to the geometry, if Color By or the user may read them."""
        record = attribute("record", "INT")
        traits = {
            name: sample_index(self._inputs.history, attribute(name, data_type), record)
            for name, data_type in TRAITS.items()
        }
        is_needed = (
            1
            - self.colors_by_radius
            + self.has_user_material("look.link_material")
            + self.has_user_material("look.cell_material")
            + self.is_real_mesh
        )
        return switch(is_needed, geometry, store_attributes(geometry, **traits))

    def compute_lit_color(self, depth: Value) -> Socket:
        """Return the colour of a highlighted link at a depth."""
        return ancestry_spectrum(depth, self.glowing, self.trace_color)

    def compute_lit_amount(self, generation: Socket) -> Socket:
        """Return how brightly the highlight lights a record of this generation, or a link from one, from 0 to 1."""
        return (
            is_lit() * self.highlighted * clamp(1 + (generation - self.highlight_front) * (1 - 2 * self.traces_forward))
        )

    def fade_color(self, color: Socket, strength: Value) -> Socket:
        """Fade a colour toward black in the glow finish, the background in the ink finish, or else the skin."""
        return switch(self.glowing, washed(self._fade_target, color, strength), color * strength)

    @in_own_group("Colored Cells")
    def color_cells(self, cells: Socket, tint_color: Socket, tint: Value) -> Socket:
        """Store the cell colour, mixed with `tint_color` by `tint`. A highlight lights or dims the cells instead."""
        cells = store_attributes(cells, lit=self.compute_lit_amount(attribute("generation")))
        lit_color = switch(
            attribute("highlight") > Highlight.LIT,
            deepened(self.trace_color, 1 + 0.9 * self.glowing) * (1 + 0.2 * self.glowing),
            self.trace_color * (1 + 4 * self.glowing),
        )
        dim_color = mix(switch(self.glowing, self.cell_color, self.line_color), self.cell_color, 0.1)
        dim_color = self.fade_color(dim_color, 0.36)
        plain_color = mix(self.cell_color, tint_color, tint)
        color = mix(mix(plain_color, dim_color, self.highlighted), lit_color, attribute("lit"))
        return store_attributes(cells, light=color, tint=mix(tint, 1, self.highlighted))

    def apply_material(self, geometry: Socket, materials: PartMaterials, override_key: str | None = None) -> Socket:
        """Give the geometry the material for the chosen finish, or drop the geometry if that finish has none.

        `override_key` names a setting that may hold a user's material to use instead.
        """
        options: list[Socket | None] = []
        for finish, ensure_material in materials._asdict().items():
            material = ensure_material and ensure_material()
            options.append(material and set_material(geometry, material))
            if material:
                note_finish(self._inputs.tree, finish, material)
        with_our_material = index_switch(self._inputs["look.finish"], options)
        if override_key is None:
            return with_our_material
        return switch(
            self.has_user_material(override_key), with_our_material, set_material(geometry, self._inputs[override_key])
        )

    def has_user_material(self, key: str) -> Socket:
        return is_chosen(self._inputs[key])


def is_lit() -> Socket:
    """Return a field that is 1 on the records and links that belong to the highlight."""
    return attribute("highlight") > Highlight.DIMMED


@group
def is_chosen(material: Material) -> Socket:
    """Whether a material input is filled in. Nodes cannot compare materials, but they can select faces by one."""
    face = set_material(node("GeometryNodeMeshGrid", 1, 1, 2, 2), material)
    return sum_field(face, node("GeometryNodeMaterialSelection")) < 0.5
