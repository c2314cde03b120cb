"""Reading and writing the attributes of meshes and curves as arrays."""

from typing import Any, Literal, cast

import numpy as np
from bpy.types import Attribute, Curves, Mesh
from numpy.typing import NDArray

Domain = Literal["POINT", "EDGE", "FACE", "CURVE"]

VALUE_FORMATS: dict[str, tuple[str, Any, int]] = {
    "INT": ("value", np.intc, 1),
    "BOOLEAN": ("value", np.bool_, 1),
    "FLOAT": ("value", np.float32, 1),
    "FLOAT_COLOR": ("color", np.float32, 4),
    "FLOAT_VECTOR": ("vector", np.float32, 3),
    "INT32_2D": ("value", np.intc, 2),
    "INT8": ("value", np.int8, 1),
    "INT16_2D": ("value", np.int16, 2),
    "FLOAT2": ("vector", np.float32, 2),
    "FLOAT4": ("vector", np.float32, 4),
    "BYTE_COLOR": ("color", np.float32, 4),
    "QUATERNION": ("value", np.float32, 4),
    "FLOAT4X4": ("value", np.float32, 16),
}
"""For each attribute type: the field that `foreach_get` takes, the numpy type, and the numbers in one value.

On Windows, `foreach_get` and `foreach_set` are ten times slower with `np.int32` than with `np.intc`.
"""


def get_values(attribute: Attribute) -> Any:
    """Return the collection of an attribute's values, whose type depends on the attribute's data type."""
    return cast(Any, attribute).data


def read_attribute(attribute: Attribute) -> NDArray[Any]:
    """Return an attribute's values, with a row for each element if a value is several numbers."""
    field, dtype, width = VALUE_FORMATS[attribute.data_type]
    values = np.empty((len(get_values(attribute)), width), dtype)
    get_values(attribute).foreach_get(field, values.ravel())
    return values if width > 1 else values[:, 0]


def write_attribute(data: Mesh | Curves, domain: Domain, data_type: Any, name: str, values: NDArray[Any]) -> None:
    """Write an attribute, and add it first if it is missing."""
    field, dtype, _ = VALUE_FORMATS[data_type]
    attribute = data.attributes.get(name) or data.attributes.new(name, data_type, domain)
    # numpy does not convert between two names of one type, hence the view.
    get_values(attribute).foreach_set(field, np.ascontiguousarray(values, dtype).view(dtype).ravel())
