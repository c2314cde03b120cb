"""Finding and gathering records, at a cost that follows what is shown and not what is stored.

Gathered records and links both leave with these attributes:

position    where the cell is, before the world places it in its generation
generation  fractional along a link
record      the record's number; for a link, that of its child
fur         from 0 on a living line to 1 on a dead end
highlight   a `storage.Highlight`
weight      thickness, against that of a birth link
"""

from typing import cast

from ..builder.geometry import (
    attribute,
    count_points,
    delete,
    index,
    points,
    position,
    sample_index,
    separate,
    set_position,
    store_attributes,
    sum_field,
    switch,
)
from ..builder.groups import Bool, Float, Geometry, Int, group
from ..builder.maths import ceil, clamp, floor, maximum, mix, smoothstep, sqrt
from ..builder.sockets import Socket, Value, node

_PROBES = 256


def _count_earlier(history: Socket, generation: Socket, domain: str, attribute_name: str) -> Socket:
    """Return how many elements have an attribute below `generation`. The elements must be sorted by that attribute.

    Three rounds of 256 probes cover the 2^24 elements that a figure can hold.
    """
    size = node("GeometryNodeAttributeDomainSize", history)[f"{domain.title()} Count"]
    probes = points(_PROBES)
    generations = attribute(attribute_name, "INT")

    count: Value = 0
    for stride in (_PROBES**2, _PROBES, 1):
        probed = index() * stride + (stride - 1) + count
        is_earlier = (probed < size) * (sample_index(history, generations, probed, domain) < generation)
        count = sum_field(probes, is_earlier) * stride + count
    return cast(Socket, count)


@group
def first_record(history: Geometry, generation: Float) -> Socket:
    """How many records are of earlier generations."""
    return _count_earlier(history, generation, "POINT", "generation")


@group
def first_link(history: Geometry, generation: Float) -> Socket:
    """How many links have children of earlier generations."""
    return _count_earlier(history, generation, "EDGE", "link_generation")


@group
def read_record(history: Geometry, record: Int, present: Float, eased: Bool) -> dict[str, Socket]:
    """What is known of a record. Easing fades in with age, so that links still end on their cells."""
    generation = sample_index(history, attribute("generation", "INT"), record)
    amount = switch(eased, 0.0, smoothstep(0, 3, present - generation))
    centre = sample_index(history, position(), record)
    eased_position = sample_index(history, attribute("eased", "FLOAT_VECTOR"), record)
    return {
        "Position": mix(centre, eased_position, amount),
        "Tangent": sample_index(history, attribute("eased_tangent", "FLOAT_VECTOR"), record) * amount,
        "Generation": generation,
        "Fur": clamp(present - sample_index(history, attribute("reach", "INT"), record)),
        "Highlight": sample_index(history, attribute("highlight", "INT"), record),
    }


@group
def gather_records(history: Geometry, first: Float, end: Float, present: Float, eased: Bool) -> Socket:
    """A range of records as points."""
    record = read_record(history, attribute("record", "INT"), present, eased)
    cloud = set_position(store_attributes(points(end - first), record=first + index()), record["Position"])
    return store_attributes(
        cloud, generation=record["Generation"] * 1, fur=record["Fur"], highlight=record["Highlight"]
    )


@group
def living_records(history: Geometry, present: Float, lag: Float, shown: Float, longest_decay: Float) -> Socket:
    """The cells of the present, with those that are decaying.

    Their weight is how far they have swollen or shrunk, and `faded` goes from 0 for the living to 1.
    `shown` is a field of the generation on display, which lags behind the present by up to `lag`.
    `passing` is as in `handed_on`.
    """
    first = first_record(history, floor(present - lag) - longest_decay)
    cloud = gather_records(history, first, first_record(history, ceil(present) + 1), shown, False)
    survives = sample_index(history, attribute("survives", "BOOLEAN"), first + index())
    newborn = sample_index(history, attribute("newborn", "BOOLEAN"), first + index())
    decay = sample_index(history, attribute("decay", "INT"), first + index())

    age = shown - attribute("generation")
    remaining = clamp((decay + 1 - age) / decay)
    dying = smoothstep(0, 1, age)
    area_before_birth = smoothstep(-1, 0, age) * newborn
    area_after_birth = switch(survives, mix(1, 0.6 * remaining, dying), age < 1)
    area = switch(age < 0, area_after_birth, area_before_birth)
    faded = (1 - survives) * (decay > 0) * dying * (1 - 0.7 * remaining)
    # Easing the area and not the width keeps the picture's brightness steady.
    cells = store_attributes(cloud, weight=sqrt(area), faded=faded, passing=survives * dying * (age < 1) - (age < 0))
    return switch(lag > 0, cells, delete(cells, maximum(age < -1, age > decay + 1)))


@group
def handed_on(cells: Geometry) -> Socket:
    """A cell's colour passes by degrees to that of its next record, so that it does not pop.

    `passing` is how far it has come, and is -1 on those next records.
    """
    upcoming, _ = separate(cells, attribute("passing") < 0)
    next_record = node("GeometryNodeSampleNearest", upcoming)
    amount = maximum(attribute("passing"), 0)
    blended = {
        name: mix(attribute(name, data_type), sample_index(upcoming, attribute(name, data_type), next_record), amount)
        for name, data_type in [("light", "FLOAT_VECTOR"), ("lit", "FLOAT")]
    }
    return switch(count_points(upcoming) > 0, cells, store_attributes(cells, **blended))


@group
def past_records(history: Geometry, present: Float, shown: Float, oldest: Float, eased: Bool, most: Float) -> Socket:
    """The newest cells of earlier generations.

    `most` is the largest number of cells to gather.
    """
    end = first_record(history, present)
    first = clamp(first_record(history, floor(oldest) + 1), end - most, end)
    generation = attribute("generation")
    weight = clamp(shown - generation) * clamp(generation - oldest)
    return store_attributes(gather_records(history, first, end, shown, eased), weight=weight)


@group
def is_lone(history: Geometry, oldest: Float) -> Socket:
    """Whether no link on display ends on a gathered record: it has no heir, and no parent in sight."""
    record, generation = attribute("record", "INT"), attribute("generation")
    reach, spontaneous, newborn = (
        sample_index(history, attribute(name), record) for name in ("reach", "spontaneous", "newborn")
    )
    return (reach < generation + 0.5) * maximum(generation < oldest + 1.5, newborn * (spontaneous > 0.999))
