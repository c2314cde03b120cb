"""The material of an exported frame."""

from ..builder.groups import material
from ..builder.sockets import Socket, node

COLOR_ATTRIBUTE = "displayColor"
"""The name under which USD's viewers show a colour without a material."""


@material()
def baked() -> Socket:
    return node("ShaderNodeBsdfPrincipled", node("ShaderNodeVertexColor", layer_name=COLOR_ATTRIBUTE), Roughness=0.6)
