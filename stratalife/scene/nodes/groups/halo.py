"""The disc that carries a halo in a render.

A sphere around the figure would serve every view, but each ray would cross it twice, and it would catch clicks.
"""

from ..builder.geometry import position, rotate_vector, scene_camera, set_position, store_attributes
from ..builder.groups import Float, Geometry, Int, Vector, group
from ..builder.maths import cross, length, maximum, normalize, sqrt, vector
from ..builder.sockets import Socket, node
from ..materials.halo import AURA_RADIUS, aura_falloff

HALO_RINGS = 64, 25
"""The sides of a halo's rings, and their number."""


@group
def camera_axes(turn: Vector) -> dict[str, Socket]:
    """Right, up and toward the scene camera, in the turning figure's own axes, and how far off the camera is."""
    camera = scene_camera()
    toward = rotate_vector(normalize(camera["Location"]), turn, invert=True)
    camera_up = node("FunctionNodeTransformDirection", (0, 1, 0), camera["Transform"])
    right = normalize(cross(rotate_vector(camera_up, turn, invert=True), toward))
    return {"Right": right, "Up": cross(toward, right), "Toward": toward, "Distance": length(camera["Location"])}


@group
def facing_camera(flat: Geometry, turn: Vector) -> Socket:
    """A mesh whose Z axis is turned to the scene camera."""
    axes = camera_axes(turn)
    x, y, z = position().xyz()
    return set_position(flat, axes["Right"] * x + axes["Up"] * y + axes["Toward"] * z)


@group
def rings(sides: Int, count: Int) -> dict[str, Socket]:
    """A mesh of rings about the Z axis, with fields for each point's direction and its ring, from 0 to 1."""
    return {
        "Mesh": node("GeometryNodeMeshCylinder", sides, count - 1, Depth=1, fill_type="NONE"),
        "Outward": normalize(position() * (1, 1, 0)),
        "Across": position().xyz()[2] + 0.5,
    }


@group
def aura(color: Vector, turn: Vector, behind: Float) -> Socket:
    """A disc so far behind the centre, with the light of the lines of sight that meet it."""
    disc = rings(*HALO_RINGS)
    miss = disc["Across"] * AURA_RADIUS
    distance = maximum(camera_axes(turn)["Distance"], AURA_RADIUS * 1.05)
    radius = miss * (distance + behind) / sqrt(distance**2 - miss**2)
    mesh = store_attributes(disc["Mesh"], light=color * aura_falloff(miss))
    return set_position(mesh, disc["Outward"] * radius - vector(0, 0, behind))
