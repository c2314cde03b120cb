"""A mask: one modifier on the user's object. All else that it needs is in its nodes, so nothing stays when it goes."""

from itertools import takewhile
from typing import Any, cast

import bpy
from bpy.types import Material, NodesModifier, NodeTree, Object

from ..blender.ownership import Notes, get_role, is_editable
from ..figure.figure import Figure, is_figure
from ..nodes.builder.geometry import attribute, join, remove_attributes, store_attributes
from ..nodes.builder.groups import has_missing_parts
from ..nodes.builder.maths import is_equal, minimum
from ..nodes.builder.sockets import Socket, node
from ..nodes.temporary import evaluate
from ..storage.inputs import BINDING_OBJECT, SKIN_OBJECT
from .parts import ATTRIBUTES_ROLE, fill_group, get_driving_object, new_group
from .reveal import MATERIAL_ROLE, MaterialFingerprints, keep_if_edited, make_revealing_copy

ROLE = "mask"


class Mask:
    def __init__(self, modifier: NodesModifier) -> None:
        self.modifier = modifier
        self.object = cast(Object, modifier.id_data)

    @classmethod
    def add(cls, owner: Object) -> "Mask":
        """Add a modifier with no nodes yet. It comes last, or else before the user's nodes that read its attributes."""
        active = owner.modifiers.active
        readers = [
            index for index, each in enumerate(owner.modifiers) if _reads_life(getattr(each, "node_group", None))
        ]
        modifier = cast(NodesModifier, owner.modifiers.new("Stratalife Mask", "NODES"))
        modifier.node_group = new_group(f"Mask on {owner.name}", "Geometry", ROLE)
        if readers and readers[0] < owner.modifiers.find(modifier.name):
            owner.modifiers.move(owner.modifiers.find(modifier.name), readers[0])
        owner.modifiers.active = active
        return cls(modifier)

    @property
    def figure_object(self) -> Object | None:
        """None if the figure has been deleted. Blender keeps a deleted one in the file while a driver reads it."""
        nodes: Any = self.modifier.node_group.nodes
        groups = [
            each.node_tree for each in nodes if each.type == "GROUP" and get_role(each.node_tree) == ATTRIBUTES_ROLE
        ]
        owner = get_driving_object(groups[0]) if groups else None
        return (
            owner
            if owner and is_figure(owner) and (owner.users_collection or not self.object.users_collection)
            else None
        )

    def update(self, figure: Figure, attributes: NodeTree, reveal_group: NodeTree | None) -> None:
        """Give the modifier its nodes, unless they are right already."""
        inputs = figure.inputs
        skin, binding = (inputs.get_object(each) if each in inputs else None for each in (SKIN_OBJECT, BINDING_OBJECT))
        source = inputs.get_object("view.source") if binding else None
        # A duplicate of the source has its mask, and so its note.
        if source and source != self.object and Notes(self.modifier.node_group)["source"] != source.name:
            binding = None
        originals = self._list_materials() if reveal_group else []
        fingerprints = MaterialFingerprints()
        used = [attributes, reveal_group, skin, binding]
        contents = [each and each.name for each in used] + [
            each and [each.name, fingerprints[each]] for each in originals
        ]
        tree = self.modifier.node_group
        if Notes(tree)["contents"] == contents and not has_missing_parts(tree):
            return

        if tree.users > 1:
            # The object is a duplicate, and may have other materials by now.
            tree = self.modifier.node_group = tree.copy()
        else:
            self._give_up_copies()
        copies = {each: make_revealing_copy(each, reveal_group) for each in set(originals)} if reveal_group else {}

        def build(geometry: Socket) -> dict[str, Socket]:
            geometry = node("GeometryNodeGroup", geometry, skin, binding, node_tree=attributes)
            return {"Geometry": _replace_materials(geometry, [copies[each] for each in originals])}

        fill_group(tree, {"Geometry": "Geometry"}, build)
        Notes(tree)["contents"] = contents
        Notes(tree)["source"] = source.name if source and binding else None

    def remove(self) -> None:
        if self.modifier.node_group.users == 1:
            self._give_up_copies()
        owner = self.object
        active = owner.modifiers.active
        was_active = active == self.modifier
        owner.modifiers.remove(self.modifier)
        if not was_active:
            owner.modifiers.active = active

    def _list_materials(self) -> list[Material | None]:
        """Return the material of each slot, with those that the user's nodes add. Without slots, there is one."""
        materials = [slot.material for slot in self.object.material_slots]
        if any(
            each.type == "NODES" for each in self.object.modifiers[: self.object.modifiers.find(self.modifier.name)]
        ):
            slots = evaluate(self.object).material_slots[len(materials) :]
            added = (slot.material and slot.material.original for slot in slots)
            materials += takewhile(lambda each: get_role(each) != MATERIAL_ROLE, added)
        return materials or [None]

    def _give_up_copies(self) -> None:
        nodes: Any = self.modifier.node_group.nodes
        for copy in {each.inputs["Material"].default_value for each in nodes if each.type == "SET_MATERIAL"}:
            if get_role(copy) == MATERIAL_ROLE:
                keep_if_edited(copy)
                if get_role(copy):
                    # Its successor should get its name.
                    copy.name = ".Stratalife Replaced"


def find_mask(owner: Object) -> Mask | None:
    return next(
        (
            Mask(each)
            for each in owner.modifiers
            if isinstance(each, NodesModifier) and get_role(each.node_group) == ROLE
        ),
        None,
    )


def list_all_masks() -> list[Mask]:
    """Return the file's masks that can be changed. This is quick if there are none."""
    if not any(get_role(tree) == ROLE and tree.users for tree in bpy.data.node_groups):
        return []
    return [mask for owner in bpy.data.objects if is_editable(owner) and (mask := find_mask(owner))]


def list_masks(figure: Figure) -> list[Mask]:
    return [mask for mask in list_all_masks() if mask.figure_object == figure.object]


def _replace_materials(geometry: Socket, copies: list[Material]) -> Socket:
    """Give each slot's faces its copy, in a new slot, since one that is linked to the object would hide it."""
    if not copies:
        return geometry
    parts = node("GeometryNodeSeparateComponents", geometry)
    # Blender gives a face whose slot does not exist the last one.
    mesh = store_attributes(
        parts["Mesh"], "FACE", stratalife_slot=minimum(node("GeometryNodeInputMaterialIndex"), len(copies) - 1)
    )
    for slot, copy in enumerate(copies):
        mesh = node("GeometryNodeSetMaterial", mesh, is_equal(attribute("stratalife_slot"), slot), copy)
    return join(remove_attributes(mesh, "stratalife_slot"), *map(Socket, parts.output.node.outputs[1:]))


def _reads_life(tree: NodeTree | None) -> bool:
    nodes: Any = tree.nodes if tree else ()
    return any(
        _reads_life(each.node_tree)
        if each.type == "GROUP"
        else each.type == "INPUT_ATTRIBUTE" and each.inputs[0].default_value.startswith("life_")
        for each in nodes
    )
