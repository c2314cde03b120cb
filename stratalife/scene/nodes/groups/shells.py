"""Generations as shells that pack together in the depths."""

from ..builder.groups import Float, group
from ..builder.maths import floor, maximum, minimum
from ..builder.sockets import Socket, Value


@group
def shell_radius(generation: Float, present: Float, steepness: Float) -> Socket:
    """The present sits at 1. Past the horizon the steepness grows, so the outer shells keep their spacing."""
    return minimum((generation + 1) / (present + 1), 1) ** steepness


class Shells:
    """Where each generation's shell lies.

    Late in a run a radius depends only on a shell's age, and single precision could not tell the shells apart. So they
    are worked out for an earlier present, by a `shift` that is a multiple of `step`.
    """

    def __init__(self, present: Socket, horizon: Socket, gradient: Socket, step: Value = 1) -> None:
        self.shift = maximum(floor((present - maximum(horizon * 100, 20_000)) / step), 0) * step
        self.present = present - self.shift
        self.steepness = gradient * maximum((self.present + 1) / horizon, 1)

    def compute_radius(self, generation: Socket) -> Socket:
        return shell_radius(maximum(generation - self.shift, -1), self.present, self.steepness)

    def find_generation(self, radius: Socket) -> Socket:
        return (self.present + 1) * radius ** (1 / self.steepness) - 1 + self.shift

    def find_smallest(self, min_radius: Socket) -> Socket:
        """Return the generation before which shells are too small to draw."""
        return minimum(self.find_generation(min_radius) - 1, self.present - 2 + self.shift)
