"""Where the viewer is, and a key light that materials fake from there. Only the lit finish needs a real lamp.

In a geometry tree the viewer is the scene camera, on geometry that has been through `with_viewer`.
"""

from ..builder.geometry import rotate_vector, scene_camera, store_attributes
from ..builder.groups import Geometry, Vector, group
from ..builder.maths import cross, dot, length, minimum, normalize, smoothstep, vector
from ..builder.shader import convert_space, geometry_attribute, geometry_output, local_position
from ..builder.sockets import Socket, Value, is_geometry_tree


@group
def with_viewer(geometry: Geometry, location: Vector, turn: Vector) -> Socket:
    """Geometry that knows the scene camera's location, and its right and up, in the turning figure's own axes."""
    right, up = (
        rotate_vector(rotate_vector(axis, scene_camera()["Rotation"]), turn, invert=True)
        for axis in (vector(1, 0, 0), vector(0, 1, 0))
    )
    return store_attributes(geometry, viewer=location, viewer_right=right, viewer_up=up)


@group
def key_light(seen: Vector) -> Socket:
    """The faked key light, from 0.3 to 1, on a surface whose normal is given as right, up and toward the viewer."""
    return smoothstep(-0.7, 0.9, dot(seen, (-0.65, 0.7, 0.3)), 0.3, 1)


@group
def seen_from_viewer(direction: Vector) -> dict[str, Socket]:
    """A direction in world space, as its parts to the right, up and toward the viewer, and the light on it.

    The light needs a direction of length 1.
    """
    if is_geometry_tree():
        right, up = (dot(direction, geometry_attribute(name, "Vector")) for name in ("viewer_right", "viewer_up"))
        facing = dot(direction, toward_viewer())
    else:
        right, up, _ = convert_space(direction, "WORLD", "CAMERA").xyz()
        facing = dot(direction, geometry_output("Incoming"))
    seen = vector(right, up, facing)
    return {"Seen": seen, "Facing": facing, "Key": key_light(seen)}


def to_world_space(direction: Value) -> Value:
    """Convert a direction in the shaded object's own space. A geometry tree has no other space."""
    return direction if is_geometry_tree() else convert_space(direction, "OBJECT", "WORLD")


def seen_in_object_space(direction: Socket | tuple[float, ...]) -> Socket:
    """Return `seen_from_viewer` for a direction of any length in the shaded object's own space."""
    return seen_from_viewer(normalize(to_world_space(direction)))


def outline_shading() -> Socket:
    """Return a factor that darkens a glowing surface toward its outline, so that a tube looks round."""
    return 0.2 + 0.8 * dot(geometry_output("Normal"), geometry_output("Incoming"))


def toward_viewer() -> Socket:
    """Return the unit vector toward the viewer, in the shaded object's own space."""
    if is_geometry_tree():
        return normalize(viewer_position() - local_position())
    return normalize(convert_space(geometry_output("Incoming"), "WORLD", "OBJECT"))


def nearness(point: Socket) -> Socket:
    """Return how much nearer the viewer a point is than the centre."""
    return dot(point, toward_viewer())


def viewer_position() -> Socket:
    """Return the viewer's position in the shaded object's own space."""
    if is_geometry_tree():
        return geometry_attribute("viewer", "Vector")
    return convert_space((0, 0, 0), "CAMERA", "OBJECT", "POINT")


def front_miss_distance() -> Socket:
    """Return how far the line of sight passes from the centre, if the centre is ahead of the viewer."""
    return length(cross(local_position(), toward_viewer()))


@group
def miss_distance() -> Socket:
    """How far the line of sight passes from the centre. One that leads away from it is nearest at the viewer."""
    return length(vector(front_miss_distance(), minimum(nearness(viewer_position()), 0), 0))
