"""The ground under a lit figure."""

from ..builder.groups import material
from ..builder.maths import length, smoothstep
from ..builder.shader import emit, geometry_output, local_position, only_where
from ..builder.sockets import Socket, node
from .palette import SOLID_UNSEEN


@material(diffuse_color=SOLID_UNSEEN)
def ground() -> Socket:
    """In its object's colour. It fades into the background, and cannot be seen from below."""
    color, out = node("ShaderNodeObjectInfo")["Color"], length(local_position())
    # Fading to transparent instead would leave a ring in the denoiser's picture.
    faded = node("ShaderNodeMixShader", smoothstep(0.4, 0.95, out), node("ShaderNodeBsdfDiffuse", color), emit(color))
    return only_where((out < 1) * (1 - geometry_output("Backfacing")), faded)
