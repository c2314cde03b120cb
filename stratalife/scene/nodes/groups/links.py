"""Links as curves, and curves as tubes."""

from ...blender import compat
from ...storage.history_mesh import Highlight
from ..builder import geometry
from ..builder.geometry import (
    attribute,
    delete,
    index,
    join,
    position,
    remove_attributes,
    sample_index,
    separate,
    set_position,
    shade_smooth,
    store_attributes,
    switch,
)
from ..builder.groups import Bool, Float, Geometry, Int, group
from ..builder.maths import ceil, clamp, floor, maximum, minimum, mix, sqrt
from ..builder.sockets import Socket, node
from ..builder.versions import curve_to_mesh
from .records import first_link, read_record

_SURVIVOR_WEIGHT = 1.5
"""How much thicker a link from a cell to itself is than a birth link."""


def _wrap_offset() -> Socket:
    """Return the shift that makes a link over a wrapped edge come in from just outside the world, and not cross it."""
    return attribute("wrap", "FLOAT_VECTOR")


@group
def link_ranges(
    history: Geometry, present: Float, lag: Float, oldest: Float, viewport_links: Int, draft: Bool, light: Bool
) -> dict[str, Socket]:
    """Which links to draw. The newest are curved; the rest are too short to show a curve.

    The outputs are link numbers. From First to Exact only every Stride-th link is drawn, to keep the viewport fast.
    From Exact to Curved every link is drawn straight, and from Curved to End every link is curved.
    If `light`, fewer are curved.
    """
    end = first_link(history, ceil(present) + 1)
    first = minimum(first_link(history, floor(oldest) + 2), end)
    exact = switch(draft, first, maximum(first, end - floor(viewport_links * 0.75)))
    still_easing = first_link(history, floor(present - lag) - 2)
    curved = maximum(first, minimum(end - switch(light, 120_000.0, 7_000.0), still_easing))
    exact = minimum(exact, curved)
    stride = maximum(ceil((exact - first) / (viewport_links * 0.25)), 1)
    return {"First": first, "Stride": stride, "Exact": exact, "Curved": curved, "End": end}


@group
def bare_lines(history: Geometry, count: Float, link: Float, points: Int) -> Socket:
    """Lines from x = 0 to x = 1, each knowing its link's parent, and its child as its record.

    `link` is a field that gives each line the number of its link.
    """
    line = node("GeometryNodeResampleCurve", node("GeometryNodeCurvePrimitiveLine", End=(1, 0, 0)), Count=points)
    parent = sample_index(history, attribute("parent", "INT"), link, "EDGE")
    child = sample_index(history, attribute("child", "INT"), link, "EDGE")
    wrap = sample_index(history, attribute("wrap", "FLOAT_VECTOR"), link, "EDGE")
    lines = node("GeometryNodeDuplicateElements", line, Amount=count, domain="SPLINE")
    return store_attributes(lines, "CURVE", parent=parent, record=child, wrap=wrap)


@group
def link_lines(
    history: Geometry, first: Float, end: Float, stride: Float, points: Int, present: Float, oldest: Float
) -> Socket:
    """A line for every `stride`-th link in a range."""
    # Whole multiples of the stride keep the same sample from frame to frame.
    skipped = ceil(first / stride)
    lines = bare_lines(history, ceil(end / stride) - skipped, (skipped + index()) * stride, points)
    child = read_record(history, attribute("record", "INT"), present, False)
    is_birth = sample_index(history, attribute("newborn", "BOOLEAN"), attribute("record", "INT"))
    thickness = mix(_SURVIVOR_WEIGHT, 1, is_birth)
    parent_highlight = sample_index(history, attribute("highlight", "INT"), attribute("parent", "INT"))
    weight = thickness * sqrt(stride) * clamp(child["Generation"] - (oldest + 1))
    return store_attributes(
        lines, "CURVE", fur=child["Fur"], highlight=minimum(child["Highlight"], parent_highlight), weight=weight
    )


@group
def lit_lines(history: Geometry, first: Float, end: Float) -> Socket:
    """A line for each lit birth link in a range."""
    parent = sample_index(history, attribute("parent", "INT"), attribute("link"), "EDGE")
    child = sample_index(history, attribute("child", "INT"), attribute("link"), "EDGE")
    parent_highlight = sample_index(history, attribute("highlight", "INT"), parent)
    child_highlight = sample_index(history, attribute("highlight", "INT"), child)
    is_lit = minimum(parent_highlight, child_highlight) > Highlight.DIMMED
    is_birth = sample_index(history, attribute("newborn", "BOOLEAN"), child)
    lit_births, _ = separate(store_attributes(geometry.points(end - first), link=first + index()), is_lit * is_birth)
    count = node("GeometryNodeAttributeDomainSize", lit_births, component="POINTCLOUD")
    return bare_lines(history, count, sample_index(lit_births, attribute("link"), index()), 2)


@group
def straight_links(history: Geometry, lines: Geometry, eased: Bool) -> Socket:
    """Stretch lines of two points from parent to child."""
    record = switch(position().xyz()[0] > 0.5, attribute("parent", "INT"), attribute("record", "INT"))
    place = switch(
        eased,
        sample_index(history, position(), record),
        sample_index(history, attribute("eased", "FLOAT_VECTOR"), record),
    )
    lines = store_attributes(lines, generation=sample_index(history, attribute("generation", "INT"), record) * 1)
    return remove_attributes(set_position(lines, place + _wrap_offset() * (1 - position().xyz()[0])), "parent", "wrap")


@group
def curved_links(history: Geometry, lines: Geometry, present: Float, eased: Bool) -> Socket:
    """Bend lines into Hermite curves from parent to child. The newest grow as the present advances."""
    parent = read_record(history, attribute("parent", "INT"), present, eased)
    child = read_record(history, attribute("record", "INT"), present, eased)
    t = position().xyz()[0] * clamp(present - parent["Generation"])
    remaining = 1 - t
    bend = (parent["Tangent"] * remaining - child["Tangent"] * t) * (t * remaining)
    place = mix(parent["Position"] + _wrap_offset(), child["Position"], switch(eased, t, t * t * (3 - 2 * t))) + bend
    lines = store_attributes(lines, generation=parent["Generation"] + t)
    return remove_attributes(set_position(lines, place), "parent", "wrap")


@group
def gather_links(
    history: Geometry, present: Float, lag: Float, shown: Float, oldest: Float, eased: Bool, viewport_links: Int,
    draft: Bool, light: Bool, detail: Float, keep_origin: Bool,
) -> dict[str, Socket]:  # fmt: skip
    """The links on display as curves: the near ones, of `detail` points each, and the deep ones.

    `shown` is as in `living_records`. With `keep_origin`, each link has its parent's record as `origin`.
    """
    ranges = link_ranges(history, present, lag, oldest, viewport_links, draft, light)
    sampled = link_lines(history, ranges["First"], ranges["Exact"], ranges["Stride"], 2, shown, oldest)
    deep = join(sampled, link_lines(history, ranges["Exact"], ranges["Curved"], 1, 2, shown, oldest))
    near = link_lines(history, ranges["Curved"], ranges["End"], 1, switch(eased, 2.0, detail), shown, oldest)
    child_generation = sample_index(history, attribute("generation", "INT"), attribute("record", "INT"))
    near = switch(lag > 0, near, delete(near, child_generation > shown + 1, "CURVE"))
    deep, near = (
        switch(keep_origin, lines, store_attributes(lines, "CURVE", origin=attribute("parent", "INT")))
        for lines in (deep, near)
    )
    return {"Near": curved_links(history, near, shown, eased), "Deep": straight_links(history, deep, eased)}


@group
def tubes(curves: Geometry, sides: Int, caps: Bool) -> Socket:
    """Curves as tubes of their own radius. A mesh object's modifier cannot render curves themselves."""
    upright = node("GeometryNodeSetCurveNormal", curves, **compat.Z_UP)
    return curve_to_mesh(upright, node("GeometryNodeCurvePrimitiveCircle", sides, 1.0), caps)


@group
def joints(cloud: Geometry) -> Socket:
    """A small ball on each point, for a mesh, which cannot hold points."""
    ball = shade_smooth(node("GeometryNodeMeshIcoSphere", 0.8, 1))
    cloud = delete(cloud, attribute("radius") < 1e-6)
    balls = node("GeometryNodeInstanceOnPoints", cloud, Instance=ball, Scale=attribute("radius"))
    return node("GeometryNodeRealizeInstances", balls)
