"""The materials of captions."""

from ..builder.groups import material
from ..builder.maths import vector
from ..builder.shader import (
    convert_space,
    emit,
    geometry_attribute,
    is_camera_ray,
    local_position,
    show_only_where,
)
from ..builder.sockets import Socket, node
from .viewer import toward_viewer


def _build_caption_shader() -> Socket:
    return emit(geometry_attribute("light", "Vector"), is_camera_ray() * (1 - geometry_attribute("clear")))


@material(diffuse_color=(1, 1, 1, 1))
def caption() -> Socket:
    return _build_caption_shader()


@material()
def eevee_caption() -> dict[str, Socket]:
    return {"CYCLES": node("ShaderNodeBsdfTransparent"), "EEVEE": _build_caption_shader()}


@material()
def caption_portal() -> dict[str, Socket]:
    """Moves a camera ray along itself by the depth `ahead`, and then along Z by `jump`."""
    direction = -toward_viewer()
    along = direction * (geometry_attribute("ahead") / -direction.xyz()[2])
    target = local_position() + along + vector(0, 0, geometry_attribute("jump"))
    portal = node("ShaderNodeBsdfRayPortal", Position=convert_space(target, "OBJECT", "WORLD", "POINT"))
    return {"CYCLES": show_only_where(is_camera_ray(), portal), "EEVEE": node("ShaderNodeBsdfTransparent")}
