"""The ground under a lit figure."""

from ..builder.groups import material
from ..builder.maths import length, smoothstep
from ..builder.shader import emit, geometry_output, local_position, show_only_where
from ..builder.sockets import Socket, node
from .palette import SOLID_UNSEEN


@material(diffuse_color=SOLID_UNSEEN)
def ground() -> Socket:
    """A disc in its object's colour, which fades into the background and cannot be seen from below."""
    color = node("ShaderNodeObjectInfo")["Color"]
    radius = length(local_position())
    # Fading to transparent instead would leave a ring in the denoiser's picture.
    faded = node(
        "ShaderNodeMixShader", smoothstep(0.4, 0.95, radius), node("ShaderNodeBsdfDiffuse", color), emit(color)
    )
    return show_only_where((radius < 1) * (1 - geometry_output("Backfacing")), faded)
