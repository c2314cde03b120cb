"""Everything that differs between the supported Blender versions."""

import sys
from typing import Any

import bpy
from bpy.types import ID, AnimData, Material, NlaStrip, Node, NodesModifier, NodeSocket, NodeTree, Scene, VectorFont

from .untyped import get_animation_data

_VERSION = bpy.app.version

EEVEE: Any = "BLENDER_EEVEE" if _VERSION >= (5, 0) else "BLENDER_EEVEE_NEXT"
BY_WILDCARD = {"Pattern_Mode": "Wildcard"} if _VERSION >= (5, 0) else {"pattern_mode": "WILDCARD"}
Z_UP = {"Mode": "Z Up"} if _VERSION >= (5, 0) else {"mode": "Z_UP"}
HAS_USD_CURVE_COLORS = _VERSION >= (4, 5)
HAS_EFFECT_STACK = _VERSION >= (5, 3)
"""Whether a scene's compositor is a stack of trees, each of which takes the picture from the one before."""
COMPOSITOR_MATH = "ShaderNodeMath" if _VERSION >= (5, 0) else "CompositorNodeMath"
REPLACE_ALPHA = {"Type": "Replace Alpha"} if _VERSION >= (5, 0) else {"mode": "REPLACE_ALPHA"}
NODE_OPTION_TYPES = ("ENUM",) if _VERSION >= (4, 4) else ("ENUM", "FLOAT", "INT", "BOOLEAN")
"""The types of a compositor node's own properties. Later its numbers are inputs, and the properties print errors."""


def get_input_slot(modifier: NodesModifier, identifier: str) -> tuple[Any, str]:
    """Return the owner and the property name of a modifier input, for drawing and keyframing it."""
    if hasattr(modifier, "properties"):
        return getattr(modifier.properties.inputs, identifier), "value"
    return modifier, f'["{identifier}"]'


def get_input_path(modifier: NodesModifier, identifier: str) -> str:
    """Return the data path of a modifier input, relative to the modifier's object."""
    suffix = f".properties.inputs.{identifier}.value" if hasattr(modifier, "properties") else f'["{identifier}"]'
    return f"{modifier.path_from_id()}{suffix}"


def get_input(modifier: NodesModifier, identifier: str) -> Any:
    """Return the value of a modifier input. For a menu, return the index of the chosen item."""
    if not hasattr(modifier, "properties"):
        return modifier[identifier]
    owner, _ = get_input_slot(modifier, identifier)
    definition = owner.bl_rna.properties["value"]
    return definition.enum_items.find(owner.value) if definition.type == "ENUM" else owner.value


def set_input(modifier: NodesModifier, identifier: str, value: Any) -> None:
    """Set the value of a modifier input. For a menu, pass the index of the item."""
    if hasattr(modifier, "properties"):
        owner, _ = get_input_slot(modifier, identifier)
        definition = owner.bl_rna.properties["value"]
        owner.value = definition.enum_items[value].identifier if definition.type == "ENUM" else value
    elif isinstance(value, tuple):
        # Assigning a new array would drop the input's range, subtype and tooltip.
        modifier[identifier][:] = value
    else:
        modifier[identifier] = value
    modifier.id_data.update_tag()


def get_fcurves(owner: ID) -> Any:
    """Return the F-curves of a data-block's action, as a collection from which they can be removed."""
    return get_action_fcurves(get_animation_data(owner))


def get_action_fcurves(user: AnimData | NlaStrip | None) -> Any:
    """Return the F-curves that a data-block's animation, or an NLA strip, takes from its action."""
    if user is None or user.action is None:
        return []
    if not hasattr(user, "action_slot"):
        return user.action.fcurves
    strips: list[Any] = [strip for layer in user.action.layers for strip in layer.strips]
    channelbag = strips[0].channelbag(user.action_slot) if strips and user.action_slot else None
    return channelbag.fcurves if channelbag else []


def set_node_font(string_to_curves: Node, font: VectorFont) -> None:
    node: Any = string_to_curves
    if "Font" in node.inputs:
        node.inputs["Font"].default_value = font
    else:
        node.font = font


def align_text(across: str) -> dict[str, str]:
    """Return the arguments of a String to Curves node that align its lines to the "Left", "Center" or "Right"."""
    return {"Align_X": across} if _VERSION >= (5, 1) else {"align_x": across.upper()}


def ensure_node_tree(owner: Material | bpy.types.World) -> NodeTree:
    """Return the node tree of a material or a world, turning its nodes on if necessary."""
    if _VERSION < (5, 0):
        owner.use_nodes = True
    return owner.node_tree


def uses_nodes(material: Material) -> bool:
    return _VERSION >= (5, 0) or material.use_nodes


def list_compositors(scene: Scene) -> list[NodeTree]:
    """Return the scene's compositor trees in the order that they run, even those that are switched off."""
    if HAS_EFFECT_STACK:
        return [effect.node_group for effect in _get_effects(scene) if effect.node_group]
    tree: NodeTree | None = getattr(scene, "node_tree" if _VERSION < (5, 0) else "compositing_node_group")
    return [tree] if tree else []


def add_effect(scene: Scene, name: str) -> NodeTree:
    """Add a tree that passes the picture on to the end of the scene's stack of effects."""
    tree = bpy.data.node_groups.new(name, "CompositorNodeTree")
    tree.interface.new_socket("Image", in_out="INPUT", socket_type="NodeSocketColor")
    tree.interface.new_socket("Image", in_out="OUTPUT", socket_type="NodeSocketColor")
    source = tree.nodes.new("NodeGroupInput")
    source.location = (-400, 0)
    tree.links.new(source.outputs[0], tree.nodes.new("NodeGroupOutput").inputs[0])
    effects = _get_effects(scene)
    active = effects.active
    effects.new(name).node_group = tree
    if active:
        effects.active = active
    return tree


def remove_effect(scene: Scene, tree: NodeTree) -> None:
    effects = _get_effects(scene)
    for effect in [each for each in effects if each.node_group == tree]:
        effects.remove(effect)


def _get_effects(scene: Any) -> Any:
    """The stubs are for Blender 4.5, whose scenes lack this property."""
    return scene.compositor_effects


def list_compositor_switches() -> list[str]:
    """Return the paths of the scene's properties that must all be on for its compositor to run."""
    return ["render.use_compositing", *(["use_nodes"] if _VERSION < (5, 0) else [])]


def make_compositor_settings(scene: Scene) -> dict[str, Any]:
    """Return, by path, the values that give a scene a running compositor. In 5.0 to 5.2, one may be a new tree."""
    values: dict[str, Any] = dict.fromkeys(list_compositor_switches(), True)
    if _VERSION >= (5, 0) and not list_compositors(scene):
        values["render.compositor_device"] = "CPU"
        if not HAS_EFFECT_STACK:
            values["compositing_node_group"] = bpy.data.node_groups.new("Stratalife Glow", "CompositorNodeTree")
    return values


def ensure_final_input(tree: NodeTree) -> NodeSocket:
    """Return the socket for a compositor tree's final picture, creating it if necessary."""
    output_type = "CompositorNodeComposite" if _VERSION < (5, 0) else "NodeGroupOutput"
    if _VERSION >= (5, 0) and not any(getattr(item, "in_out", "") == "OUTPUT" for item in tree.interface.items_tree):
        tree.interface.new_socket("Image", in_out="OUTPUT", socket_type="NodeSocketColor")
    outputs = [candidate for candidate in tree.nodes if candidate.bl_idname == output_type]
    return (outputs[0] if outputs else tree.nodes.new(output_type)).inputs[0]


def has_cycles(scene: Scene) -> bool:
    """Return whether the Cycles add-on is on. Without it, a scene has no `cycles`."""
    return hasattr(scene, "cycles")


def can_denoise() -> bool:
    """Return whether Cycles has its denoiser. Some Linux distributions build Blender without it."""
    return bool(getattr(sys.modules.get("_cycles"), "with_openimagedenoise", False))
