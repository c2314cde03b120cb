"""Functions that work in both geometry and shader trees."""

from collections.abc import Callable

from .sockets import Socket, Value, is_vector, math, node, vector_math


def _make_elementwise(operation: str) -> Callable[..., Socket]:
    """Return a function that applies the operation to numbers, or to each component of vectors."""

    def apply(*values: Value) -> Socket:
        if any(map(is_vector, values)):
            return vector_math(operation, *values)
        return math(operation, *values)

    return apply


minimum = _make_elementwise("MINIMUM")
maximum = _make_elementwise("MAXIMUM")
absolute = _make_elementwise("ABSOLUTE")
floor = _make_elementwise("FLOOR")
ceil = _make_elementwise("CEIL")
sin = _make_elementwise("SINE")
cos = _make_elementwise("COSINE")
tan = _make_elementwise("TANGENT")
multiply_add = _make_elementwise("MULTIPLY_ADD")


def fraction(x: Socket) -> Socket:
    return vector_math("FRACTION", x) if is_vector(x) else math("FRACT", x)


def sqrt(x: Value) -> Socket:
    return math("SQRT", x)


def exp(x: Value) -> Socket:
    return math("EXPONENT", x)


def clamp(x: Value, low: Value = 0.0, high: Value = 1.0) -> Socket:
    return node("ShaderNodeClamp", x, low, high)


def smoothstep(low: Value, high: Value, x: Value, start: Value = 0.0, end: Value = 1.0) -> Socket:
    """Return a value that eases from `start` to `end` as x goes from `low` to `high`."""
    # It stays in range by itself, and Cycles would pay for the clamp with another node.
    return node("ShaderNodeMapRange", x, low, high, start, end, interpolation_type="SMOOTHSTEP", clamp=False)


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


def mix_stops(stops: list[Value], x: Socket, low: float = 0, high: float = 1) -> Socket:
    """Return a value that runs evenly through the stops as x goes from `low` to `high`."""
    step = (high - low) / (len(stops) - 1)
    amounts = [multiply_add(x, 1 / step, -low / step - index) for index in range(len(stops) - 1)]
    value = mix(stops[0], stops[1], amounts[0])
    for stop, amount in zip(stops[2:], amounts[1:], strict=True):
        value = mix(value, stop, amount)
    return value


def and_not(a: Socket, b: Value) -> Socket:
    """Return 1 where `a` is on and `b` is not. `a` is from 0 to 1, and `b` may be a sum of conditions."""
    return a > b


def is_equal(a: Value, b: Value) -> Socket:
    """Return 1 where two whole numbers are the same."""
    return math("COMPARE", a, b, 0.25)
