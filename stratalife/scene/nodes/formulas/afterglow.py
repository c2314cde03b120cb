"""How long a dead cell fades, for the figure's own cells and for its masks alike."""

from ..builder.maths import absolute, maximum, mix
from ..builder.sockets import Socket

_MASK_TRAIL = 8
"""The generations of a mask's trail, if the figure has no afterglow."""


def afterglow_generations(trail: Socket, seconds: Socket, pace: Socket) -> Socket:
    return maximum(trail, seconds * absolute(pace))


def mask_trail(trail: Socket, seconds: Socket, pace: Socket) -> Socket:
    generations = afterglow_generations(trail, seconds, pace)
    return mix(_MASK_TRAIL, maximum(generations, 1), generations > 0)


def compute_mask_trail(trail: float, seconds: float, pace: float) -> float:
    """Return what `mask_trail` does, as a number."""
    return max(max(trail, seconds * abs(pace)) or _MASK_TRAIL, 1)
