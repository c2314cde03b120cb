"""The material of an exported frame."""

from ..nodes.groups import material
from ..nodes.sockets import Socket, node

COLOR = "displayColor"
"""The name under which USD's viewers show a colour without a material."""


@material()
def baked() -> Socket:
    return node("ShaderNodeBsdfPrincipled", node("ShaderNodeVertexColor", layer_name=COLOR), Roughness=0.6)
