"""The material of captions."""

from ..builder.groups import material
from ..builder.shader import emit, geometry_attribute, is_camera_ray
from ..builder.sockets import Socket


@material(diffuse_color=(1, 1, 1, 1))
def caption() -> Socket:
    return emit(geometry_attribute("light", "Vector"), is_camera_ray())
