"""Captions: text and a legend, just in front of the scene camera."""

from ...figure.inputs import CAMERA_INPUTS, FIRST_GENERATION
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
_MEASURE_LABELS = [("first", "latest"), ("old", "newborn"), ("lasts", "dies out"), ("by chance", "from the start")]
"""The legend's two ends for the options of Color By that follow the first."""


@in_own_group("Captions")
def draw_captions(
    inputs: TreeInputs, style: Style, present: Socket, legend_color: Socket, depth_labels: tuple[Socket, Socket]
) -> Socket:
    """Return the captions that are switched on, each in its corner of the scene camera's picture.

    `legend_color` is a field of the `depth` attribute, and `depth_labels` name the depths 0 and 1.
    """
    view = picture(*(inputs[setting] for setting in CAMERA_INPUTS.values()))
    generation = floor(present + minimum(present * 3e-7 + 1e-3, 0.25))
    size = inputs["view.caption_size"]
    is_background_light = dot(style.background, (0.21, 0.72, 0.07)) > 0.2
    ink = switch(is_background_light, vector(0.8, 0.84, 0.9), (0.01, 0.012, 0.02))

    def place_in_corner(key: str, geometry: Socket, x: int, y: int) -> Socket:
        corner = (view["Corner"] - (_MARGIN, _MARGIN, 0)) * (x, y, 0)
        return switch(inputs[key], None, transform(geometry, Translation=corner, Scale=size))

    title = text(join_words("Generation", value_to_string(generation)), 0.085, 0, (0, -0.06, 0), ink)
    captions = {
        "view.caption_generation": (title, -1, 1),
        "view.caption_counts": (_draw_counts(inputs, generation, ink), -1, -1),
        "view.caption_legend": (_draw_legend(inputs, legend_color, depth_labels, ink), 1, -1),
    }
    flat = join(*(place_in_corner(key, geometry, x, y) for key, (geometry, x, y) in captions.items()))

    # A shadow in the background's colour keeps them legible over the figure.
    shadow = store_attributes(transform(flat, Translation=(0.004, -0.004, -0.002)), light=style.background)
    flat = set_material(join(flat, shadow), caption())

    in_camera_space = as_instances(transform(flat, Translation=vector(0, 0, -view["Distance"]), Scale=view["Unit"]))
    placed = node("GeometryNodeSetInstanceTransform", in_camera_space, Transform=scene_camera()["Transform"])
    first_toggle, *other_toggles = (inputs[key] for key in captions)
    return switch(sum(other_toggles, first_toggle), None, placed)


def _draw_counts(inputs: TreeInputs, generation: Socket, ink: Socket) -> Socket:
    numbers = counts(inputs.history, generation)
    first = inputs[FIRST_GENERATION]
    since = join_words("since generation", value_to_string(first))
    labels: dict[str, Socket | str] = {
        "Alive": "alive now",
        "Lives": join_words("lives", switch(first > 0, input_string("so far"), since)),
        "On Line": switch(first > 0, input_string("on a line to the present"), join_words("on a line", since)),
    }
    lines = [
        text(join_words(value_to_string(numbers[name]), label), 0.052, 0, (0, 0.12 - 0.06 * row, 0), ink)
        for row, (name, label) in enumerate(labels.items())
    ]
    return join(*lines)


def _draw_legend(inputs: TreeInputs, color: Socket, depth_labels: tuple[Socket, Socket], ink: Socket) -> Socket:
    """Return a colour bar with a label at each end, or nothing when colouring by family, which has no scale."""
    bar = store_attributes(node("GeometryNodeMeshGrid", 1, 0.05, 64, 2), depth=position().xyz()[0] + 0.5)
    bar = transform(store_attributes(bar, light=color), Translation=(-_LEGEND_WIDTH / 2, 0.01, 0), Scale=_LEGEND_WIDTH)
    labels: list[tuple[Socket | str, Socket | str]] = [depth_labels, *_MEASURE_LABELS]
    left = index_switch(inputs["look.color_by"], [join_words(label) for label, _ in labels])
    right = index_switch(inputs["look.color_by"], [join_words(label) for _, label in labels])
    legend = join(bar, text(left, 0.046, 0, (-_LEGEND_WIDTH, 0.04, 0), ink), text(right, 0.046, 1, (0, 0.04, 0), ink))
    return switch(inputs.is_set_to("look.color_by", "family"), legend, None)


def input_string(content: str) -> Socket:
    return node("FunctionNodeInputString", string=content)


def value_to_string(number: Value) -> Socket:
    return node("FunctionNodeValueToString", number)


def join_words(*parts: Socket | str) -> Socket:
    return node(
        "GeometryNodeStringJoin", " ", [input_string(part) if isinstance(part, str) else part for part in parts]
    )


@group
def text(string: String, size: Float, right: Float, at: Vector, light: Vector) -> Socket:
    """One line that begins at a point, or ends there if `right` is 1."""
    outlines = node("GeometryNodeStringToCurves", string)
    letters = node("GeometryNodeRealizeInstances", node("GeometryNodeFillCurve", outlines))
    width = node("GeometryNodeBoundBox", letters)["Max"] * (1, 0, 0)
    return store_attributes(transform(letters, Translation=at - width * (right * size), Scale=size), light=light)


@group
def counts(history: Geometry, generation: Float) -> dict[str, Socket]:
    """As `History.counts` has them. Unlike the rest of a frame, this reads the whole history.

    The outputs count the living cells, the births so far, and those births whose line reaches this generation.
    """
    born_so_far = attribute("newborn") * (attribute("generation") - generation < 0.5)
    return {
        "Alive": sum_field(history, (attribute("generation") - generation) ** 2 < 0.5),
        "Lives": sum_field(history, born_so_far),
        "On Line": sum_field(history, born_so_far * (attribute("reach") - generation > -0.5)),
    }


@group
def picture(
    orthographic: Float, lens: Float, scale: Float, fit: Float, sensor_width: Float, sensor_height: Float,
    clip_start: Float, width: Float, height: Float,
) -> dict[str, Socket]:  # fmt: skip
    """The plane that captions lie in. Its unit is half the picture's shorter side. Fit is auto, across or upright.

    `fit` is the camera's Sensor Fit as a number: 0 for Auto, 1 for Horizontal and 2 for Vertical.
    """
    corner = vector(width, height, 0) / minimum(width, height)
    distance = clip_start * 1.5
    x, y, _ = corner.xyz()
    is_vertical = fit > 1.5
    half_extent = mix(distance * mix(sensor_width, sensor_height, is_vertical) / lens, scale, orthographic) / 2
    return {
        "Corner": corner,
        "Distance": distance,
        "Unit": half_extent / mix(maximum(x, y), mix(x, y, is_vertical), fit),
    }
