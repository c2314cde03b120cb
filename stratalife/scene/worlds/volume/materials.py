"""The volume's materials in each finish: a cage of thin rods, and a grid on the sliced layer."""

from ...nodes.builder.groups import material
from ...nodes.builder.maths import absolute, fraction, maximum, smoothstep
from ...nodes.builder.shader import emit, geometry_attribute, local_position
from ...nodes.builder.sockets import Socket
from ...nodes.materials.ink import wash_on_paper
from ...nodes.materials.lit import wire
from ...nodes.materials.palette import SOLID_FRAME, line_color
from ...nodes.materials.parts import PartMaterials
from ...nodes.materials.viewer import nearness


@material(diffuse_color=SOLID_FRAME)
def cage() -> Socket:
    return emit(smoothstep(-1.6, 1.6, nearness(local_position()), 0.1, 0.55) * line_color())


@material(diffuse_color=(0.02, 0.08, 0.4, 0.35), roughness=1)
def layer_grid() -> Socket:
    offset_in_cell = absolute(fraction(geometry_attribute("cells", "Vector")) * 2 - 1)
    x, y, z = (offset_in_cell * geometry_attribute("along", "Vector")).xyz()
    return emit(line_color() * 0.3, (maximum(maximum(x, y), z) > 0.94) * 0.5)


@material(diffuse_color=SOLID_FRAME)
def ink_cage() -> Socket:
    return emit(wash_on_paper(line_color(), smoothstep(-1.6, 1.6, nearness(local_position()), 0.3, 0.9)))


CAGE = PartMaterials(cage, ink_cage, wire)
LAYER_GRID = PartMaterials(layer_grid, layer_grid, layer_grid)
