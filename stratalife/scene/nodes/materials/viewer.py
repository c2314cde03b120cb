"""Where the viewer is, and a key light that materials fake from there. Only the lit finish needs a real lamp."""

from ..builder.groups import Vector, group
from ..builder.maths import cross, dot, length, minimum, normalize, smoothstep, vector
from ..builder.shader import convert_space, geometry_output, local_position
from ..builder.sockets import Socket


@group
def key_light(seen: Vector) -> Socket:
    """The faked key light, from 0.3 to 1, on a surface whose normal is given as right, up and toward the viewer."""
    return smoothstep(-0.7, 0.9, dot(seen, (-0.65, 0.7, 0.3)), 0.3, 1)


@group
def seen_from_viewer(direction: Vector) -> dict[str, Socket]:
    """A direction in world space, as its parts to the right, up and toward the viewer, and the light on it.

    The light needs a direction of length 1.
    """
    right, up, _ = convert_space(direction, "WORLD", "CAMERA").xyz()
    facing = dot(direction, geometry_output("Incoming"))
    seen = vector(right, up, facing)
    return {"Seen": seen, "Facing": facing, "Key": key_light(seen)}


def seen_in_object_space(direction: Socket | tuple[float, ...]) -> Socket:
    """Return `seen_from_viewer` for a direction of any length in the shaded object's own space."""
    return seen_from_viewer(normalize(convert_space(direction, "OBJECT", "WORLD")))


def outline_shading() -> Socket:
    """Return a factor that darkens a glowing surface toward its outline, so that a tube looks round."""
    return 0.2 + 0.8 * dot(geometry_output("Normal"), geometry_output("Incoming"))


def toward_viewer() -> Socket:
    """Return the unit vector toward the viewer, in the shaded object's own space."""
    return normalize(convert_space(geometry_output("Incoming"), "WORLD", "OBJECT"))


def nearness(point: Socket) -> Socket:
    """Return how much nearer the viewer a point is than the centre."""
    return dot(point, toward_viewer())


def viewer_position() -> Socket:
    """Return the viewer's position in the shaded object's own space."""
    return convert_space((0, 0, 0), "CAMERA", "OBJECT", "POINT")


def front_miss_distance() -> Socket:
    """Return how far the line of sight passes from the centre, if the centre is ahead of the viewer."""
    return length(cross(local_position(), toward_viewer()))


@group
def miss_distance() -> Socket:
    """How far the line of sight passes from the centre. One that leads away from it is nearest at the viewer."""
    return length(vector(front_miss_distance(), minimum(nearness(viewer_position()), 0), 0))
