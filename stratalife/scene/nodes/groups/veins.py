"""Veins as far as they have grown, and as tubes."""

from ..builder.geometry import (
    attribute,
    delete,
    join,
    position,
    remove_attributes,
    set_position,
    shade_smooth,
    store_attributes,
)
from ..builder.groups import Float, Geometry, Int, group
from ..builder.maths import absolute, clamp, maximum, mix, mix_stops, smoothstep, sqrt
from ..builder.sockets import Socket, Value, node
from ..builder.versions import curve_to_mesh

_THINNEST = 0.07
"""A twig's radius, in cell widths. A trunk's is 1."""
_TAPER = 4
"""A twig ends in a point over so many births."""


@group
def grown_veins(veins: Geometry, shown: Float, twigs: Float) -> Socket:
    """The curves of `storage.vein_curves` in a generation. Their `weight` is their radius, in cell widths."""
    time, since, height = attribute("time"), attribute("since"), attribute("height")
    left = 1 - (shown - attribute("death")) / attribute("fading")
    curves = delete(veins, maximum(maximum(since > shown - 1e-4, height < twigs), left < -0.5))

    age = shown - time
    widths: list[Value] = [0.0, *attribute("widths", "FLOAT_VECTOR").xyz(), attribute("width")]
    width = mix_stops(widths, clamp(age / (attribute("grown") - time)))
    tip = sqrt(clamp(age / (attribute("pace") * 2))) * sqrt(clamp((height - twigs + 0.1) / _TAPER))
    curves = store_attributes(curves, weight=mix(_THINNEST, 1, width) * tip * smoothstep(0, 1, left), width=width)
    way = clamp((shown - since) / maximum(time - since, 1e-4))
    curves = set_position(curves, mix(attribute("before", "FLOAT_VECTOR"), position(), way))
    return remove_attributes(curves, "before", "since", "height", "grown", "widths", "death", "fading", "pace")


@group
def vein_tubes(curves: Geometry, sides: Int) -> Socket:
    """Tubes, with a knot on each founder, where several begin."""
    roots = delete(curves, attribute("root") < 0.5)
    ball = node("GeometryNodeMeshUVSphere", sides * 2, sides, 1.15)
    knots = node("GeometryNodeInstanceOnPoints", roots, Instance=shade_smooth(ball), Scale=attribute("radius"))
    tubes = curve_to_mesh(curves, node("GeometryNodeCurvePrimitiveCircle", sides, 1.0))
    return join(tubes, node("GeometryNodeRealizeInstances", knots))


@group
def uneven_scale() -> Socket:
    """The object's scale in the world along each axis, against their mean."""
    scale = maximum(absolute(node("GeometryNodeObjectInfo", node("GeometryNodeSelfObject"))["Scale"]), 1e-6)
    x, y, z = scale.xyz()
    return scale / (x * y * z) ** (1 / 3)
