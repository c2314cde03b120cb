"""Nodes as function calls, and arithmetic on their sockets."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeAlias, TypeVar

Value: TypeAlias = "Socket | float | tuple[float, ...]"

FloatOrSocket = TypeVar("FloatOrSocket", float, "Socket")
"""For a formula that serves both a tree and Python."""

_SOCKET_TYPES = {"VALUE": "Float", "BOOLEAN": "Bool", "RGBA": "Color"}

_open_trees: list[Any] = []
borrowed: dict[Any, dict[Any, Any]] = {}
"""For a tree being built, the outer sockets that it uses, each with the input that stands for it."""


@contextmanager
def build_in(tree: Any) -> Iterator[None]:
    """New nodes go into this tree."""
    _open_trees.append(tree)
    try:
        yield
    finally:
        _open_trees.pop()


def current_tree() -> Any:
    return _open_trees[-1]


class Socket:
    """A node's output. `socket["Name"]` is another output of the same node."""

    def __init__(self, output: Any) -> None:
        self.output = output

    def __getitem__(self, name: str | int) -> "Socket":
        return Socket(_find(self.output.node.outputs, name))

    def __bool__(self) -> bool:
        raise TypeError("A socket has no value while its tree is being built: use switch().")

    def __add__(self, other: Value) -> "Socket":
        return _arithmetic("ADD", self, other)

    def __sub__(self, other: Value) -> "Socket":
        return _arithmetic("SUBTRACT", self, other)

    def __rsub__(self, other: Value) -> "Socket":
        return _arithmetic("SUBTRACT", other, self)

    def __mul__(self, other: Value) -> "Socket":
        return _arithmetic("MULTIPLY", self, other)

    def __truediv__(self, other: Value) -> "Socket":
        return _arithmetic("DIVIDE", self, other)

    def __rtruediv__(self, other: Value) -> "Socket":
        return _arithmetic("DIVIDE", other, self)

    def __pow__(self, other: Value) -> "Socket":
        return math("POWER", self, other)

    def __neg__(self) -> "Socket":
        return self * -1

    def __lt__(self, other: Value) -> "Socket":
        return math("LESS_THAN", self, other)

    def __gt__(self, other: Value) -> "Socket":
        return math("GREATER_THAN", self, other)

    __radd__ = __add__
    __rmul__ = __mul__

    def xyz(self) -> tuple["Socket", "Socket", "Socket"]:
        parts = node("ShaderNodeSeparateXYZ", self)
        return parts[0], parts[1], parts[2]


def node(kind: str, *ordered: Any, **named: Any) -> Socket:
    """Add a node and return its first output.

    Lower-case keywords set the node's properties. The other arguments feed its inputs, in order or
    by name, with `_` for a space.
    """
    new = current_tree().nodes.new(kind)
    new.select = False
    for name, value in named.items():
        if name.islower():
            setattr(new, name, value)
    inputs = {name.replace("_", " "): value for name, value in named.items() if not name.islower()}
    keyed: list[tuple[str | int, Any]] = [*enumerate(ordered), *inputs.items()]
    for key, value in keyed:
        connect(_find(new.inputs, key), value)
    return Socket(_find(new.outputs, 0) if new.outputs else None)


def connect(target: Any, value: Any) -> None:
    """Link a socket to an input, or set the input to a constant. None leaves it alone."""
    if isinstance(value, Socket):
        current_tree().links.new(_within_reach(value.output), target)
    elif isinstance(value, list):
        for item in reversed(value):
            connect(target, item)
    elif value is not None:
        if target.type in ("VECTOR", "RGBA"):
            value = value if isinstance(value, tuple) else (value,) * 3
            value = (*value, 1.0)[: len(target.default_value)]
        target.default_value = value


def _within_reach(output: Any) -> Any:
    """A socket of an outer tree becomes an input of the current one."""
    tree = current_tree()
    if output.id_data == tree:
        return output
    known = borrowed.setdefault(tree, {})
    if output not in known:
        item = tree.interface.new_socket(output.name, socket_type=get_socket_type(output))
        inputs = next((each for each in tree.nodes if each.type == "GROUP_INPUT"), None) or tree.nodes.new(
            "NodeGroupInput"
        )
        known[output] = next(each for each in inputs.outputs if each.identifier == item.identifier)
    return known[output]


def get_socket_type(output: Any) -> str:
    return f"NodeSocket{_SOCKET_TYPES.get(output.type, output.type.title())}"


def is_vector(value: Any) -> bool:
    return isinstance(value, tuple) or (isinstance(value, Socket) and value.output.type in ("VECTOR", "RGBA"))


def math(operation: str, *values: Value) -> Socket:
    return node("ShaderNodeMath", *values, operation=operation)


def vector_math(operation: str, *values: Value) -> Socket:
    return node("ShaderNodeVectorMath", *values, operation=operation)


def _arithmetic(operation: str, a: Value, b: Value) -> Socket:
    if operation == "MULTIPLY" and is_vector(a) != is_vector(b):
        return vector_math("SCALE", *((a, b) if is_vector(a) else (b, a)))
    return (vector_math if is_vector(a) or is_vector(b) else math)(operation, a, b)


def _find(sockets: Any, key: str | int) -> Any:
    # Many nodes keep a hidden socket of the same name for each data type.
    usable = [socket for socket in sockets if socket.enabled]
    if isinstance(key, int):
        return usable[key]
    # Some sockets changed their name between Blender versions, and others their identifier.
    return {label: socket for socket in usable for label in (socket.identifier, socket.name)}[key]
