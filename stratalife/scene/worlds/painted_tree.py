"""A tree that can work out the glow on vertices, for the scene camera alone, in place of for each ray.

Each world that has one keeps all of that in a subclass of its own tree. What that does not know falls back to shaders.
"""

from mathutils import Vector

from ..nodes.builder.geometry import (
    attribute,
    is_viewport,
    store_attributes,
    switch,
)
from ..nodes.builder.groups import (
    in_own_group,
)
from ..nodes.builder.maths import and_not
from ..nodes.builder.sockets import Socket, Value
from ..nodes.groups.inputs import TreeInputs
from ..nodes.materials.parts import (
    OPAQUE_HALO,
)
from ..nodes.materials.viewer import with_viewer
from ..storage.inputs import (
    PAINTED,
    PAINTED_BACKGROUND,
)
from .placement import Placement
from .tree import FigureTree


class PaintedTree(FigureTree):
    @classmethod
    def can_paint(cls, placement: Placement, camera: Vector) -> bool:
        """Return whether painting would give the same picture, for a camera at this point of the figure's own space."""
        inputs = placement.inputs
        is_reshaped = any(inputs[f"look.{name}"] for name in ("fused", "height_by_age", "random_turn", "random_offset"))
        return inputs["look.finish"] == "glow" and not (inputs["view.real_mesh"] or is_reshaped)

    def __init__(self, inputs: TreeInputs) -> None:
        super().__init__(inputs)
        self.is_painted = and_not(inputs[PAINTED], is_viewport())

    @in_own_group("Shader Inputs")
    def with_shader_inputs(self, geometry: Socket, **attributes: Value) -> Socket:
        """Store on points all that a material's formulas read, and these attributes, so that nodes can paint them."""
        geometry = with_viewer(geometry, self.locate_camera(), self.turn)
        return store_attributes(geometry, **self.material_attributes, **attributes)

    def shade_halo(self, mesh: Socket) -> Socket:
        """With the background painted into the halo, rays end there."""
        with_background = attribute("light", "FLOAT_VECTOR") + self.style.background * attribute("clear")
        opaque = self.style.apply_material(store_attributes(mesh, light=with_background), OPAQUE_HALO)
        return switch(self.inputs[PAINTED_BACKGROUND], super().shade_halo(mesh), opaque)
