"""Where the viewer is, and the light painted from there. Only the lit finish needs a lamp."""

from ..nodes.groups import Vector, group
from ..nodes.maths import cross, dot, length, minimum, normalize, smoothstep, vector
from ..nodes.shading import convert, local_position, surface
from ..nodes.sockets import Socket


@group
def seen_from_viewer(direction: Vector) -> dict[str, Socket]:
    """A direction in world space, as its parts to the right, up and toward the viewer, and the light on it."""
    unit = normalize(direction)
    right, up = (dot(unit, normalize(convert(axis, "CAMERA", "WORLD"))) for axis in [(1, 0, 0), (0, 1, 0)])
    facing = dot(unit, surface("Incoming"))
    key = smoothstep(-0.7, 0.9, -0.65 * right + 0.7 * up + 0.3 * facing, 0.3, 1)
    return {"Right": right, "Up": up, "Facing": facing, "Key": key}


def seen(local: Socket | tuple[float, ...]) -> Socket:
    """`seen_from_viewer` for a direction in the shaded object's own space."""
    return seen_from_viewer(convert(local, "OBJECT", "WORLD"))


def roundness() -> Socket:
    """Darkens a glowing surface toward its outline, so that a tube looks round."""
    return 0.2 + 0.8 * dot(surface("Normal"), surface("Incoming"))


def toward_viewer() -> Socket:
    """In the shaded object's own space."""
    return normalize(convert(surface("Incoming"), "WORLD", "OBJECT"))


def nearness(point: Socket) -> Socket:
    """How much nearer the viewer a point is than the centre."""
    return dot(point, toward_viewer())


def viewer_position() -> Socket:
    """In the shaded object's own space."""
    return convert((0, 0, 0), "CAMERA", "OBJECT", "POINT")


@group
def miss_distance() -> Socket:
    """How far the line of sight passes from the centre. One that leads away from it is nearest at the viewer."""
    toward = toward_viewer()
    return length(vector(length(cross(local_position(), toward)), minimum(dot(viewer_position(), toward), 0), 0))
