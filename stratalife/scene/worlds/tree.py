"""What every world's tree has: the present, the turn, and the living cells in their style."""

from abc import ABC, abstractmethod
from functools import cached_property, reduce
from operator import add, mul
from typing import ClassVar, cast

from bpy.types import GeometryNodeTree, NodeTree

from ...recipe.worlds.world_type import WorldType
from ..nodes.builder.duplicates import merge_equal_inner_groups
from ..nodes.builder.geometry import (
    as_instances,
    attribute,
    delete,
    index_switch,
    is_viewport,
    join,
    position,
    rotate_vector,
    sample_index,
    scene_camera,
    separate,
    set_material,
    set_position,
    shade_smooth,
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
    is_current,
    set_outputs,
)
from ..nodes.builder.maths import (
    absolute,
    and_not,
    ceil,
    clamp,
    cross,
    floor,
    length,
    maximum,
    minimum,
    mix,
    multiply_add,
    normalize,
    smoothstep,
    sqrt,
    vector,
)
from ..nodes.builder.sockets import Socket, Value, build_in, node
from ..nodes.formulas.afterglow import afterglow_generations
from ..nodes.formulas.spectrum import brightest_channel
from ..nodes.groups.baking import store_baked_colors
from ..nodes.groups.calm import calm_records, presence
from ..nodes.groups.captions import draw_captions
from ..nodes.groups.cells import ball, place_instances, place_variants, plain_tile, ring, slab, tile
from ..nodes.groups.halo import facing_camera
from ..nodes.groups.inputs import TreeInputs
from ..nodes.groups.links import tubes
from ..nodes.groups.markers import cell_markers
from ..nodes.groups.records import first_record, gather_records, handed_on, living_records
from ..nodes.groups.stagger import stagger_share
from ..nodes.groups.strands import tidy
from ..nodes.groups.style import Style, is_lit
from ..nodes.groups.text import join_words, text, value_to_string
from ..nodes.groups.variation import VARIATIONS, cell_variation, varied_instances
from ..nodes.materials.baked import baked_glaze, baked_light
from ..nodes.materials.captions import caption
from ..nodes.materials.light import compute_transmission
from ..nodes.materials.parts import (
    BALLS,
    CUBES,
    FLAT_TILES,
    FRAME,
    LIT_LINKS,
    PICKED,
    POINTS,
    WIDE_HALO,
    PartMaterials,
)
from ..storage.history_mesh import Highlight
from ..storage.inputs import (
    ABSENCE,
    BAKED_LINKS,
    BAKED_SCENERY,
    BAKING,
    FIRST_GENERATION,
    FIRST_PICKED,
    LAST_GENERATION,
    LAST_PICKED,
    LONGEST_DECAY,
    PACE,
    PRESENT,
    SWEEP,
    list_input_settings,
    read_input_identifiers,
)
from .fused_body import FusedBody

_MAX_FULL_SIZE_RINGS = 8


class FigureTree(ABC):
    """Builds a figure's Geometry Nodes tree. Each world has a subclass, and each method call adds nodes."""

    world_type: ClassVar[type[WorldType]]
    cell_materials: ClassVar[tuple[PartMaterials, ...]] = FLAT_TILES, BALLS, CUBES, POINTS
    """The materials of cells that are drawn as tiles, spheres, cubes and points."""
    free_axes: ClassVar[tuple[tuple[int, int, int], tuple[int, int, int]]] = (0, 0, 1), (1, 1, 0)
    """Those that a cell can turn about, and those that it can move along."""
    cell_width: Socket

    @classmethod
    def build(cls) -> NodeTree:
        """Return this world's node group, and build it node by node if the file lacks it."""

        def fill(tree: NodeTree) -> None:
            cast(GeometryNodeTree, tree).is_modifier = True
            builder = cls(TreeInputs(tree, cls.world_type.key))
            set_outputs({"Figure": builder.inputs.pass_out(builder._build_figure())})
            merge_equal_inner_groups(tree)

        return ensure_node_group(cls.world_type.name, "GeometryNodeTree", fill)

    @classmethod
    def can_draw_with(cls, tree: NodeTree) -> bool:
        """Return whether a tree is this version's for this world, and has lost no input, group or material."""
        required_keys = {setting.key for setting in [PRESENT, *list_input_settings(cls.world_type.key)]}
        return (
            is_current(tree, cls.world_type.name)
            and required_keys.issubset(read_input_identifiers(tree))
            and not has_missing_parts(tree)
        )

    def __init__(self, inputs: TreeInputs) -> None:
        self.inputs = inputs
        self.history = inputs.history
        self.style = Style(inputs)
        self.present = clamp(inputs[PRESENT], inputs[FIRST_GENERATION], inputs[LAST_GENERATION])
        self._stagger = inputs["view.stagger"] * inputs[SWEEP]
        self.lag = minimum(self._stagger + inputs["view.jitter"], self.present - inputs[FIRST_GENERATION])
        """The most by which any part's display lags behind the present."""
        self.is_real = maximum(inputs[BAKING], inputs["view.real_mesh"])
        """Whether the output is one plain mesh."""
        self.is_draft = is_viewport() * (1 - self.is_real)
        self.is_plain = and_not(self.is_real, inputs.is_set_to("view.detail", "high"))
        """Whether shapes have as few faces as will do."""
        self.has_joints = self.is_real * maximum(self.style.is_real_mesh, inputs.is_set_to("look.finish", "lit"))
        """Whether a plain mesh's links are closed. In the other finishes' exports, that would not show."""
        self.turn = turn(*(inputs[f"view.{name}"] for name in ("turn", "turn_speed", "spin", "spin_x", "spin_y")))

    @abstractmethod
    def build_body(self) -> list[Socket]:
        """Return the geometry of the records and the links."""

    @abstractmethod
    def place_living(self) -> Socket:
        """Return the living cells as points, where they are drawn."""

    @abstractmethod
    def build_scenery(self) -> list[Socket]:
        """Return the geometry around the body, such as a skin, a frame or a glow."""

    @abstractmethod
    def build_solid_scenery(self) -> list[Socket]:
        """Return the scenery for an export, which has to do without shaders."""

    @abstractmethod
    def compute_depth_color(self) -> Socket:
        """Return the colour for the `depth` attribute, as a field."""

    @abstractmethod
    def build_legend_labels(self) -> tuple[Socket, Socket]:
        """Return the legend's labels for the depths 0 and 1."""

    def compute_grain(self) -> Socket:
        """Return the size of a fused body's smallest forms."""
        return self.cell_width * 0.065

    @cached_property
    def fused(self) -> FusedBody:
        with build_in(self.inputs.tree):
            return FusedBody(self.inputs, self.style, self.compute_grain(), self.is_draft)

    def compute_cell_axes(self) -> tuple[Socket, Socket, Socket]:
        """Return the three vectors from a placed cell's centre to its faces, as fields."""
        half = self.cell_width / 2
        return vector(half, 0, 0), vector(0, half, 0), vector(0, 0, half)

    def compute_cell_normal(self) -> Socket:
        return normalize(self.compute_cell_axes()[2])

    def to_unit_space(self, place: Socket) -> Socket:
        """Return where a position in the history lies across the figure, which reaches from -1 to 1."""
        return place

    def locate_camera(self) -> Socket:
        """Return where the scene camera is among the placed records."""
        return rotate_vector(scene_camera()["Location"], self.turn, invert=True)

    def compute_stagger_share(self, place: Socket) -> Socket:
        inputs = self.inputs
        return stagger_share(self.to_unit_space(place), inputs["view.stagger_from"], inputs["view.stagger_point"])

    def compute_shown(self, place: Socket, jitter: Value = 0) -> Socket:
        """Return the generation on display at a position in the history. Without a lag, it is the present."""
        lag = multiply_add(self._stagger, self.compute_stagger_share(place), jitter)
        return switch(self.lag > 0, self.present, self.present - minimum(lag, self.lag))

    @cached_property
    def cell_place(self) -> Socket:
        """Where a gathered record's or link's cell is in the history, as a field."""
        with build_in(self.inputs.tree):
            return sample_index(self.history, position(), attribute("record", "INT"))

    @cached_property
    def presence(self) -> Socket:
        """How much is there of a gathered record or link while the figure appears or vanishes, as a field."""
        with build_in(self.inputs.tree):
            absence, place = self.inputs[ABSENCE], self.cell_place
            share = self.compute_stagger_share(place)
            left = presence(absence, place, self.to_unit_space(place), share, self._stagger > 0)
            return switch(absolute(absence) > 0, 1.0, left)

    @cached_property
    def shown(self) -> Socket:
        """`compute_shown` with the jitter, as a field for gathered records and links. Several inner groups share it."""
        with build_in(self.inputs.tree):
            place = self.cell_place
            return self.compute_shown(place, node("ShaderNodeTexWhiteNoise", place) * self.inputs["view.jitter"])

    @cached_property
    def living(self) -> Socket:
        """The cells that live or decay, not yet placed."""
        with build_in(self.inputs.tree):
            return living_records(self.history, self.present, self.lag, self.shown, self.inputs[LONGEST_DECAY])

    @cached_property
    def displayed(self) -> Socket:
        """The `living`, as they fade in and leave an afterglow."""
        inputs = self.inputs
        with build_in(inputs.tree):
            fade_in = inputs["view.fade_in"] * absolute(inputs[PACE])
            afterglow = afterglow_generations(inputs["view.trail"], inputs["view.afterglow"], inputs[PACE])
            calm = calm_records(
                *(self.history, self.present, self.lag, self.shown),
                *(inputs[FIRST_GENERATION], inputs[LAST_GENERATION], inputs[LONGEST_DECAY], fade_in, afterglow),
                inputs["view.afterglow"] > 0,
                (inputs[PACE] < 0) * (inputs["view.afterglow"] + fade_in > 0),
            )
            return switch(fade_in + afterglow > 0, self.living, calm)

    def compute_captioned_generation(self) -> Socket:
        """Return the generation that the captions tell of."""
        return self.present

    def build_tile(self, dome: Value = 0) -> Socket:
        """Return the shape of a living cell in the tiles style, with its material."""
        shape = switch(self.inputs.is_set_to("look.finish", "lit"), tile(dome), slab())
        return self.style.apply_material(shape, self.cell_materials[0], "look.cell_material")

    def build_plain_tile(self) -> Socket:
        corners = switch(self.inputs.is_set_to("view.detail", "low"), 8.0, 4.0)
        return plain_tile(corners, self.inputs.is_set_to("look.finish", "lit"))

    def get_material_attributes(self) -> dict[str, Value]:
        """Return the attributes that materials read from the instances that hold the figure's parts, by name."""
        return self.style.get_material_attributes()

    @cached_property
    def material_attributes(self) -> dict[str, Value]:
        """`get_material_attributes`, for several inner groups to share."""
        with build_in(self.inputs.tree):
            return self.get_material_attributes()

    @in_own_group("Drawn Cells")
    def draw_cells(self, cells: Socket) -> Socket:
        """Turn placed and coloured points into cells of the chosen style, scaled by their weight."""
        inputs = self.inputs
        weight = attribute("weight")
        amounts = [inputs[f"look.{name}"] for name in VARIATIONS]
        variation = cell_variation(self.history, self.shown, *amounts, *self.free_axes)
        differs = reduce(add, amounts[1:], absolute(amounts[0])) > 0
        size = inputs["look.cell_size"] * self.presence * switch(differs, 1.0, variation["Size"])
        cells = delete(store_attributes(cells, weight=weight * size, place=position()), weight < 1e-4)
        axes = self.compute_cell_axes()
        offset = reduce(add, map(mul, axes, variation["Offset"].xyz()))
        dots = node("GeometryNodeSetPointRadius", cells, Radius=length(axes[2]) * weight * 0.6)
        dots = switch(differs, dots, set_position(dots, position() + offset))
        balls = store_attributes(dots, ball=attribute("radius") * (inputs["look.thickness"] * 1.8), on_cell=1)

        _, ball_materials, cube_materials, point_materials = self.cell_materials
        ball_shape = self.style.apply_material(ball(), ball_materials, "look.cell_material")
        cube_shape = self.style.apply_material(node("GeometryNodeMeshCube", 1.8), cube_materials, "look.cell_material")
        dots = self.style.apply_material(dots, point_materials, "look.cell_material")
        user_shape = node("GeometryNodeObjectInfo", inputs["look.cell_object"], True)["Geometry"]
        # An exported mesh cannot hold points, so small spheres stand in for them.
        point_shape = node("GeometryNodeMeshIcoSphere", 0.6, 1)
        plain_ball = shade_smooth(node("GeometryNodeMeshIcoSphere", 1.0, inputs["view.detail"] + 1))
        tile_shape = switch(self.is_plain, self.build_tile(), self.build_plain_tile())
        ball_shape = switch(self.is_plain, ball_shape, plain_ball)
        shape = index_switch(inputs["look.cells"], [tile_shape, ball_shape, cube_shape, point_shape, user_shape])

        use_dots = inputs.is_set_to("look.cells", "points") * (1 - self.is_real)
        members = node("GeometryNodeCollectionInfo", inputs["look.cell_collection"], True, True)
        count = node("GeometryNodeAttributeDomainSize", members, component="INSTANCES")
        mixed = place_variants(cells, members, variation["Shape"] * count, *(axis * weight for axis in axes))
        has_members = switch(inputs.is_set_to("look.cells", "object"), 0.0, count > 0)
        instances = switch(has_members, self.instance_cell_shape(cells, shape), mixed)
        # A flat tile has no height, so it rises instead.
        tile_foot = switch(inputs.is_set_to("look.finish", "lit"), 1.0, 0.2)
        foot = index_switch(inputs["look.cells"], [tile_foot, 1.0, 0.9, 1.0, 0.0])
        varied = varied_instances(instances, variation["Turn"], variation["Offset"], variation["Height"], foot)
        drawn = switch(self.fused.is_on, switch(use_dots, switch(differs, instances, varied), dots), balls)
        return switch(inputs.is_set_to("look.cells", "none"), drawn, None)

    def instance_cell_shape(self, cells: Socket, shape: Socket) -> Socket:
        return self.instance_on_cells(cells, shape)

    def to_object_space(self, instances: Socket) -> Socket:
        """Move the finished figure from the space that it was built in."""
        return instances

    def color_living_cells(self, living: Socket, tint_color: Socket, tint: Value) -> Socket:
        """Colour them as `Style.color_cells` does, and blend a survivor's colour from one generation to the next."""
        glowing = smoothstep(0, 0.3, attribute("faded"))
        has_glow = self.inputs["view.afterglow"] > 0
        tint_color = switch(has_glow, tint_color, mix(tint_color, self.inputs["look.glow_color"] * 1, glowing))
        cells = self.style.color_cells(living, tint_color, switch(has_glow, tint, maximum(tint, glowing)))
        colors_can_change = self.style.highlighted + 1 - self.style.colors_by_radius
        return switch(colors_can_change, cells, handed_on(cells))

    def draw_links(self, curves: Socket, sides: Value, materials: PartMaterials) -> Socket:
        """Turn placed and coloured curves into tubes with so many sides. An export may take the curves as they are."""
        drawn = self.style.apply_material(
            tubes(self.drop_unused_attributes(curves), sides, self.has_joints), materials, "look.link_material"
        )
        return self.choose_strands(drawn, curves, 2)

    def choose_strands(self, drawn: Socket, curves: Socket, thickness: float) -> Socket:
        """Return drawn tubes, or in their place the curves that an export needs, or a fused body's balls."""
        plain = index_switch(self.inputs[BAKED_LINKS], [drawn, curves, None])
        return switch(self.fused.is_on, plain, self.fused.list_strand_balls(curves, thickness))

    def drop_unused_attributes(self, geometry: Socket) -> Socket:
        """Drop the working attributes, unless a link material or a modifier of the user's may read them."""
        is_read = self.style.has_user_material("look.link_material") + self.style.is_real_mesh
        return switch(is_read, tidy(geometry), geometry)

    def gather_picked(self, oldest: Value, eased: Value) -> Socket:
        """Return the picked records that are on display, not yet placed."""
        inputs = self.inputs
        records = picked_records(self.history, self.present, inputs[FIRST_PICKED], inputs[LAST_PICKED], oldest, eased)
        return switch(self.style.highlighted, None, self._hide_unreached(records))

    @in_own_group("Marks")
    def draw_rings(self, picked: Socket) -> Socket:
        """Return a ring around each picked cell."""
        shape = self.style.apply_material(store_attributes(ring(), light=self.style.trace_color), PICKED)
        # Many rings are drawn smaller, or they would hide the selection.
        count = sum_field(picked, attribute("weight") > 0)
        size = self.style.highlighted * minimum(_MAX_FULL_SIZE_RINGS / count, 1) ** 0.5
        return self.instance_on_cells(store_attributes(picked, weight=attribute("weight") * size), shape)

    def gather_frontier(self, eased: Value) -> Socket:
        """Return the lit records that a spreading highlight has just reached, not yet placed."""
        records = frontier_records(self.history, self.present, self.style.highlight_front, eased)
        return switch(self.style.highlighted, None, self._hide_unreached(records))

    @in_own_group("Beads")
    def draw_beads(self, frontier: Socket) -> Socket:
        """Return a bright point on each record of the highlight's frontier."""
        radius = length(self.compute_cell_axes()[2]) * attribute("weight") * self.style.highlighted * 0.42
        beads = store_attributes(frontier, radius=radius, light=self.style.compute_lit_color(0.75))
        return self.style.apply_material(beads, LIT_LINKS)

    def color_rods(self, mesh: Socket, materials: PartMaterials = FRAME) -> Socket:
        """Give a frame's rods the line colour and their material."""
        return self.style.apply_material(store_attributes(mesh, light=self.style.line_color), materials)

    def draw_halo(self, mesh: Socket) -> Socket:
        """Turn a mesh that has its `light` to the scene camera, in a render.

        The viewport has no wide halo, since it would catch clicks and widen the selection's outline.
        """
        amount = self.inputs["view.halo"]
        light = attribute("light", "FLOAT_VECTOR") * (amount * self.inputs["look.strength"])
        mesh = store_attributes(facing_camera(mesh, self.turn), clear=compute_transmission(light), light=light)
        return switch(and_not(amount > 0, is_viewport()), None, self.shade_halo(mesh))

    def shade_halo(self, mesh: Socket) -> Socket:
        return self.style.apply_material(mesh, WIDE_HALO)

    def _hide_unreached(self, records: Socket) -> Socket:
        return store_attributes(
            records, weight=minimum(attribute("weight"), clamp(1 + self.shown - attribute("generation")))
        )

    def instance_on_cells(self, cells: Socket, shape: Socket) -> Socket:
        return place_instances(cells, shape, *(axis * attribute("weight") for axis in self.compute_cell_axes()))

    def _draw_captions(self) -> Socket:
        style = self.style
        color = switch(
            style.colors_by_radius, style.compute_measure_color(attribute("depth")), self.compute_depth_color()
        )
        legend_color = color / maximum(brightest_channel(color), 1)
        return draw_captions(
            self.inputs, style, self.compute_captioned_generation(), legend_color, self.build_legend_labels()
        )

    @in_own_group("Scenery")
    def _instance_scenery(self) -> Socket:
        return as_instances(*self.build_scenery())

    @in_own_group("Solid Scenery")
    def _instance_solid_scenery(self) -> Socket:
        return as_instances(*self.build_solid_scenery())

    def _apply_turn(self, *instances: Socket) -> Socket:
        return self.to_object_space(node("GeometryNodeRotateInstances", join(*instances), Rotation=self.turn))

    def _build_figure(self) -> Socket:
        """Return the tree's output: the figure with its captions, or one real mesh."""
        body = as_instances(*self.build_body())
        body = switch(self.fused.is_on, body, self.fused.fuse(body))
        figure = self._apply_turn(body, self._instance_scenery())
        figure = store_attributes(figure, "INSTANCE", **self.material_attributes)
        captions = self._draw_captions()
        solid_scenery = switch(self.inputs[BAKED_SCENERY], None, self._instance_solid_scenery())
        baked = self._make_real(self._apply_turn(body, solid_scenery))
        is_missing = self.inputs[PRESENT] < self.inputs[FIRST_GENERATION] - 0.5
        markers = switch(self.inputs[BAKING], self._mark_living_cells(), None)
        return switch(
            is_missing, join(switch(self.is_real, join(figure, captions), baked), markers), self._draw_notice()
        )

    @in_own_group("Markers")
    def _mark_living_cells(self) -> Socket:
        across, up, _ = self.compute_cell_axes()
        size = 2 * sqrt(length(cross(across, up)))
        markers = cell_markers(self.history, self.place_living(), self.shown, self.compute_cell_normal(), size)
        turned = node("GeometryNodeTransform", markers, Rotation=self.turn)
        return self.to_object_space(turned)

    @in_own_group("Real Mesh")
    def _make_real(self, instances: Socket) -> Socket:
        """Return one mesh with its colours on its corners, where all of Blender's exporters find them.

        Our own exports convert `light` themselves.
        """
        parts = node("GeometryNodeSeparateComponents", node("GeometryNodeRealizeInstances", instances))
        mesh = parts["Mesh"]
        keys = filter(self.inputs.__contains__, ("look.cell_material", "look.link_material", "look.skin_material"))
        is_theirs = reduce(
            add,
            (
                self.style.has_user_material(key) * node("GeometryNodeMaterialSelection", self.inputs[key])
                for key in keys
            ),
        )
        plain = [node("GeometryNodeSetMaterial", mesh, is_theirs < 0.5, each()) for each in (baked_light, baked_glaze)]
        mesh = switch(self.inputs.is_set_to("look.finish", "lit"), *plain)
        colored = store_baked_colors(mesh, "CORNER", "BYTE_COLOR")
        return switch(self.inputs[BAKING], colored, join(mesh, parts["Curve"]))

    @in_own_group("Notice")
    def _draw_notice(self) -> Socket:
        """Return the words that stand in for a generation that has been let go."""
        words = join_words("Generation", value_to_string(floor(self.inputs[PRESENT] + 1e-3)), "is not in memory")
        letters = set_material(text(words, 0.17, 0.5, (0, 0, 0), self.style.cell_color), caption())
        return self.to_object_space(as_instances(facing_camera(letters, (0, 0, 0))))


@group
def turn(turning: Bool, speed: Float, spinning: Bool, spin_x: Float, spin_y: Float) -> Socket:
    """The figure's rotation, as Euler angles."""
    return vector(spinning * spin_x, spinning * spin_y, turning * speed) * node("GeometryNodeInputSceneTime")["Seconds"]


@group
def picked_records(history: Geometry, present: Float, first: Float, last: Float, oldest: Float, eased: Bool) -> Socket:
    """The picked records from generation `first` to `last` that are on display, as points.

    Their weight makes a ring swell with its cell.
    """
    begin = first_record(history, maximum(first, floor(oldest) + 1))
    end = first_record(history, minimum(last, ceil(present)) + 1)
    records, _ = separate(gather_records(history, begin, end, present, eased), attribute("highlight") > Highlight.LIT)
    return store_attributes(records, weight=clamp(1 + present - attribute("generation")))


@group
def frontier_records(history: Geometry, present: Float, front: Float, eased: Bool) -> Socket:
    """The lit records of the two generations on either side of `front`, as points.

    Their weight peaks as the highlight's front passes them.
    """
    begin = first_record(history, maximum(floor(front), 0))
    end = first_record(history, floor(front) + 2)
    records, _ = separate(gather_records(history, begin, end, present, eased), is_lit())
    generation = attribute("generation")
    weight = clamp(1 - absolute(generation - front)) * clamp((present - generation) * 4)
    return delete(store_attributes(records, weight=weight), weight < 1e-3)
