"""Cells that differ. What is random goes by a cell's place, so it stays the same for as long as the cell lives."""

from ..builder.geometry import attribute, position, sample_index
from ..builder.groups import Float, Geometry, Vector, group
from ..builder.maths import absolute, clamp, exp, maximum, mix, vector
from ..builder.sockets import Socket, node

VARIATIONS = ("size_by_age", "height_by_age", "random_size", "random_turn", "random_offset")
_MATURE_AGE = 8
"""In so many generations a cell does about two thirds of its growing."""


@group
def cell_variation(
    history: Geometry, shown: Float, size_by_age: Float, height_by_age: Float, random_size: Float, random_turn: Float,
    random_offset: Float, turn_axes: Vector, offset_axes: Vector,
) -> dict[str, Socket]:  # fmt: skip
    """A cell's size and height, its turn, its offset in half widths, and a number from 0 to 1 that picks its shape."""
    record = attribute("record", "INT")
    place = sample_index(history, position(), record)
    size, turn, offset = (node("ShaderNodeTexWhiteNoise", place + shift) for shift in (0.1, 0.2, 0.3))
    age = sample_index(history, attribute("age", "INT"), record) + clamp(shown - attribute("generation"), -1, 1)
    # A cell that is born again out of its afterglow is young again.
    is_lasting = sample_index(history, attribute("survives"), record)
    maturity = (1 - exp(maximum(age, 0) / -_MATURE_AGE)) * mix(1 - clamp(attribute("passing")), 1, is_lasting)
    by_age = 1 - absolute(size_by_age) * 0.85 * mix(maturity, 1 - maturity, size_by_age > 0)
    return {
        "Size": by_age * (1 - random_size * size * 0.85),
        "Height": 1 + height_by_age * maturity,
        "Turn": (turn["Color"] * 2 - 1) * turn_axes * random_turn,
        "Offset": (offset["Color"] * 4 - 2) * offset_axes * random_offset,
        "Shape": turn,
    }


@group
def varied_instances(instances: Geometry, turn: Vector, offset: Vector, height: Float, foot: Float) -> Socket:
    """Turn, move and stretch each in its own space. It stands on a plane that lies `foot` below its middle."""
    shift = offset / maximum(attribute("weight"), 1e-4) + vector(0, 0, (height - 1) * foot)
    change = node("FunctionNodeCombineTransform", shift, turn, vector(1, 1, height))
    changed = node("FunctionNodeMatrixMultiply", node("GeometryNodeInstanceTransform"), change)
    return node("GeometryNodeSetInstanceTransform", instances, Transform=changed)
