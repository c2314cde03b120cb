"""The inputs of a figure's tree, declared from the schema."""

from typing import Any

from ...recipe import kinds
from ...recipe.schema import Setting, setting
from ..inputs import BAKING, CAMERA_FACTS, FACTS, PRESENT, as_setting, input_settings, socket_value
from ..nodes.sockets import Socket, building, feed, node

_SOCKETS = {
    kinds.Switch: "Bool",
    kinds.Number: "Float",
    kinds.Whole: "Int",
    kinds.Choice: "Menu",
    kinds.Color: "Color",
    kinds.Direction: "Vector",
}


class TreeInputs:
    """Declares the inputs of a figure's tree, and hands them out by setting."""

    def __init__(self, tree: Any, world: str) -> None:
        self._tree = tree
        self._menus: dict[str, Socket] = {}
        tree.interface.new_socket("History", socket_type="NodeSocketGeometry")
        self._declare(PRESENT)
        for fact in [*FACTS, BAKING, *CAMERA_FACTS.values()]:
            self._declare(fact).hide_in_modifier = True
        panels = {name: tree.interface.new_panel(name.title(), default_closed=True) for name in ("view", "look")}
        for declared in input_settings(world):
            self._declare(declared, panels[declared.section])
        self._outputs = tree.nodes.new("NodeGroupInput").outputs
        self.history = Socket(self._outputs["History"])

    def __getitem__(self, key: str | Setting) -> Socket:
        """A choice comes as its index."""
        declared = as_setting(key)
        socket = Socket(self._outputs[declared.label])
        if not isinstance(declared.kind, kinds.Choice):
            return socket
        if declared.key not in self._menus:
            with building(self._tree):
                self._menus[declared.key] = self._menu_index(socket, declared.kind.options)
        return self._menus[declared.key]

    def chose(self, key: str, option: str) -> Socket:
        return node("ShaderNodeMath", self[key], socket_value(setting(key), option), 0.25, operation="COMPARE")

    def _declare(self, declared: Setting, panel: Any = None) -> Any:
        kind = declared.kind
        socket_type = f"NodeSocket{kind.of.title() if isinstance(kind, kinds.DataName) else _SOCKETS[type(kind)]}"
        item = self._tree.interface.new_socket(
            declared.label, description=declared.tooltip, socket_type=socket_type, parent=panel
        )
        if isinstance(kind, kinds.Number) and (kind.degrees or (kind.low, kind.high) == (0, 1)):
            item.subtype = "ANGLE" if kind.degrees else "FACTOR"
            item = next(each for each in self._tree.interface.items_tree if each.name == declared.label)
        if isinstance(kind, kinds.Number | kinds.Whole):
            item.min_value, item.max_value = socket_value(declared, kind.low), socket_value(declared, kind.high)
        if isinstance(kind, kinds.Direction):
            item.min_value, item.max_value = -1, 1
        if not isinstance(kind, kinds.Choice):
            item.default_value = socket_value(declared, declared.default)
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
            feed(switch.inputs[number + 1], number)
        feed(switch.inputs[0], menu)
        return index
