"""Giving gathered links and records their place, width and light."""

from ..colors import linear
from ..nodes.geometry import attribute, delete, forget, join, move, store, switch
from ..nodes.groups import Bool, Float, Geometry, Vector, group
from ..nodes.maths import maximum, mix, smoothstep
from ..nodes.sockets import Socket, node
from ..spectrum import DIMMED, ancestry_spectrum
from ..storage import Highlight


def is_lit() -> Socket:
    return attribute("highlight") > Highlight.DIMMED


@group
def prune(geometry: Geometry, cutting: Bool, cut_away: Float, keep_fur: Bool) -> Socket:
    """Curves or points, less those that are cut away or are hidden fur."""
    hidden = maximum(cutting * (cut_away > 0), (attribute("fur") > 0.999) * (1 - keep_fur) * (1 - is_lit()))
    parts = node("GeometryNodeSeparateComponents", geometry)
    kept = join(delete(parts["Curve"], hidden, "CURVE"), delete(parts["Point Cloud"], hidden))
    return switch(maximum(cutting, 1 - keep_fur), geometry, kept)


@group
def strand_style(
    light: Vector, radius: Float, fur_width: Float, fur_brightness: Float, highlighted: Bool
) -> dict[str, Socket]:
    """The radius and the light of a link or a past cell."""
    depth, fur = attribute("depth"), attribute("fur")
    traced = switch(is_lit(), smoothstep(0.12, 0.6, depth, 0, 0.5) * linear(DIMMED), ancestry_spectrum(depth))
    width = mix(1, fur_width, fur)
    return {
        "Radius": radius * attribute("weight") * switch(highlighted, width, mix(0.7 * width, 0.9, is_lit())),
        "Light": switch(highlighted, light * mix(1, fur_brightness, fur), traced),
    }


@group
def dress(geometry: Geometry, depth: Float, place: Vector, radius: Float, light: Vector) -> Socket:
    """Put curves or points in their generation, and give them a radius and a light."""
    return move(store(store(geometry, depth=depth), radius=radius, light=light), place)


@group
def tidy(geometry: Geometry) -> Socket:
    """Drop working attributes, which would be copied to every vertex of every tube."""
    return forget(geometry, "generation", "depth", "fur", "highlight", "weight")
