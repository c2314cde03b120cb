"""The material of captions."""

from ..nodes.groups import material
from ..nodes.shading import emit, own, seen_by_camera
from ..nodes.sockets import Socket


@material(diffuse_color=(1, 1, 1, 1))
def caption() -> Socket:
    return emit(own("light", "Vector"), seen_by_camera())
