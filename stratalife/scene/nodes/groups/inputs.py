"""The inputs of a figure's tree, declared from the schema."""

from typing import Any, cast

from bpy.types import GeometryNodeMenuSwitch, Node, NodeTree, NodeTreeInterfacePanel, NodeTreeInterfaceSocket

from ....recipe.schema import value_types
from ....recipe.schema.recipe import Setting
from ...storage.inputs import (
    HIDDEN_INPUTS,
    OBJECT_INPUTS,
    PRESENT,
    as_setting,
    list_input_settings,
    to_socket_value,
    write_input_identifiers,
)
from ..builder.sockets import Socket, build_in, connect, node

_SOCKET_TYPES = {
    value_types.Boolean: "Bool",
    value_types.Number: "Float",
    value_types.Integer: "Int",
    value_types.Choice: "Menu",
    value_types.Color: "Color",
    value_types.Direction: "Vector",
    value_types.Text: "String",
}


class TreeInputs:
    """Declares the inputs of a figure's tree. `inputs[key]` is the socket that holds a setting."""

    def __init__(self, tree: NodeTree, world: str) -> None:
        self.tree = tree
        self._identifiers: dict[str, str] = {}
        self._menu_indices: dict[str, Socket] = {}

        tree.interface.new_socket("History", socket_type="NodeSocketGeometry")
        self._add_input(PRESENT)
        for setting in HIDDEN_INPUTS:
            self._add_input(setting).hide_in_modifier = True
        for setting in OBJECT_INPUTS:
            if world in setting.worlds:
                self._add_input(setting).hide_in_modifier = True
        panels = {
            name: tree.interface.new_panel(name.title(), default_closed=True)
            for name in dict.fromkeys(setting.section for setting in list_input_settings(world))
        }
        for setting in list_input_settings(world):
            self._add_input(setting, panels[setting.section])
        write_input_identifiers(tree, self._identifiers)

        outputs = tree.nodes.new("NodeGroupInput").outputs
        self._outputs = {output.identifier: output for output in outputs}
        self.history = Socket(outputs["History"])
        # These must be each input's first link. They also give each menu the switch that holds its options.
        settings = [PRESENT, *HIDDEN_INPUTS, *OBJECT_INPUTS, *list_input_settings(world)]
        self._zone = _add_idle_zone(tree, [self.history, *(self[each] for each in settings if each.key in self)])

    def __contains__(self, key: str) -> bool:
        return key in self._identifiers

    def __getitem__(self, key: str | Setting) -> Socket:
        """Return a setting's socket. For a choice, it holds the index of the chosen option."""
        setting = as_setting(key)
        socket = Socket(self._outputs[self._identifiers[setting.key]])
        if not isinstance(setting.value_type, value_types.Choice):
            return socket
        if setting.key not in self._menu_indices:
            # The switch is shared, so it goes in the figure's own tree even if an inner group asks first.
            with build_in(self.tree):
                self._menu_indices[setting.key] = _convert_menu_to_index(socket, setting.value_type.options)
        return self._menu_indices[setting.key]

    def is_set_to(self, key: str | Setting, option: str) -> Socket:
        """Return a socket that is 1 if a choice has this option, and 0 otherwise."""
        return node("ShaderNodeMath", self[key], to_socket_value(as_setting(key), option), 0.25, operation="COMPARE")

    def pass_out(self, geometry: Socket) -> Socket:
        """Return the geometry as it is, by a way that shows Blender at once that all inputs are in use.

        Blender 4.5 would otherwise follow each input through all the groups in every frame, for a third
        of its time, only to grey out some in the modifier's panel.
        """
        start, end = self._zone
        connect(start.inputs["Geometry"], geometry)
        return Socket(end.outputs["Geometry"])

    def _add_input(self, setting: Setting, panel: NodeTreeInterfacePanel | None = None) -> NodeTreeInterfaceSocket:
        value_type = setting.value_type
        # The stubs cannot tell which class of socket each type gives.
        interface: Any = self.tree.interface
        item = interface.new_socket(
            setting.label, description=setting.tooltip, socket_type=_get_socket_type(setting), parent=panel
        )
        identifier = item.identifier
        self._identifiers[setting.key] = identifier

        if isinstance(value_type, value_types.Number) and (
            value_type.degrees or (value_type.low, value_type.high) == (0, 1)
        ):
            item.subtype = "ANGLE" if value_type.degrees else "FACTOR"
            # The subtype changes the item's class, so it has to be looked up again.
            item = next(other for other in interface.items_tree if getattr(other, "identifier", "") == identifier)
        if isinstance(value_type, value_types.Number | value_types.Integer):
            item.min_value = to_socket_value(setting, value_type.low)
            item.max_value = to_socket_value(setting, value_type.high)
        if isinstance(value_type, value_types.Direction):
            item.min_value = -1
            item.max_value = 1
        if not isinstance(value_type, value_types.Choice):
            item.default_value = to_socket_value(setting, setting.default)
        item.force_non_field = True
        return cast(NodeTreeInterfaceSocket, item)


def _add_idle_zone(tree: NodeTree, values: list[Socket]) -> tuple[Node, Node]:
    """Return the two nodes of a repeat zone that takes these values, and never runs."""
    start: Any = tree.nodes.new("GeometryNodeRepeatInput")
    end: Any = tree.nodes.new("GeometryNodeRepeatOutput")
    start.pair_with_output(end)
    start.label = end.label = "All Inputs Are in Use"
    start.inputs["Iterations"].default_value = 0
    tree.links.new(start.outputs["Geometry"], end.inputs["Geometry"])
    for value in values:
        item = end.repeat_items.new({"VALUE": "FLOAT"}.get(value.output.type, value.output.type), value.output.name)
        connect(start.inputs[item.name], value)
    return start, end


def _get_socket_type(setting: Setting) -> str:
    if isinstance(setting.value_type, value_types.DataName):
        return f"NodeSocket{setting.value_type.of.title()}"
    return f"NodeSocket{_SOCKET_TYPES[type(setting.value_type)]}"


def _convert_menu_to_index(menu: Socket, options: tuple[str, ...]) -> Socket:
    """Add the Menu Switch that gives a menu its options, and return the index of the chosen one."""
    index = node("GeometryNodeMenuSwitch", data_type="INT")
    switch = index.output.node
    items = cast(GeometryNodeMenuSwitch, switch).enum_items
    # Reusing the two items that the node starts with keeps each item's stored number equal to its index.
    for option in options[2:]:
        items.new(option)
    for number, option in enumerate(options):
        items[number].name = option.title()
        connect(switch.inputs[number + 1], number)
    connect(switch.inputs[0], menu)
    return index
