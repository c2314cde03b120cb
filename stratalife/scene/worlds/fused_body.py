"""A figure's cells and links as one fused body."""

from ..nodes.builder.geometry import as_instances, attribute, index_switch, separate, store_attributes, switch
from ..nodes.builder.groups import in_own_group, material
from ..nodes.builder.maths import and_not, maximum
from ..nodes.builder.shader import emit, geometry_attribute
from ..nodes.builder.sockets import Socket, node
from ..nodes.groups.fusing import colored_body, fused_surface, strand_balls
from ..nodes.groups.inputs import TreeInputs
from ..nodes.groups.style import Style
from ..nodes.materials.glow import solid_shade
from ..nodes.materials.ink import shade_ink
from ..nodes.materials.light import shine
from ..nodes.materials.lit import wire
from ..nodes.materials.palette import LINKS
from ..nodes.materials.parts import PartMaterials
from ..storage.inputs import BAKED_LINKS

_FINEST_VOXEL = 0.0055
"""At medium detail, in a figure that is 2 across. A finer one would take too much time and memory."""


class FusedBody:
    """While it `is_on`, a tree draws cells and links as balls, which `fuse` then melts together."""

    def __init__(self, inputs: TreeInputs, style: Style, grain: Socket, is_draft: Socket) -> None:
        """`grain` is the size of the smallest form. It must not change as the figure plays, or the body would boil."""
        self._inputs = inputs
        self._style = style
        wants_lines = inputs.is_set_to(BAKED_LINKS, "curves") + inputs.is_set_to(BAKED_LINKS, "none")
        self.is_on = and_not(inputs["look.fused"], wants_lines)
        fineness = switch(is_draft, index_switch(inputs["view.detail"], [0.6, 1.0, 1.6]), 0.32)
        self._voxel = maximum(grain, _FINEST_VOXEL) / fineness
        self._swell = inputs["look.smoothness"] * grain * 3

    def list_strand_balls(self, curves: Socket, thickness: float) -> Socket:
        return strand_balls(curves, self._voxel, self._inputs["look.thickness"] * thickness)

    @in_own_group("Fused Body")
    def fuse(self, body: Socket) -> Socket:
        """Whatever is no ball, such as a picked cell's ring, stays as it is."""
        inputs = self._inputs
        style = self._style
        parts = node("GeometryNodeSeparateComponents", node("GeometryNodeRealizeInstances", body))
        balls, beads = separate(parts["Point Cloud"], attribute("ball") > 0)
        has_cell_material, has_link_material = map(
            style.has_user_material, ("look.cell_material", "look.link_material")
        )
        mesh = fused_surface(balls, self._voxel, self._swell)
        mesh = colored_body(mesh, balls, self._voxel, has_cell_material + has_link_material + style.is_real_mesh)
        mesh = style.apply_material(mesh, PartMaterials(glowing_body, ink_body, wire), "look.link_material")
        on_cells = node("GeometryNodeSetMaterial", mesh, attribute("on_cell") > 0.5, inputs["look.cell_material"])
        drawn = as_instances(switch(has_cell_material, mesh, on_cells), parts["Mesh"], beads)
        bare = store_attributes(node("GeometryNodePointsToVertices", balls), swell=self._swell)
        return switch(inputs.is_set_to(BAKED_LINKS, "balls"), drawn, as_instances(bare))


@material(LINKS)
def glowing_body() -> Socket:
    return shine(geometry_attribute("light", "Vector") * solid_shade())


@material(LINKS)
def ink_body() -> Socket:
    return emit(shade_ink(geometry_attribute("light", "Vector")))
