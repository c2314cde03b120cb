"""The ground under a lit figure."""

from ..builder.groups import material
from ..builder.maths import length, smoothstep
from ..builder.shader import choose_shader, emit, geometry_output, local_position, show_only_where
from ..builder.sockets import Socket, node


@material(diffuse_color=(0, 0, 0, 0))
def ground() -> Socket:
    """A disc in its object's colour, which fades into the background and cannot be seen from below."""
    color = node("ShaderNodeObjectInfo")["Color"]
    radius = length(local_position())
    # Fading to transparent instead would leave a ring in the denoiser's picture.
    faded = choose_shader(smoothstep(0.4, 0.95, radius), node("ShaderNodeBsdfDiffuse", color), emit(color))
    return show_only_where((radius < 1) * (1 - geometry_output("Backfacing")), faded)
