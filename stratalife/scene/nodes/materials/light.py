"""How the glow finish gives off light: to the viewer, over what lies behind it, and onto its surroundings."""

from ..builder.groups import Float, Vector, group
from ..builder.maths import length, maximum, multiply_add
from ..builder.shader import (
    add_light,
    choose_shader,
    emit,
    geometry_attribute,
    instance_attribute,
    is_camera_ray,
    light_path,
)
from ..builder.sockets import Socket, Value
from .palette import paper_color

_OPACITY_PER_LIGHT = 1.6
_MIN_FRONT_TRANSMISSION = 0.7
"""Or the core's glow would hide the links in it, which are brighter still."""


def get_strength() -> Socket:
    return instance_attribute("strength")


def get_body() -> Socket:
    """Return the opacity of the body, on scenery that has been through `Style.store_body`."""
    return geometry_attribute("body")


def shine(color: Value, opacity: "Value | None" = None) -> Socket:
    """Return a shader that emits a colour at the look's strength."""
    return emit(color, opacity, get_strength())


def compute_transmission(light: Socket) -> Socket:
    """Return what light in the air lets through. It is about as opaque as it is bright, or alpha would lose it."""
    return maximum(multiply_add(length(light), -_OPACITY_PER_LIGHT, 1), 0)


def compute_front_transmission(light: Socket, body: Socket) -> Socket:
    """Return what light on a front face lets through. The body behind gives the light alpha, so it dims no links."""
    return maximum(maximum(compute_transmission(light), body), _MIN_FRONT_TRANSMISSION)


def pure_light(color: Socket) -> Socket:
    """Return a shader that adds a colour at the look's strength, and hides nothing."""
    return add_light(color * get_strength(), 1)


@group
def soft_light(color: Vector) -> Socket:
    """Light in the air."""
    light = color * get_strength()
    return add_light(light, compute_transmission(light))


@group
def light_on_body(color: Vector, body: Float) -> Socket:
    """Soft Light on the body, which has the look's background colour and this opacity."""
    return add_light(*compute_light_on_body(color, body))


def compute_light_on_body(color: Socket, body: Socket) -> tuple[Socket, Socket]:
    """Return the light that `light_on_body` adds, and the share that it lets through."""
    light = color * get_strength()
    return multiply_add(paper_color(), body, light), compute_transmission(light) * (1 - body)


@group
def light_before_body(color: Vector, body: Float) -> Socket:
    """Soft Light on a front face, before a body of this opacity."""
    light = color * get_strength()
    return add_light(light, compute_front_transmission(light, body))


def stand_in_for_figure(shader: Socket) -> Socket:
    """Return a shader that only the camera, mirrors and glass see. To the rest of the scene it is an even, shaded lamp.

    Thousands of thin, bright links would light a room with noise, and their shadows would be slow.
    """
    is_seen = is_camera_ray() + light_path("Is Glossy Ray")
    lamp = add_light(geometry_attribute("lamp", "Vector") * get_strength(), 1 - get_body())
    return choose_shader(is_seen, lamp, shader)
