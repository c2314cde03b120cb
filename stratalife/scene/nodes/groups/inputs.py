"""The inputs of a figure's tree, declared from the schema."""

from typing import Any

from ....recipe.schema import value_types
from ....recipe.schema.recipe import Setting, get_setting
from ...figure.input_keys import write_input_identifiers
from ...figure.inputs import (
    BAKING,
    CAMERA_INPUTS,
    HISTORY_INPUTS,
    PRESENT,
    as_setting,
    list_input_settings,
    to_socket_value,
)
from ..builder.sockets import Socket, build_in, connect, node

_SOCKETS = {
    value_types.Boolean: "Bool",
    value_types.Number: "Float",
    value_types.Integer: "Int",
    value_types.Choice: "Menu",
    value_types.Color: "Color",
    value_types.Direction: "Vector",
}


class TreeInputs:
    """Declares the inputs of a figure's tree, and hands them out by setting."""

    def __init__(self, tree: Any, world: str) -> None:
        self._tree = tree
        self._identifiers: dict[str, str] = {}
        self._menus: dict[str, Socket] = {}
        tree.interface.new_socket("History", socket_type="NodeSocketGeometry")
        self._declare(PRESENT)
        for fact in [*HISTORY_INPUTS, BAKING, *CAMERA_INPUTS.values()]:
            self._declare(fact).hide_in_modifier = True
        panels = {name: tree.interface.new_panel(name.title(), default_closed=True) for name in ("view", "look")}
        for declared in list_input_settings(world):
            self._declare(declared, panels[declared.section])
        write_input_identifiers(tree, self._identifiers)
        outputs = tree.nodes.new("NodeGroupInput").outputs
        self._outputs = {output.identifier: output for output in outputs}
        self.history = Socket(outputs["History"])

    def __getitem__(self, key: str | Setting) -> Socket:
        """A choice comes as its index."""
        declared = as_setting(key)
        socket = Socket(self._outputs[self._identifiers[declared.key]])
        if not isinstance(declared.value_type, value_types.Choice):
            return socket
        if declared.key not in self._menus:
            with build_in(self._tree):
                self._menus[declared.key] = self._menu_index(socket, declared.value_type.options)
        return self._menus[declared.key]

    def chose(self, key: str, option: str) -> Socket:
        return node("ShaderNodeMath", self[key], to_socket_value(get_setting(key), option), 0.25, operation="COMPARE")

    def _declare(self, declared: Setting, panel: Any = None) -> Any:
        kind = declared.value_type
        socket_type = f"NodeSocket{kind.of.title() if isinstance(kind, value_types.DataName) else _SOCKETS[type(kind)]}"
        item = self._tree.interface.new_socket(
            declared.label, description=declared.tooltip, socket_type=socket_type, parent=panel
        )
        identifier = self._identifiers[declared.key] = item.identifier
        if isinstance(kind, value_types.Number) and (kind.degrees or (kind.low, kind.high) == (0, 1)):
            item.subtype = "ANGLE" if kind.degrees else "FACTOR"
            item = next(
                each for each in self._tree.interface.items_tree if getattr(each, "identifier", "") == identifier
            )
        if isinstance(kind, value_types.Number | value_types.Integer):
            item.min_value, item.max_value = to_socket_value(declared, kind.low), to_socket_value(declared, kind.high)
        if isinstance(kind, value_types.Direction):
            item.min_value, item.max_value = -1, 1
        if not isinstance(kind, value_types.Choice):
            item.default_value = to_socket_value(declared, declared.default)
        item.force_non_field = True
        return item

    @staticmethod
    def _menu_index(menu: Socket, options: tuple[str, ...]) -> Socket:
        index = node("GeometryNodeMenuSwitch", data_type="INT")
        switch = index.output.node
        # Reusing the two items that the node starts with keeps each item's stored number equal to its index.
        for option in options[2:]:
            switch.enum_items.new(option)
        for number, option in enumerate(options):
            switch.enum_items[number].name = option.title()
            connect(switch.inputs[number + 1], number)
        connect(switch.inputs[0], menu)
        return index
