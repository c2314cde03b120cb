"""The glowing volume: a cage of thin rods, and a grid on the sliced layer."""

from ...nodes.groups import material
from ...nodes.maths import absolute, fraction, maximum, smoothstep
from ...nodes.shading import emit, local_position, own
from ...nodes.sockets import Socket
from ..palette import SOLID_FRAME, line_color
from ..viewer import nearness


@material(diffuse_color=SOLID_FRAME)
def cage() -> Socket:
    return emit(smoothstep(-1.6, 1.6, nearness(local_position()), 0.1, 0.55) * line_color())


@material(diffuse_color=(0.02, 0.08, 0.4, 0.35), roughness=1)
def layer_grid() -> Socket:
    x, y, z = (absolute(fraction(own("cells", "Vector")) * 2 - 1) * own("along", "Vector")).xyz()
    return emit(line_color() * 0.3, (maximum(maximum(x, y), z) > 0.94) * 0.5)
