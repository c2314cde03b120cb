"""Recognizing the node groups and materials that we built, and telling whether the user has edited them."""

import hashlib
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

import bpy
from bpy.types import ID, Material, Node, NodeTree

from ...blender.ownership import Ledger
from ...blender.untyped import get_animation_data
from .solid_colors import read_unfollowed_color

FONT = "stratalife_font"
"""On a copy of a group that was made to give it a font: the font's path, as the user gave it."""

# Another Blender converts the nodes as it reads them, so a fingerprint holds only for the version that took it.
_FINGERPRINT = "nodes in {}.{}".format(*bpy.app.version)
_INTERFACE_STATE = {"active_index", "paint_active_slot", "preview_render_type", "use_preview_world", "use_nodes"}


class Fingerprints:
    """Digests of what groups and materials do, with all that they use. Names and the nodes' layout do not count.

    Each is computed once, so do not keep this across an edit.
    """

    def __init__(self) -> None:
        self._digests: dict[ID, str] = {}

    def __getitem__(self, part: ID) -> str:
        if part not in self._digests:
            self._digests[part] = hashlib.sha1(repr(self._describe(part)).encode()).hexdigest()
        return self._digests[part]

    def record(self, part: ID) -> None:
        """Note that a part is as we built it."""
        Ledger(part).record(_FINGERPRINT, self[part])

    def is_unedited(self, part: ID) -> bool:
        """Whether a part is known to be as we built it. One without a fingerprint is not."""
        recorded = Ledger(part).get_fingerprint(_FINGERPRINT)
        return recorded is not None and recorded == self[part]

    def is_edited(self, part: ID) -> bool:
        """Whether a part is known to have been changed since we built it."""
        return _FINGERPRINT in Ledger(part) and not self.is_unedited(part)

    def _describe(self, part: ID) -> list[object]:
        tree: Any = _get_tree(part)
        description: list[object] = [_read_material(part) if isinstance(part, Material) else None]
        if tree is None:
            return description
        animation = get_animation_data(tree)
        nodes = sorted(tree.nodes.items())
        links = [
            (link.from_node.name, link.from_socket.identifier, link.to_node.name, link.to_socket.identifier)
            for link in tree.links
            if not link.is_muted
        ]
        return [
            *description,
            *filter(None, [part.get(FONT)]),
            bool(animation and (animation.action or animation.drivers)),
            [(item.name, self._read_default(item)) for item in tree.interface.items_tree],
            [(name, self._describe_node(node)) for name, node in nodes if node.type != "FRAME"],
            sorted(links),
        ]

    def _describe_node(self, node: Any) -> list[object]:
        sockets = node.inputs or node.outputs
        return [
            node.bl_idname,
            node.mute,
            _read_properties(node, Node),
            self[node.node_tree] if node.type == "GROUP" and node.node_tree else None,
            [self._read_default(socket) for socket in sockets if not socket.is_linked or socket.is_output],
        ]

    def _read_default(self, socket: object) -> object:
        value = getattr(socket, "default_value", None)
        if value is None or isinstance(value, float):
            return value
        if isinstance(value, ID):
            return self[value] if isinstance(value, Material) else value.id_type
        return _to_plain_value(value)


def list_used_parts(part: ID) -> Iterator[ID]:
    """Return the groups and materials that a part's own nodes use."""
    return filter(None, (getattr(holder, name) for holder, name in _list_references(part)))


def replace_used_parts(part: ID, replacements: Mapping[ID, ID]) -> None:
    """Make a part's own nodes use other groups and materials. `user_remap` would go over the whole file for each."""
    for holder, name in _list_references(part):
        if replacement := replacements.get(getattr(holder, name)):
            setattr(holder, name, replacement)


def _list_references(part: ID) -> Iterator[tuple[Any, str]]:
    """Yield each node or socket that can hold a group or a material, with the name of that property."""
    tree: Any = _get_tree(part)
    for node in tree.nodes if tree else ():
        if node.type == "GROUP":
            yield node, "node_tree"
        if node.type in ("GROUP", "SET_MATERIAL", "SWITCH", "INDEX_SWITCH"):
            yield from ((each, "default_value") for each in node.inputs if each.type == "MATERIAL")


def _get_tree(part: ID) -> NodeTree | None:
    return part.node_tree if isinstance(part, Material) else part if isinstance(part, NodeTree) else None


def _read_material(material: Material) -> list[object]:
    return [
        read_unfollowed_color(material) if name == "diffuse_color" else _to_plain_value(getattr(material, name))
        for name in _list_property_names(material.bl_rna, ID)
    ]


def _read_properties(struct: Any, base: type) -> list[object]:
    return [_to_plain_value(getattr(struct, name)) for name in _list_property_names(struct.bl_rna, base)]


@cache
def _list_property_names(definition: Any, base: Any) -> list[str]:
    """Return the plain values that a type adds to its base."""
    return [
        name
        for name, each in definition.properties.items()
        if not (each.is_readonly or each.type in ("POINTER", "COLLECTION") or getattr(each, "is_deprecated", False))
        and name not in base.bl_rna.properties
        and name not in _INTERFACE_STATE
    ]


def _to_plain_value(value: Any) -> object:
    if isinstance(value, str | int | float):
        return value
    return sorted(value) if isinstance(value, set) else value[:]
