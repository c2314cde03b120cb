"""The volume's materials in each finish: a cage of thin rods, and a grid on the sliced layer."""

from ...nodes.builder.groups import material
from ...nodes.builder.maths import absolute, dot, exp, fraction, maximum, smoothstep
from ...nodes.builder.shader import emit, geometry_attribute, geometry_output, local_position, show_only_where
from ...nodes.builder.sockets import Socket, node
from ...nodes.materials.halo import aura_light
from ...nodes.materials.ink import wash_on_paper
from ...nodes.materials.light import get_body, light_on_body, shine, stand_in_for_figure
from ...nodes.materials.lit import wire_frame
from ...nodes.materials.palette import CELLS, RODS, SKIN, line_color
from ...nodes.materials.parts import PartMaterials
from ...nodes.materials.viewer import miss_distance, nearness

_BAND_COLORS = [
    (3, 2.2, 0.8),
    (2.6, 0.7, 0.1),
    (1.3, 0.1, 0.2),
    (0.4, 0.06, 0.7),
    (0.1, 0.2, 1.4),
    (0.3, 1, 2.4),
    (1.3, 2.3, 3),
]


def band() -> Socket:
    """Seen only in Solid shading, which has one colour for each material."""
    return node("ShaderNodeBsdfTransparent")


BANDS = [
    material(CELLS, suffix=f" {number}", diffuse_color=(*color, 1), follows=f"look.color_{number}")(band)
    for number, color in enumerate(_BAND_COLORS, start=1)
]
"""From the deepest cells to the most exposed."""


def compute_cloud_light(facing: Socket) -> tuple[Socket, Socket]:
    """Return the core's glow on the back of a ball, and the body's opacity, which thins toward its outline."""
    body = smoothstep(0.1, 0.8, facing) * get_body()
    core = geometry_attribute("core", "Vector") * (exp(miss_distance() / -0.13) * facing)
    return core + aura_light() * body, body


@material(SKIN, is_lamp=True, diffuse_color=(0, 0, 0, 0), surface_render_method="BLENDED")
def cloud_body() -> Socket:
    """The back of a ball inside the cloud."""
    facing = dot(geometry_output("Normal"), geometry_output("Incoming"))
    back = light_on_body(*compute_cloud_light(facing))
    return stand_in_for_figure(show_only_where(geometry_output("Backfacing"), back))


@material(RODS)
def cage() -> Socket:
    return shine(smoothstep(-1.6, 1.6, nearness(local_position()), 0.1, 0.55) * line_color())


@material(SKIN, diffuse_color=(0.02, 0.08, 0.4, 0.35))
def layer_grid() -> Socket:
    offset_in_cell = absolute(fraction(geometry_attribute("cells", "Vector")) * 2 - 1)
    x, y, z = (offset_in_cell * geometry_attribute("along", "Vector")).xyz()
    return emit(line_color() * 0.3, (maximum(maximum(x, y), z) > 0.94) * 0.5)


@material(RODS)
def ink_cage() -> Socket:
    return emit(wash_on_paper(line_color(), smoothstep(-1.6, 1.6, nearness(local_position()), 0.3, 0.9)))


CLOUD_BODY = PartMaterials(cloud_body, None, None)
CAGE = PartMaterials(cage, ink_cage, wire_frame)
LAYER_GRID = PartMaterials(layer_grid, layer_grid, layer_grid)
