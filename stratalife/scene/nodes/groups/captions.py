"""Captions: text and a legend, just in front of the scene camera."""

from typing import Any

from ...figure.inputs import CAMERA_INPUTS
from ..builder.geometry import (
    as_instances,
    attribute,
    index_switch,
    join,
    position,
    scene_camera,
    set_material,
    store_attributes,
    sum_field,
    switch,
    transform,
)
from ..builder.groups import Float, Geometry, String, Vector, group, in_own_group
from ..builder.maths import dot, floor, maximum, minimum, mix, vector
from ..builder.sockets import Socket, Value, node
from ..materials.captions import caption
from .inputs import TreeInputs
from .style import Style

_MARGIN = 0.06
_LEGEND_WIDTH = 0.5


@in_own_group
def captions(inputs: TreeInputs, style: Style, present: Socket, shade: Socket, ends: tuple[Socket, Socket]) -> Socket:
    """`shade` is the legend's colour as `depth` goes from 0 to 1, and `ends` are the words for its ends."""
    view = picture(*(inputs[fact] for fact in CAMERA_INPUTS.values()))
    generation, size = floor(present * (1 + 3e-7) + 1e-3), inputs["view.caption_size"]
    ink = switch(dot(style.paper, (0.21, 0.72, 0.07)) > 0.2, vector(0.8, 0.84, 0.9), (0.01, 0.012, 0.02))

    def in_corner(key: str, geometry: Socket, x: int, y: int) -> Socket:
        corner = (view["Corner"] - (_MARGIN, _MARGIN, 0)) * (x, y, 0)
        return switch(inputs[key], None, transform(geometry, Translation=corner, Scale=size))

    title = text(words("Generation", numeral(generation)), 0.085, 0, (0, -0.06, 0), ink)
    numbers = counts(inputs.history, generation)
    rows = [("alive now", "Alive"), ("lives so far", "Lives"), ("on a line to the present", "On Line")]
    lines = [
        text(words(numeral(numbers[name]), label), 0.052, 0, (0, 0.12 - 0.06 * row, 0), ink)
        for row, (label, name) in enumerate(rows)
    ]
    bar = store_attributes(node("GeometryNodeMeshGrid", 1, 0.05, 64, 2), depth=position().xyz()[0] + 0.5)
    bar = transform(store_attributes(bar, light=shade), Translation=(-_LEGEND_WIDTH / 2, 0.01, 0), Scale=_LEGEND_WIDTH)
    meanings: list[Any] = [
        ends,
        ("first", "latest"),
        ("old", "newborn"),
        ("lasts", "dies out"),
        ("by chance", "from the start"),
    ]
    low, high = (index_switch(inputs["look.color_by"], [words(pair[end]) for pair in meanings]) for end in (0, 1))
    legend = join(bar, text(low, 0.046, 0, (-_LEGEND_WIDTH, 0.04, 0), ink), text(high, 0.046, 1, (0, 0.04, 0), ink))
    shown = {
        "view.caption_generation": (title, -1, 1),
        "view.caption_counts": (join(*lines), -1, -1),
        "view.caption_legend": (switch(inputs.chose("look.color_by", "family"), legend, None), 1, -1),
    }
    flat = join(*(in_corner(key, *placed) for key, placed in shown.items()))
    # A shadow in the background's colour keeps them legible over the figure.
    flat = set_material(
        join(flat, store_attributes(transform(flat, Translation=(0.004, -0.004, -0.002)), light=style.paper)), caption()
    )
    ahead = as_instances(transform(flat, Translation=vector(0, 0, -view["Distance"]), Scale=view["Unit"]))
    placed = node("GeometryNodeSetInstanceTransform", ahead, Transform=scene_camera()["Transform"])
    first, *others = (inputs[key] for key in shown)
    return switch(sum(others, first), None, placed)


def word(content: str) -> Socket:
    return node("FunctionNodeInputString", string=content)


def numeral(number: Value) -> Socket:
    return node("FunctionNodeValueToString", number)


def words(*parts: Socket | str) -> Socket:
    return node("GeometryNodeStringJoin", " ", [word(part) if isinstance(part, str) else part for part in parts])


@group
def text(string: String, size: Float, right: Float, at: Vector, light: Vector) -> Socket:
    """One line that begins at a point, or ends there if `right` is 1."""
    letters = node(
        "GeometryNodeRealizeInstances", node("GeometryNodeFillCurve", node("GeometryNodeStringToCurves", string))
    )
    width = node("GeometryNodeBoundBox", letters)["Max"] * (1, 0, 0)
    return store_attributes(transform(letters, Translation=at - width * (right * size), Scale=size), light=light)


@group
def counts(history: Geometry, generation: Float) -> dict[str, Socket]:
    """As `History.counts` has them. Unlike the rest of a frame, this reads the whole history."""
    begun = attribute("newborn") * (attribute("generation") < generation + 0.5)
    return {
        "Alive": sum_field(history, (attribute("generation") - generation) ** 2 < 0.5),
        "Lives": sum_field(history, begun),
        "On Line": sum_field(history, begun * (attribute("reach") > generation - 0.5)),
    }


@group
def picture(
    orthographic: Float, lens: Float, scale: Float, fit: Float, sensor_width: Float, sensor_height: Float,
    clip_start: Float, width: Float, height: Float,
) -> dict[str, Socket]:  # fmt: skip
    """The plane that captions lie in. Its unit is half the picture's shorter side. Fit is auto, across or upright."""
    corner, distance = vector(width, height, 0) / minimum(width, height), clip_start * 1.5
    x, y, _ = corner.xyz()
    upright = fit > 1.5
    fitted = mix(distance * mix(sensor_width, sensor_height, upright) / lens, scale, orthographic) / 2
    return {"Corner": corner, "Distance": distance, "Unit": fitted / mix(maximum(x, y), mix(x, y, upright), fit)}
