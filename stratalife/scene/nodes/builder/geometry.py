"""The geometry nodes that the trees use most."""

from typing import Any

from .sockets import Socket, Value, connect, is_vector, node

_SOCKET_TYPES = {"VALUE": "FLOAT"}
_DATA_TYPES = {"VALUE": "FLOAT", "VECTOR": "FLOAT_VECTOR", "RGBA": "FLOAT_COLOR"}


def index() -> Socket:
    return node("GeometryNodeInputIndex")


def position() -> Socket:
    return node("GeometryNodeInputPosition")


def in_viewport() -> Socket:
    return node("GeometryNodeIsViewport")


def attribute(name: str, data_type: str = "FLOAT") -> Socket:
    return node("GeometryNodeInputNamedAttribute", name, data_type=data_type)


def store_attributes(geometry: Socket, domain: str = "POINT", /, **values: Value) -> Socket:
    for name, value in values.items():
        geometry = node(
            "GeometryNodeStoreNamedAttribute", geometry, Name=name, Value=value, domain=domain, data_type=_data(value)
        )
    return geometry


def remove_attributes(geometry: Socket, *names: str) -> Socket:
    for name in names:
        geometry = node("GeometryNodeRemoveAttribute", geometry, Name=name)
    return geometry


def sample_index(geometry: Socket, field: Socket, at: Value, domain: str = "POINT") -> Socket:
    """The field is evaluated on all of the geometry, so on a history it must be a stored attribute."""
    return node("GeometryNodeSampleIndex", geometry, field, at, domain=domain, data_type=_data(field), clamp=True)


def switch(condition: Socket, if_false: Any, if_true: Any) -> Socket:
    return node("GeometryNodeSwitch", condition, if_false, if_true, input_type=_socket_type([if_false, if_true]))


def index_switch(which: Socket, options: list[Any]) -> Socket:
    chosen = node("GeometryNodeIndexSwitch", which, data_type=_socket_type(options))
    for _ in options[2:]:
        chosen.output.node.index_switch_items.new()
    for target, option in zip(chosen.output.node.inputs[1:], options, strict=False):
        connect(target, option)
    return chosen


def join(*geometries: Socket) -> Socket:
    return node("GeometryNodeJoinGeometry", list(geometries))


def as_instances(*geometries: Socket) -> Socket:
    """Each becomes an instance, which costs nothing where joining would copy it."""
    return node("GeometryNodeGeometryToInstance", list(geometries))


def delete(geometry: Socket, where: Socket, domain: str = "POINT") -> Socket:
    return node("GeometryNodeDeleteGeometry", geometry, where, domain=domain)


def separate(geometry: Socket, where: Socket, domain: str = "POINT") -> tuple[Socket, Socket]:
    """The selected part, and the rest."""
    parts = node("GeometryNodeSeparateGeometry", geometry, where, domain=domain)
    return parts[0], parts[1]


def set_position(geometry: Socket, to: Socket) -> Socket:
    return node("GeometryNodeSetPosition", geometry, Position=to)


def points(count: Value, at: "Value | None" = None) -> Socket:
    return node("GeometryNodePoints", count, at)


def set_material(geometry: Socket, material: Any) -> Socket:
    return node("GeometryNodeSetMaterial", geometry, Material=material)


def shade_smooth(mesh: Socket) -> Socket:
    return node("GeometryNodeSetShadeSmooth", mesh)


def transform(geometry: Socket, **parts: Value) -> Socket:
    """Takes Translation, Rotation and Scale."""
    return node("GeometryNodeTransform", geometry, **parts)


def scene_camera() -> Socket:
    """Its Location, Rotation and Transform, in the object's own space."""
    return node("GeometryNodeObjectInfo", node("GeometryNodeInputActiveCamera"), transform_space="RELATIVE")


def rotate_vector(direction: Socket, euler: Socket, back: bool = False) -> Socket:
    return node("ShaderNodeVectorRotate", direction, rotation_type="EULER_XYZ", invert=back, Rotation=euler)


def sum_field(geometry: Socket, field: Socket) -> Socket:
    return node("GeometryNodeAttributeStatistic", geometry, Attribute=field)["Sum"]


def _socket_type(values: list[Any]) -> str:
    kind: str = next((value.output.type for value in values if isinstance(value, Socket)), "VALUE")
    return _SOCKET_TYPES.get(kind, kind)


def _data(value: Value) -> str:
    if not isinstance(value, Socket):
        return "FLOAT_VECTOR" if is_vector(value) else "FLOAT"
    kind: str = value.output.type
    return _DATA_TYPES.get(kind, kind)
