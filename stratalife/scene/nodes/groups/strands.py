"""Giving gathered links and records their place, width and light."""

from ..builder.geometry import attribute, delete, join, remove_attributes, switch
from ..builder.groups import Bool, Float, Geometry, group
from ..builder.maths import floor, maximum
from ..builder.sockets import Socket, node
from .style import TRAITS, is_lit


@group
def prune(geometry: Geometry, cutting: Bool, cut_away: Float, keep_fur: Bool) -> Socket:
    """Curves or points, less those that are cut away or are hidden fur.

    `cut_away` is a field that is above 0 on the side to remove. Fur is the links and records of dead ends.
    """
    hidden = maximum(cutting * (cut_away > 0), (attribute("fur") > 0.999) * (1 - keep_fur) * (1 - is_lit()))
    parts = node("GeometryNodeSeparateComponents", geometry)
    kept = join(delete(parts["Curve"], hidden, "CURVE"), delete(parts["Point Cloud"], hidden))
    return switch(maximum(cutting, 1 - keep_fur), geometry, kept)


@group
def parent_generation() -> Socket:
    """The generation of a link's parent, at every point of the link's curve."""
    return floor(node("GeometryNodeFieldOnDomain", attribute("generation"), domain="CURVE", data_type="FLOAT") + 0.01)


@group
def tidy(geometry: Geometry) -> Socket:
    """Drop working attributes, which would be copied to every vertex of every tube."""
    return remove_attributes(geometry, "generation", "depth", "fur", "highlight", "weight", "lit", "record", *TRAITS)
