"""Captions: the user's text, the counts, a legend and a chart, each in its place within the title-safe area."""

from ....formats.colors import hex_to_linear
from ....recipe.schema.display_settings import CAPTION_PLACES
from ....recipe.schema.recipe import get_setting
from ...storage.inputs import FIRST_GENERATION, LAST_GENERATION, SHOT_INPUTS
from ..builder.geometry import (
    attribute,
    index,
    index_switch,
    join,
    position,
    sample_index,
    separate,
    set_position,
    store_attributes,
    sum_field,
    switch,
    transform,
)
from ..builder.groups import Float, Geometry, Vector, group, in_own_group
from ..builder.maths import absolute, dot, floor, length, maximum, minimum, mix, vector
from ..builder.sockets import Socket, Value, node
from .inputs import TreeInputs
from .overlay import lay_over_picture, measure_picture
from .style import Style
from .text import input_string, join_words, paragraph, string_length, text, value_to_string

_TITLE_SAFE = 0.895
"""The share of the picture's width and height that captions keep within."""
_CHART_SIZE = (0.6, 0.2)
_LEGEND_WIDTH = 0.5
_MEASURE_LABELS = [("first", "latest"), ("old", "newborn"), ("lasts", "dies out"), ("by chance", "from the start")]
"""The legend's two ends for the options of Color By that follow the first."""


@in_own_group("Captions")
def draw_captions(
    inputs: TreeInputs, style: Style, shown: Socket, legend_color: Socket, depth_labels: tuple[Socket, Socket]
) -> Socket:
    """Return the captions that are switched on. `shown` is the generation that they tell of.

    `legend_color` is a field of the `depth` attribute, and `depth_labels` name the depths 0 and 1.
    """
    generation = floor(shown + minimum(shown * 3e-7 + 1e-3, 0.25))
    safe_corner = measure_picture(inputs) * _TITLE_SAFE
    size = inputs["view.caption_size"]
    ink = _choose_ink(inputs, style)
    plate_color = switch(_is_light(ink), vector(0.9, 0.9, 0.9), style.background * (1 - _is_light(style.background)))

    def place(geometry: Socket, corner: Value, opacity: Value = 1.0) -> Socket:
        backing = inputs["view.caption_backing"]
        opacity = inputs["view.caption_opacity"] * opacity
        return placed_caption(geometry, size, corner, safe_corner, plate_color, backing, opacity)

    fixed = {
        "generation": (text(join_words("Generation", value_to_string(generation)), 0.085, 0, 0, ink), (-1, 1, 0)),
        "counts": (_draw_counts(inputs, generation, ink), (-1, -1, 0)),
        "legend": (_draw_legend(inputs, legend_color, depth_labels, ink), (1, -1, 0)),
        "chart": (_draw_chart(inputs, style, shown, generation, ink), (1, 1, 0)),
    }
    shown_captions = [(inputs[f"view.caption_{name}"], place(*caption)) for name, caption in fixed.items()]

    shot_texts, start, count, fade = (inputs[setting] for setting in SHOT_INPUTS)
    shot_text = node("FunctionNodeSliceString", shot_texts, start + 0.25, count + 0.25)
    own_text = switch(count > 0, inputs["view.caption_text"], shot_text)
    corner = index_switch(inputs["view.caption_place"], [vector(x, y, 0) for x, y in CAPTION_PLACES.values()])
    line_width = minimum(safe_corner.xyz()[0] * 1.85 / size, 2.6)
    letters = paragraph(_fill_in_counts(own_text, inputs, generation), 0.1, line_width, corner.xyz()[0], ink)
    shown_captions.append((string_length(own_text) > 0, place(letters, corner, fade)))

    flat = join(*(switch(is_on, None, geometry) for is_on, geometry in shown_captions))
    first_switch, *other_switches = (is_on for is_on, _ in shown_captions)
    return switch(sum(other_switches, first_switch), None, lay_over_picture(inputs, flat))


def _is_light(color: Socket) -> Socket:
    return dot(color, (0.21, 0.72, 0.07)) > 0.2


def _choose_ink(inputs: TreeInputs, style: Style) -> Socket:
    color = inputs["view.caption_color"] * 1
    # The default has slightly other numbers in each working space.
    is_default = length(color - tuple(hex_to_linear(get_setting("view.caption_color").default))) < 0.03
    return switch(is_default * _is_light(style.background), color, (0.01, 0.012, 0.02))


def _fill_in_counts(string: Socket, inputs: TreeInputs, generation: Socket) -> Socket:
    numbers = counts(inputs.history, generation)
    fields = {"alive": numbers["Alive"], "lives": numbers["Lives"], "on_line": numbers["On Line"]}
    for name, number in {"generation": generation, **fields}.items():
        field = f"{{{name}}}"
        # Counting reads the whole history, which a text without the field is spared.
        has_field = string_length(node("FunctionNodeReplaceString", string, field)) < string_length(string)
        string = switch(has_field, string, node("FunctionNodeReplaceString", string, field, value_to_string(number)))
    return string


def _draw_chart(inputs: TreeInputs, style: Style, shown: Socket, generation: Socket, ink: Socket) -> Socket:
    width, height = _CHART_SIZE
    area = population_chart(inputs.history, inputs[FIRST_GENERATION], inputs[LAST_GENERATION], shown)
    area = store_attributes(transform(area, Scale=(width, height, 1)), light=style.line_color)
    axis = store_attributes(node("GeometryNodeMeshGrid", width, 0.004, 2, 2), light=ink)
    label = join_words(value_to_string(counts(inputs.history, generation)["Alive"]), "alive")
    axis = transform(axis, Translation=(width / 2, -0.004, 0))
    return join(area, axis, text(label, 0.052, 0, (0, height + 0.025, 0), ink))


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


@group
def placed_caption(
    caption: Geometry, size: Float, corner: Vector, safe_corner: Vector, plate: Vector, backing: Float, opacity: Float
) -> Socket:
    """A caption with its shadow and backing, in a corner of the safe area. It shrinks if it would not fit."""
    bounds = node("GeometryNodeBoundBox", caption)
    half = (bounds["Max"] - bounds["Min"]) / 2 + vector(0.03, 0.025, 0) * (backing > 0) + (0.004, 0.004, 0)
    letters = store_attributes(transform(caption, Translation=(bounds["Max"] + bounds["Min"]) / -2), clear=1 - opacity)
    # The shadow keeps a caption legible over the figure.
    shadow = store_attributes(transform(letters, Translation=(0.004, -0.004, -0.001)), light=plate)
    sheet = transform(node("GeometryNodeMeshGrid", 2, 2, 2, 2), Translation=(0, 0, -0.002), Scale=half)
    sheet = store_attributes(sheet, light=plate, clear=1 - opacity * backing)

    x, y, _ = (safe_corner / half).xyz()
    scale = minimum(size, minimum(x, y))
    whole = join(letters, shadow, switch(backing > 0, None, sheet))
    return transform(whole, Translation=(safe_corner - half * scale) * corner, Scale=scale)


@group
def population_chart(history: Geometry, first: Float, last: Float, present: Float) -> Socket:
    """The area under the population up to the present, in a square of side 1 that the whole history would fill."""
    generation = attribute("generation", "INT")
    running = node("GeometryNodeAccumulateField", 1.0, generation)
    is_sampled = (running["Leading"] < 1.5) * (generation > first - 0.5)
    samples, _ = separate(store_attributes(history, alive=running["Total"]), is_sampled)
    samples = set_position(samples, vector(generation - first, 0, 0))
    most = node("GeometryNodeAttributeStatistic", samples, Attribute=attribute("alive"))["Max"]

    def read_population(offset: Socket) -> Socket:
        nearest = node("GeometryNodeSampleNearest", samples, vector(offset, 0, 0))
        # A generation in which nothing lives has no sample.
        is_found = absolute(sample_index(samples, position(), nearest).xyz()[0] - offset) < 0.5
        return sample_index(samples, attribute("alive"), nearest) * is_found

    columns = minimum(last - first + 1, 400)
    step = maximum((last - first) / (columns - 1), 1)
    offset = minimum(floor(floor(index() / 2) * step + 0.5), present - first)
    population = mix(read_population(floor(offset)), read_population(floor(offset) + 1), offset - floor(offset))
    is_upper = position().xyz()[1] > 0
    strip = node("GeometryNodeMeshGrid", 1, 1, columns, 2)
    return set_position(strip, vector(offset / (last - first), is_upper * population / most, 0))


@group
def counts(history: Geometry, generation: Float) -> dict[str, Socket]:
    """The numbers of living cells, of births so far, and of those births whose line reaches this generation.

    They are as `History.counts` has them. Unlike the rest of a frame, this reads the whole history.
    """
    born_so_far = attribute("newborn") * (attribute("generation") - generation < 0.5)
    return {
        "Alive": sum_field(history, (attribute("generation") - generation) ** 2 < 0.5),
        "Lives": sum_field(history, born_so_far),
        "On Line": sum_field(history, born_so_far * (attribute("reach") - generation > -0.5)),
    }
