"""What every world's tree has: the present, the turn, and the living cells in their style."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

from ...recipe.worlds.world_type import WorldType
from ..figure.input_keys import read_input_identifiers
from ..figure.inputs import BAKING, FIRST_PICKED, LAST_GENERATION, LAST_PICKED, PRESENT, list_input_settings
from ..figure.storage import Highlight
from ..nodes.builder.geometry import (
    as_instances,
    attribute,
    delete,
    in_viewport,
    index_switch,
    join,
    position,
    separate,
    store_attributes,
    sum_field,
    switch,
)
from ..nodes.builder.groups import (
    Bool,
    Float,
    Geometry,
    ensure_node_group,
    group,
    has_missing_parts,
    in_own_group,
    mark_all_outdated,
    set_outputs,
)
from ..nodes.builder.maths import absolute, ceil, clamp, floor, length, maximum, minimum, vector
from ..nodes.builder.sockets import Socket, Value, node
from ..nodes.formulas.spectrum import brightest_channel
from ..nodes.groups.captions import captions
from ..nodes.groups.cells import ball, place_instances, ring, slab, tile
from ..nodes.groups.inputs import TreeInputs
from ..nodes.groups.links import tubes
from ..nodes.groups.records import first_record, gather_records, handed_on
from ..nodes.groups.strands import tidy
from ..nodes.groups.style import Style, is_lit
from ..nodes.materials.parts import BALLS, CUBES, FLAT_TILES, FRAME, LIT_LINKS, PICKED, POINTS, PartMaterials

_MOST_RINGS = 8


class FigureTree(ABC):
    world_type: ClassVar[type[WorldType]]
    cell_parts: ClassVar[tuple[PartMaterials, ...]] = FLAT_TILES, BALLS, CUBES, POINTS
    """For tiles, spheres, cubes and points."""
    cell_width: Socket

    @classmethod
    def ensure(cls) -> Any:
        def fill(tree: Any) -> None:
            tree.is_modifier = True
            set_outputs({"Figure": cls(TreeInputs(tree, cls.world_type.key))._figure()})

        return ensure_node_group(cls.world_type.name, "GeometryNodeTree", fill)

    @classmethod
    def retire_if_damaged(cls) -> None:
        """If the file's tree has lost an input, a group or a material, `ensure` builds a new one from now on."""
        tree = cls.ensure()
        keys = read_input_identifiers(tree).keys()
        if has_missing_parts(tree) or not keys >= {
            each.key for each in [PRESENT, *list_input_settings(cls.world_type.key)]
        }:
            mark_all_outdated()

    def __init__(self, inputs: TreeInputs) -> None:
        self.inputs = inputs
        self.history = inputs.history
        self.style = Style(inputs)
        self.present = clamp(inputs[PRESENT], 0, inputs[LAST_GENERATION])
        self.draft = in_viewport() * (1 - inputs[BAKING])
        self.turn = turn(*(inputs[f"view.{name}"] for name in ("turn", "turn_speed", "spin", "spin_x", "spin_y")))

    @abstractmethod
    def body(self) -> list[Socket]:
        """The records and the links."""

    @abstractmethod
    def scenery(self) -> list[Socket]:
        """What is drawn around them."""

    @abstractmethod
    def solid_scenery(self) -> list[Socket]:
        """As much of that as needs no shader, for export."""

    @abstractmethod
    def depth_light(self) -> Socket:
        """The colour of what lies at the `depth` attribute."""

    @abstractmethod
    def depth_words(self) -> tuple[Socket, Socket]:
        """What the two ends of the depth are."""

    def cell_axes(self) -> tuple[Socket, Socket, Socket]:
        """For a placed point, the half edges of its cell."""
        half = self.cell_width / 2
        return vector(half, 0, 0), vector(0, half, 0), vector(0, 0, half)

    def tile(self, dome: Value = 0) -> Socket:
        """The shape of a living cell in the tiles style, with its material."""
        shape = switch(self.inputs.chose("look.finish", "lit"), tile(dome), slab())
        return self.style.painted(shape, self.cell_parts[0], "look.cell_material")

    def shared(self) -> dict[str, Value]:
        """What materials need to know of the whole figure. They read it from the instances that hold its parts."""
        return self.style.shared()

    @in_own_group
    def drawn_cells(self, cells: Socket) -> Socket:
        """Placed and coloured points in the chosen style, as large as their weight."""
        inputs, weight = self.inputs, attribute("weight")
        cells = delete(
            store_attributes(cells, weight=weight * inputs["look.cell_size"], place=position()), weight < 1e-4
        )
        dots = node("GeometryNodeSetPointRadius", cells, Radius=length(self.cell_axes()[2]) * weight * 0.6)
        balls, cubes, dots = (
            self.style.painted(shape, part, "look.cell_material")
            for shape, part in zip((ball(), node("GeometryNodeMeshCube", 1.8), dots), self.cell_parts[1:], strict=True)
        )
        own = node("GeometryNodeObjectInfo", inputs["look.cell_object"], True)["Geometry"]
        shape = index_switch(
            inputs["look.cells"], [self.tile(), balls, cubes, node("GeometryNodeMeshIcoSphere", 0.6, 1), own]
        )
        return switch(inputs.chose("look.cells", "points") * (1 - inputs[BAKING]), self._instanced(cells, shape), dots)

    def colored_living(self, living: Socket, light: Socket, tint: Value) -> Socket:
        cells = self.style.colored_cells(living, light, tint)
        return switch(self.style.highlighted + 1 - self.style.by_radius, cells, handed_on(cells, self.present))

    def drawn_links(self, curves: Socket, sides: Value, part: PartMaterials) -> Socket:
        """Only a material of the user's has a use for the working attributes."""
        kept = switch(self.style.has_own("look.link_material"), tidy(curves), curves)
        return self.style.painted(tubes(kept, sides), part, "look.link_material")

    def picked(self, oldest: Value, eased: Value) -> Socket:
        """The picked records that are on display, not yet placed."""
        span = self.inputs[FIRST_PICKED], self.inputs[LAST_PICKED]
        return switch(self.style.highlighted, None, picked_records(self.history, self.present, *span, oldest, eased))

    @in_own_group
    def marks(self, picked: Socket) -> Socket:
        mark = self.style.painted(store_attributes(ring(), light=self.style.trace), PICKED)
        # Rings round a whole selection would hide it.
        size = self.style.highlighted * minimum(_MOST_RINGS / sum_field(picked, attribute("weight") > 0), 1) ** 0.5
        return self._instanced(store_attributes(picked, weight=attribute("weight") * size), mark)

    def frontier(self, eased: Value) -> Socket:
        """The lit records that a spreading highlight has just reached, not yet placed."""
        return switch(
            self.style.highlighted, None, frontier_records(self.history, self.present, self.style.front, eased)
        )

    @in_own_group
    def beads(self, frontier: Socket) -> Socket:
        radius = length(self.cell_axes()[2]) * attribute("weight") * self.style.highlighted * 0.42
        return self.style.painted(
            store_attributes(frontier, radius=radius, light=self.style.lit_light(0.75)), LIT_LINKS
        )

    def rods(self, mesh: Socket, part: PartMaterials = FRAME) -> Socket:
        return self.style.painted(store_attributes(mesh, light=self.style.line), part)

    def _instanced(self, cloud: Socket, shape: Socket) -> Socket:
        return place_instances(cloud, shape, *(axis * attribute("weight") for axis in self.cell_axes()))

    def _captions(self) -> Socket:
        style = self.style
        shade = switch(style.by_radius, style.measure_light(attribute("depth")), self.depth_light())
        return captions(
            self.inputs, style, self.present, shade / maximum(brightest_channel(shade), 1), self.depth_words()
        )

    def _figure(self) -> Socket:
        def turning(*parts: Socket) -> Socket:
            return node("GeometryNodeRotateInstances", join(*parts), Rotation=self.turn)

        @in_own_group
        def scenery() -> Socket:
            return as_instances(*self.scenery())

        @in_own_group
        def solid_scenery() -> Socket:
            return as_instances(*self.solid_scenery())

        body = as_instances(*self.body())
        shown = store_attributes(turning(body, scenery()), "INSTANCE", **self.shared())
        written = self._captions()
        solid = node("GeometryNodeRealizeInstances", turning(body, solid_scenery()))
        return switch(self.inputs[BAKING], join(shown, written), solid)


@group
def turn(turning: Bool, speed: Float, spinning: Bool, spin_x: Float, spin_y: Float) -> Socket:
    """The figure's rotation, as Euler angles."""
    return vector(spinning * spin_x, spinning * spin_y, turning * speed) * node("GeometryNodeInputSceneTime")["Seconds"]


@group
def picked_records(history: Geometry, present: Float, first: Float, last: Float, oldest: Float, eased: Bool) -> Socket:
    """Their weight makes a ring swell with its cell."""
    begin = first_record(history, maximum(first, floor(oldest) + 1))
    end = first_record(history, minimum(last, ceil(present)) + 1)
    found, _ = separate(gather_records(history, begin, end, present, eased), attribute("highlight") > Highlight.LIT)
    return store_attributes(found, weight=clamp(1 + present - attribute("generation")))


@group
def frontier_records(history: Geometry, present: Float, front: Float, eased: Bool) -> Socket:
    """Their weight peaks as the highlight's front passes them."""
    begin, end = first_record(history, maximum(floor(front), 0)), first_record(history, floor(front) + 2)
    found, _ = separate(gather_records(history, begin, end, present, eased), is_lit())
    generation = attribute("generation")
    weight = clamp(1 - absolute(generation - front)) * clamp((present - generation) * 4)
    return delete(store_attributes(found, weight=weight), weight < 1e-3)
