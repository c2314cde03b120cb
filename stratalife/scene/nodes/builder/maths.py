"""Functions that work in both geometry and shader trees."""

from collections.abc import Callable

from .sockets import Socket, Value, is_vector, math, node, vector_math


def _each_part(operation: str) -> Callable[..., Socket]:
    return lambda *values: (vector_math if any(map(is_vector, values)) else math)(operation, *values)


minimum = _each_part("MINIMUM")
maximum = _each_part("MAXIMUM")
absolute = _each_part("ABSOLUTE")
floor = _each_part("FLOOR")
ceil = _each_part("CEIL")
sin = _each_part("SINE")
cos = _each_part("COSINE")
tan = _each_part("TANGENT")


def fraction(x: Socket) -> Socket:
    return x - floor(x)


def sqrt(x: Value) -> Socket:
    return math("SQRT", x)


def exp(x: Value) -> Socket:
    return math("EXPONENT", x)


def clamp(x: Value, low: Value = 0.0, high: Value = 1.0) -> Socket:
    return node("ShaderNodeClamp", x, low, high)


def smoothstep(low: Value, high: Value, x: Value, start: Value = 0.0, end: Value = 1.0) -> Socket:
    """Goes from `start` to `end` as x goes from `low` to `high`."""
    return node("ShaderNodeMapRange", x, low, high, start, end, interpolation_type="SMOOTHSTEP")


def mix(a: Value, b: Value, amount: Value) -> Socket:
    return node("ShaderNodeMix", amount, a, b, data_type="VECTOR" if is_vector(a) or is_vector(b) else "FLOAT")


def vector(x: Value, y: Value, z: Value) -> Socket:
    return node("ShaderNodeCombineXYZ", x, y, z)


def dot(a: Value, b: Value) -> Socket:
    return vector_math("DOT_PRODUCT", a, b)


def cross(a: Value, b: Value) -> Socket:
    return vector_math("CROSS_PRODUCT", a, b)


def length(a: Value) -> Socket:
    return vector_math("LENGTH", a)


def normalize(a: Value) -> Socket:
    return vector_math("NORMALIZE", a)


def mix_stops(stops: list[Value], place: Socket) -> Socket:
    """Runs evenly through the stops as `place` goes from 0 to 1."""
    steps = place * (len(stops) - 1)
    value = mix(stops[0], stops[1], steps)
    for index, stop in enumerate(stops[2:], start=1):
        value = mix(value, stop, steps - index)
    return value
