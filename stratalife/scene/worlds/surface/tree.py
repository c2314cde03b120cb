"""Life on a mesh: the present on its faces, and the past sinking inside or growing outward."""

from ....recipe.worlds.surface import SURFACE_HORIZON, SurfaceType
from ...nodes.builder.geometry import (
    as_instances,
    attribute,
    index_switch,
    position,
    remove_attributes,
    rotate_vector,
    sample_index,
    scene_camera,
    set_position,
    store_attributes,
    switch,
    transform,
)
from ...nodes.builder.maths import and_not, clamp, cross, dot, length, maximum, minimum, mix, sqrt, vector
from ...nodes.builder.sockets import Socket, Value, node
from ...nodes.formulas.window import window_aim
from ...nodes.groups.cells import place_variants
from ...nodes.groups.empty_tiles import EmptyTiles
from ...nodes.groups.inputs import TreeInputs
from ...nodes.groups.shells import Shells
from ...storage.inputs import BINDING_OBJECT, SKIN_OBJECT
from ..stacked_tree import StackedTree
from .formulas import surface_cover
from .groups import TILE_CORNERS, followed_skin, get_vector, polygon_tile
from .materials import FACE_POINTS, FACE_SKIN, FACE_SOLIDS, FACE_TILES, SURFACE_DIMMED, SURFACE_LINKS

TILE_LIFT = 0.08
"""How far living tiles float above the skin, in cell widths."""
_PRESENT_DEPTH = 1.001


class SurfaceTree(StackedTree):
    """It works in the skin's unit space, and moves the finished figure to the surface's own."""

    world_type = SurfaceType
    cell_materials = FACE_TILES, FACE_SOLIDS, FACE_SOLIDS, FACE_POINTS
    link_materials = SURFACE_LINKS, SURFACE_DIMMED
    present_depth = _PRESENT_DEPTH
    needs_link_origins = True

    def __init__(self, inputs: TreeInputs) -> None:
        super().__init__(inputs)
        skin = node("GeometryNodeObjectInfo", inputs[SKIN_OBJECT])
        self.middle = skin["Location"]
        self.radius = skin["Scale"].xyz()[0]
        self.rest_skin = skin["Geometry"]
        source = node("GeometryNodeObjectInfo", inputs["view.source"])["Geometry"]
        binding = node("GeometryNodeObjectInfo", inputs[BINDING_OBJECT])["Geometry"]
        followed = followed_skin(self.rest_skin, source, binding, self.middle, self.radius)
        self.skin = followed["Skin"]
        self.is_following = followed["Following"]

        facts = sample_index(self.rest_skin, get_vector("surface"), 0, "FACE")
        self.cell_width, self.is_sheet, self.cell_count = facts.xyz()
        self.is_lifted = index_switch(inputs["view.past"], [self.is_sheet, 0.0, 0.0, 1.0, 0.0])
        self.has_no_past = inputs.is_set_to("view.past", "nowhere")
        self.window = window_aim(*(inputs[f"view.{name}"] for name in ("window", "window_right", "window_up", "skin")))
        self.horizon = switch(inputs["view.horizon"] > 0, SURFACE_HORIZON, inputs["view.horizon"])
        self.shells = Shells(self.present, self.horizon, inputs["view.gradient"])

    def compute_depth(self, generation: Socket) -> Socket:
        return self.shells.compute_radius(generation)

    def compute_oldest_visible(self) -> Socket:
        oldest = self.shells.find_smallest(self.inputs["view.smallest_shell"])
        return switch(self.has_no_past, oldest, self.present + 1)

    def to_unit_space(self, place: Socket) -> Socket:
        return (place - self.middle) / self.radius

    def locate_camera(self) -> Socket:
        return rotate_vector(self.to_unit_space(scene_camera()["Location"]), self.turn, invert=True)

    def compute_position(self) -> Socket:
        """A point of a link lies between what its parent and its child would give."""
        depth = attribute("depth")
        child = attribute("record", "INT")
        parent = attribute("origin", "INT")
        parent_share = clamp(
            sample_index(self.history, attribute("generation", "INT"), child) - attribute("generation")
        )
        on_surface = self.to_unit_space(position())

        normal, parent_normal = (
            self._read_face(self.rest_skin, get_vector("outward"), record) for record in (child, parent)
        )
        # On a surface with one side, a link may cross the seam where the normals flip.
        parent_normal *= 1 - 2 * (dot(normal, parent_normal) < 0)
        lifted = on_surface + mix(normal, parent_normal, parent_share) * (depth * self.inputs["view.lift"] + 0.003)

        cores = [sample_index(self.history, get_vector("core"), record) for record in (child, parent)]
        core = switch(self.inputs.is_set_to("view.past", "centre"), mix(cores[0], cores[1], parent_share), (0, 0, 0))
        is_present = clamp((depth - 1) / (_PRESENT_DEPTH - 1))
        bulge = switch(self.has_no_past, 0.0, self._read_face(self.rest_skin, attribute("bulge"), child))
        sunk = mix(core, on_surface, depth) + normal * (is_present * (TILE_LIFT * self.cell_width + bulge))

        at_rest = switch(self.is_lifted, sunk, lifted)
        motions = [self._read_face(self.skin, attribute("motion", "FLOAT4X4"), record) for record in (child, parent)]
        moved = [node("FunctionNodeTransformPoint", at_rest, motion) for motion in motions]
        return switch(self.is_following, at_rest, mix(moved[0], moved[1], parent_share))

    def place_geometry(self, geometry: Socket, position: Socket) -> Socket:
        """Materials get `outward`, which is longer nearer to the skin, to tell the near side from the far."""
        nearness = mix(attribute("depth"), 0, maximum(self.is_lifted, self.is_sheet)) + 0.01
        outward = self._read_face(self.skin, get_vector("outward"), attribute("record", "INT")) * nearness
        return remove_attributes(set_position(store_attributes(geometry, outward=outward), position), "origin")

    def compute_cell_axes(self) -> tuple[Socket, Socket, Socket]:
        across, up = (
            self._read_face(self.skin, get_vector(name), attribute("record", "INT")) for name in ("across", "up")
        )
        normal = cross(across, up)
        # Past cells lie closer together as they sink.
        scale = switch(self.is_lifted, mix(0.15, 1, attribute("depth")), 1.0)
        return across * scale, up * scale, normal * (scale / sqrt(length(normal)))

    def compute_cell_normal(self) -> Socket:
        return self._read_face(self.skin, get_vector("outward"), attribute("record", "INT"))

    def compute_link_radius(self) -> Socket:
        # As on the sphere, links follow the cells' width only loosely, or fine meshes would hide them.
        return mix(0.35, 1, attribute("depth") ** 0.7) * (0.0019 * (self.cell_width / 0.04) ** 0.75)

    def compute_depth_color(self) -> Socket:
        # A skeleton is crowded, so the spectrum's white heat would flood it.
        return self.style.sample_spectrum(mix(0.045 * self.style.glowing, 1, attribute("depth")))

    def get_material_attributes(self) -> dict[str, Value]:
        shape = vector(maximum(self.is_lifted, self.has_no_past), self.is_sheet, self.inputs["view.halo"])
        return {**super().get_material_attributes(), "window": self.window, "shape": shape}

    def build_tile(self, dome: Value = 0, smoothness: int = 8) -> Socket:
        """Return an instance for each number of corners."""
        is_solid = self.inputs.is_set_to("look.finish", "lit")
        shapes = as_instances(*(polygon_tile(corners, is_solid, smoothness) for corners in TILE_CORNERS))
        return self.style.apply_material(shapes, FACE_TILES, "look.cell_material")

    def build_plain_tile(self) -> Socket:
        return self.build_tile(smoothness=2)

    def instance_cell_shape(self, cells: Socket, shape: Socket) -> Socket:
        corners = self._read_face(self.skin, attribute("corners"), attribute("record", "INT"))
        variant = minimum(corners - TILE_CORNERS[0], len(TILE_CORNERS) - 1)
        tiles = place_variants(
            cells, shape, variant, *(axis * attribute("weight") for axis in self.compute_cell_axes())
        )
        return switch(self.inputs.is_set_to("look.cells", "tiles"), super().instance_cell_shape(cells, shape), tiles)

    def build_scenery(self) -> list[Socket]:
        skin = switch(self.inputs["view.skin"], None, self.shade_skin(self.style.store_body(self.skin)))
        return [switch(self.has_thick_tiles, skin, self.thick_tiles)]

    def shade_skin(self, skin: Socket) -> Socket:
        return self.style.apply_material(skin, FACE_SKIN)

    def lay_out_empty_tiles(self) -> EmptyTiles:
        centre, outward = (
            rotate_vector(rotate_vector(get_vector(name), self.turn), scene_camera()["Rotation"], invert=True)
            for name in ("centre", "outward")
        )
        facing = outward.xyz()[2]
        is_bowl = and_not(self.has_thick_tiles * (facing < 0), self.is_sheet)
        is_closed = maximum(self.is_lifted, self.has_no_past)
        cover = maximum(maximum(surface_cover(centre, outward, self.window), is_closed), is_bowl)
        return EmptyTiles(self.skin, cover, get_vector("outward"), facing, is_closed)

    def build_solid_scenery(self) -> list[Socket]:
        return [self.draw_loose_tiles()]

    def compute_grain(self) -> Socket:
        return self.cell_width * 0.1

    def to_object_space(self, instances: Socket) -> Socket:
        return transform(instances, Translation=self.middle, Scale=self.radius)

    def _read_face(self, skin: Socket, field: Socket, record: Socket) -> Socket:
        return sample_index(skin, field, sample_index(self.history, attribute("cell", "INT"), record), "FACE")
