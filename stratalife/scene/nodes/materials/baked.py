"""The materials of a real mesh. They are plain enough for exporters to understand."""

from ..builder.groups import material
from ..builder.shader import geometry_attribute
from ..builder.sockets import Socket, node

COLOR_ATTRIBUTE = "displayColor"
"""The name under which USD's viewers show a colour without a material."""


@material()
def baked_light() -> Socket:
    """A colour that goes straight to the output is unlit in glTF. USD knows only the Principled BSDF, linked or not."""
    color = geometry_attribute(COLOR_ATTRIBUTE, "Color")
    node("ShaderNodeBsdfPrincipled", (0, 0, 0), Roughness=1, Emission_Color=color, Emission_Strength=1)
    return node("ShaderNodeVertexColor", layer_name=COLOR_ATTRIBUTE)


@material()
def baked_glaze() -> Socket:
    return node("ShaderNodeBsdfPrincipled", geometry_attribute(COLOR_ATTRIBUTE, "Color"), Roughness=0.35)
