"""Calm motion: cells that fade in and leave an afterglow, and a figure that appears and vanishes."""

from ..builder.geometry import attribute, delete, position, sample_index, store_attributes, switch
from ..builder.groups import Bool, Float, Geometry, Vector, group
from ..builder.maths import absolute, ceil, clamp, dot, floor, is_equal, maximum, minimum, mix, smoothstep, sqrt, vector
from ..builder.sockets import Socket, node, vector_math
from .records import first_record, gather_records

_BOARD_PERIOD = 4096
"""An open plane's cells have no numbers, so they are told apart by their places within a square of this side."""
_VANISHING_SHARE = 0.18


@group
def calm_records(
    history: Geometry, present: Float, lag: Float, shown: Float, first: Float, last: Float, longest_decay: Float,
    fade_in: Float, afterglow: Float, gentle: Bool, backward: Bool,
) -> Socket:  # fmt: skip
    """As Living Records, but each cell follows all of its recent states. The lengths are in generations.

    A cell is drawn by the last record that has been on display. It is as large as its recent lives add up to, so one
    that flickers stays about the same, and a spark never reaches its full size. Unless it is `gentle`, a cell shrinks
    at once when it dies, as a decaying one does.
    """
    window = ceil(maximum(afterglow, longest_decay) + fade_in)
    begin = first_record(history, floor(present - lag) - window * (1 - backward))
    end = first_record(history, ceil(present) + 1 + window * backward)
    cloud = gather_records(history, begin, end, shown, False)
    cloud = store_attributes(cloud, passed=(shown - attribute("generation")) * (1 - 2 * backward))
    passed = attribute("passed")
    cloud = switch(lag > 0, cloud, delete(cloud, maximum(passed < -0.9999, passed > window + 1)))

    # Played backward, it must come to rest on the first generation itself.
    left = switch(backward, 1e6, shown - first)
    rise = maximum(minimum(fade_in, left), 1)
    decay = sample_index(history, attribute("decay", "INT"), attribute("record", "INT")) * (1 - backward)
    fall = maximum(minimum(afterglow, left * 1.5), decay)
    is_past = passed > -1e-5
    arriving = smoothstep(-1, 0, passed)
    is_opening = is_equal(attribute("generation"), switch(backward, first, last))
    # A life's shares add up to 1 by the end of its fade-in.
    whole = rise + fall
    first_share = 3 / (whole * (1 - (fall / whole) ** 3))
    share = arriving * clamp(1 - passed / whole) ** 2 * mix(first_share, 1, is_opening)
    sums = node(
        "GeometryNodeAccumulateField",
        vector(is_past, arriving * (1 - is_past), share),
        _number_cells(history),
        data_type="FLOAT_VECTOR",
    )
    past_count, reborn, risen = sums["Total"].xyz()
    is_drawn = switch(is_past, past_count < 0.5, is_equal(sums.xyz()[0], mix(past_count, 1, backward)))

    remaining = clamp((fall + 1 - passed) / maximum(fall, 1e-3)) * (fall > 0)
    dying = smoothstep(0, 1, passed) * (1 - (passed < 1) * (reborn > 0))
    glow = mix(1, remaining * mix(0.6, remaining, gentle), dying)
    area = minimum(mix(glow * is_past, 1, reborn), mix(1, risen, clamp(rise - 1)))
    faded = dying * mix(1 - 0.7 * remaining, 1 - remaining, gentle) * (fall > 0) * (1 - reborn)
    cells = store_attributes(cloud, state=vector(sqrt(area) * is_drawn, faded, mix(-1, reborn, is_past)))
    weight, faded, passing = attribute("state", "FLOAT_VECTOR").xyz()
    cells = delete(cells, (weight < 1e-4) * (passing > -0.5))
    return store_attributes(cells, weight=weight, faded=faded, passing=passing)


def _number_cells(history: Socket) -> Socket:
    cell = attribute("cell", "INT")
    by_place = dot(vector_math("WRAP", floor(position() + 0.5), _BOARD_PERIOD, 0), (1, _BOARD_PERIOD, 0))
    by_number = sample_index(history, cell, attribute("record", "INT"))
    return node("GeometryNodeSwitch", sample_index(history, cell["Exists"], 0), by_place, by_number, input_type="INT")


@group
def presence(absence: Float, place: Vector, across: Vector, share: Float, sweeps: Bool) -> Socket:
    """How much of a cell is there while the figure appears or vanishes: in patches, and along its stagger."""
    patches = smoothstep(0.3, 0.7, node("ShaderNodeTexNoise", across + (absence > 0) * 7, Scale=2.2, Detail=1))
    order = mix(patches, mix(share, 1 - share, absence < 0), sweeps * 0.85)
    order = mix(order, node("ShaderNodeTexWhiteNoise", place + 0.25), 0.3)
    return smoothstep(0, _VANISHING_SHARE, mix(_VANISHING_SHARE, 1, order) - absolute(absence))
