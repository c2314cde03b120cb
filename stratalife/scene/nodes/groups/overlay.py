"""Laying flat geometry over the scene camera's picture. Its unit is half the picture's shorter side."""

from ...storage.inputs import CAMERA_INPUTS, NO_FOCUS_OBJECT
from ..builder.geometry import (
    as_instances,
    is_viewport,
    join,
    scene_camera,
    set_material,
    store_attributes,
    switch,
    transform,
)
from ..builder.groups import Float, Geometry, Vector, group
from ..builder.maths import and_not, maximum, minimum, mix, vector
from ..builder.sockets import Socket, node
from ..materials.captions import caption, caption_portal, eevee_caption
from .inputs import TreeInputs

_HIDING_DISTANCE = 20
"""How far behind the camera Cycles' captions lie under depth of field, in focus distances."""


def measure_picture(inputs: TreeInputs) -> Socket:
    """Return the picture's Corner, in the overlay's units."""
    width, height, pixel_width, pixel_height = (
        inputs[CAMERA_INPUTS[f"render.{name}_{axis}"]] for name in ("resolution", "pixel_aspect") for axis in "xy"
    )
    width, height = width * pixel_width, height * pixel_height
    return vector(width, height, 0) / minimum(width, height)


def lay_over_picture(inputs: TreeInputs, flat: Socket) -> Socket:
    """Return the geometry as an instance in front of the scene camera, with its materials."""

    def read(name: str) -> Socket:
        return inputs[CAMERA_INPUTS[f"camera.data.{name}"]]

    lens_values = map(read, ["type", "lens", "ortho_scale", "sensor_fit", "sensor_width", "sensor_height"])
    view = picture(measure_picture(inputs), *lens_values)
    shifted = transform(flat, Translation=vector(read("shift_x"), read("shift_y"), 0) * view["Side"])

    def move_to(distance: Socket) -> Socket:
        scale = view["Fixed Unit"] + view["Unit per Distance"] * distance
        return transform(shifted, Translation=vector(0, 0, -distance), Scale=scale)

    near = read("clip_start") * 1.5
    focus_point = vector(*(read(f"dof.focus_object.matrix_world[3][{axis}]") for axis in range(3)))
    focus = maximum(focus_distance(read("dof.focus_distance"), focus_point), near * 1.1)
    sheet_size = (view["Fixed Unit"] + view["Unit per Distance"] * focus) * view["Side"] * 4
    in_camera_space = switch(
        and_not(read("dof.use_dof"), is_viewport()),
        set_material(move_to(near), caption()),
        sharp_overlay(move_to(focus), near, focus, sheet_size),
    )
    return node(
        "GeometryNodeSetInstanceTransform", as_instances(in_camera_space), Transform=scene_camera()["Transform"]
    )


@group
def picture(
    corner: Vector, orthographic: Float, lens: Float, scale: Float, fit: Float, sensor_width: Float,
    sensor_height: Float,
) -> dict[str, Socket]:  # fmt: skip
    """How large the overlay's unit is before the camera, and how many units long the side is that the sensor fits.

    `fit` is the camera's Sensor Fit as a number: 0 for Auto, 1 for Horizontal and 2 for Vertical.
    """
    x, y, _ = corner.xyz()
    is_vertical = fit > 1.5
    side = 2 * mix(maximum(x, y), mix(x, y, is_vertical), fit)
    return {
        "Side": side,
        "Fixed Unit": scale * orthographic / side,
        "Unit per Distance": mix(sensor_width, sensor_height, is_vertical) / lens * (1 - orthographic) / side,
    }


@group
def focus_distance(distance: Float, point: Vector) -> Socket:
    """How far ahead the scene camera is focused, in its own space. The point is its focus object's, if it has one."""
    camera = node("GeometryNodeObjectInfo", node("GeometryNodeInputActiveCamera"))
    seen = node("FunctionNodeTransformPoint", point, node("FunctionNodeInvertMatrix", camera["Transform"]))
    return switch(point.xyz()[0] < NO_FOCUS_OBJECT / 2, distance / camera["Scale"].xyz()[2], -seen.xyz()[2])


@group
def sharp_overlay(in_focus: Geometry, near: Float, focus: Float, size: Float) -> Socket:
    """An overlay that depth of field does not blur.

    Only the plane of focus is sharp, but whatever is nearer would hide an overlay there. So Cycles gets a copy far
    behind the camera. One portal at the lens leads each ray through that copy, and another leads it back to the lens.
    EEVEE has no portals, and sees the overlay in the plane of focus.
    """
    margin = focus * 0.004
    jump = focus * _HIDING_DISTANCE
    sheet = set_material(node("GeometryNodeMeshGrid", size, size, 2, 2), caption_portal())
    way_in = store_attributes(sheet, ahead=focus - margin - near, jump=jump)
    way_back = store_attributes(sheet, ahead=near * 1.05 - focus - margin, jump=-jump)
    return join(
        set_material(in_focus, eevee_caption()),
        transform(set_material(in_focus, caption()), Translation=vector(0, 0, jump)),
        transform(way_in, Translation=vector(0, 0, -near)),
        transform(way_back, Translation=vector(0, 0, jump - focus - margin)),
    )
