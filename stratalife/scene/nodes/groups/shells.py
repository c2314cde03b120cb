"""Generations as shells that pack together in the depths."""

from ..builder.groups import Float, group
from ..builder.maths import minimum
from ..builder.sockets import Socket


@group
def shell_radius(generation: Float, present: Float, steepness: Float) -> Socket:
    """The present sits at 1. Past the horizon the steepness grows, so the outer shells keep their spacing."""
    return minimum((generation + 1) / (present + 1), 1) ** steepness


def find_smallest_shell(present: Socket, steepness: Socket, min_radius: Socket) -> Socket:
    """Return the generation before which shells are too small to draw."""
    return minimum((present + 1) * min_radius ** (1 / steepness) - 2, present - 2)
