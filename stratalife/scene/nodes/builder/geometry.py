"""The geometry nodes that the trees use most."""

from typing import Any, cast

from bpy.types import GeometryNodeIndexSwitch, Material

from ...blender import compat
from .sockets import Socket, Value, connect, is_vector, node

_SOCKET_TYPES = {"VALUE": "FLOAT"}
_DATA_TYPES = {"VALUE": "FLOAT", "VECTOR": "FLOAT_VECTOR", "RGBA": "FLOAT_COLOR", "MATRIX": "FLOAT4X4"}


def index() -> Socket:
    return node("GeometryNodeInputIndex")


def position() -> Socket:
    return node("GeometryNodeInputPosition")


def is_viewport() -> Socket:
    return node("GeometryNodeIsViewport")


def attribute(name: str, data_type: str = "FLOAT") -> Socket:
    return node("GeometryNodeInputNamedAttribute", name, data_type=data_type)


def store_attributes(geometry: Socket, domain: str = "POINT", /, **values: Value) -> Socket:
    for name, value in values.items():
        geometry = node(
            "GeometryNodeStoreNamedAttribute",
            geometry,
            Name=name,
            Value=value,
            domain=domain,
            data_type=_get_data_type(value),
        )
    return geometry


def remove_attributes(geometry: Socket, *names: str) -> Socket:
    """Remove the attributes that begin with these names. A missing exact name would put a warning on the modifier."""
    for name in names:
        geometry = node("GeometryNodeRemoveAttribute", geometry, **compat.BY_WILDCARD, Name=f"{name}*")
    return geometry


def sample_index(geometry: Socket, field: Socket, index: Value, domain: str = "POINT") -> Socket:
    """Return the field's value at one element of the geometry.

    Blender evaluates the field on all of the geometry, so on a history it must be a stored attribute.
    """
    return node(
        "GeometryNodeSampleIndex", geometry, field, index, domain=domain, data_type=_get_data_type(field), clamp=True
    )


def face_average(field: Socket) -> Socket:
    """Return the mean of a field over the corners of each face."""
    return on_domain(on_domain(field, "POINT"), "FACE")


def switch(condition: Socket, if_false: Any, if_true: Any) -> Socket:
    return node("GeometryNodeSwitch", condition, if_false, if_true, input_type=_get_switch_type([if_false, if_true]))


def index_switch(index: Socket, options: list[Any]) -> Socket:
    result = node("GeometryNodeIndexSwitch", index, data_type=_get_switch_type(options))
    switch_node = result.output.node
    # The node starts with two items.
    for _ in options[2:]:
        cast(GeometryNodeIndexSwitch, switch_node).index_switch_items.new()
    for target, option in zip(switch_node.inputs[1:], options, strict=False):
        connect(target, option)
    return result


def join(*geometries: Socket) -> Socket:
    return node("GeometryNodeJoinGeometry", list(geometries))


def as_instances(*geometries: Socket) -> Socket:
    """Make each geometry an instance. That costs nothing, whereas joining would copy it."""
    return node("GeometryNodeGeometryToInstance", list(geometries))


def delete(geometry: Socket, selection: Socket, domain: str = "POINT") -> Socket:
    return node("GeometryNodeDeleteGeometry", geometry, selection, domain=domain)


def separate(geometry: Socket, selection: Socket, domain: str = "POINT") -> tuple[Socket, Socket]:
    """Return the selected part, and the rest."""
    parts = node("GeometryNodeSeparateGeometry", geometry, selection, domain=domain)
    return parts[0], parts[1]


def set_position(geometry: Socket, position: Socket) -> Socket:
    return node("GeometryNodeSetPosition", geometry, Position=position)


def points(count: Value, position: "Value | None" = None) -> Socket:
    return node("GeometryNodePoints", count, position)


def set_material(geometry: Socket, material: Socket | Material) -> Socket:
    return node("GeometryNodeSetMaterial", geometry, Material=material)


def shade_smooth(mesh: Socket) -> Socket:
    return node("GeometryNodeSetShadeSmooth", mesh)


def transform(geometry: Socket, **inputs: Value) -> Socket:
    """Transform the geometry by the keywords Translation, Rotation and Scale."""
    return node("GeometryNodeTransform", geometry, **inputs)


def scene_camera() -> Socket:
    """Return the active camera's Location, Rotation and Transform, in the object's own space."""
    return node("GeometryNodeObjectInfo", node("GeometryNodeInputActiveCamera"), transform_space="RELATIVE")


def rotate_vector(direction: Socket, euler: Socket, invert: bool = False) -> Socket:
    return node("ShaderNodeVectorRotate", direction, rotation_type="EULER_XYZ", invert=invert, Rotation=euler)


def sum_field(geometry: Socket, field: Socket) -> Socket:
    return node("GeometryNodeAttributeStatistic", geometry, Attribute=field)["Sum"]


def _get_switch_type(values: list[Any]) -> str:
    """Return the type of the first socket among the values, as a switch node names it."""
    socket_type: str = next((value.output.type for value in values if isinstance(value, Socket)), "VALUE")
    return _SOCKET_TYPES.get(socket_type, socket_type)


def _get_data_type(value: Value) -> str:
    """Return the type of an attribute that can hold the value."""
    if not isinstance(value, Socket):
        return "FLOAT_VECTOR" if is_vector(value) else "FLOAT"
    socket_type: str = value.output.type
    return _DATA_TYPES.get(socket_type, socket_type)


def count_elements(mesh: Socket, name: str = "Point") -> Socket:
    """Return how many a mesh has of "Point", "Face" or "Face Corner"."""
    return node("GeometryNodeAttributeDomainSize", mesh)[f"{name} Count"]


def on_domain(field: Socket, domain: str) -> Socket:
    return node("GeometryNodeFieldOnDomain", field, domain=domain, data_type=_get_data_type(field))


def sample_surface(mesh: Socket, field: Socket, position: Socket, **groups: Socket) -> Socket:
    """Return a field's value at the mesh's nearest point. The keywords are Group_ID and Sample_Group_ID."""
    return node(
        "GeometryNodeSampleNearestSurface",
        mesh,
        field,
        Sample_Position=position,
        data_type=_get_data_type(field),
        **groups,
    )


def count_points(cloud: Socket) -> Socket:
    return node("GeometryNodeAttributeDomainSize", cloud, component="POINTCLOUD")
