"""The stagger: how far the display lags behind the present, across the figure."""

from ....recipe.schema.display_settings import STAGGER_SIDES
from ..builder.geometry import index_switch
from ..builder.groups import Int, Vector, group
from ..builder.maths import clamp, dot, length
from ..builder.sockets import Socket


@group
def stagger_share(place: Vector, source: Int, point: Vector) -> Socket:
    """From 0 at the side or the point where a stagger begins, to 1 at the far side. The figure is 2 across."""
    from_sides = [(1 - dot(place, side)) / 2 for side in STAGGER_SIDES.values()]
    return clamp(index_switch(source, [*from_sides, length(place - point) / (length(point) + 1.2)]))
