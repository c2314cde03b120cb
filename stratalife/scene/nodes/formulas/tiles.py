"""The outline of a tile."""

from ..builder.maths import absolute
from ..builder.sockets import Socket

_ROUNDNESS = 5


def tile_distance(x: Socket, y: Socket) -> Socket:
    """Return 0 in a tile's middle and 1 on its rounded outline."""
    return (absolute(x) ** _ROUNDNESS + absolute(y) ** _ROUNDNESS) ** (1 / _ROUNDNESS)
