"""Everything that differs between the supported Blender versions."""

import sys
from typing import Any

import bpy
from bpy.types import ID, AnimData, Material, NlaStrip, Node, NodesModifier, NodeSocket, NodeTree, Scene, VectorFont

from .nodes.builder.sockets import Socket, connect, node
from .untyped import get_animation_data

_VERSION = bpy.app.version

EEVEE: Any = "BLENDER_EEVEE" if _VERSION >= (5, 0) else "BLENDER_EEVEE_NEXT"
Z_UP = {"Mode": "Z Up"} if _VERSION >= (5, 0) else {"mode": "Z_UP"}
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


def curve_to_mesh(curves: Socket, profile: Socket) -> Socket:
    """Add a Curve to Mesh node that scales the profile by the curves' radius."""
    mesh = node("GeometryNodeCurveToMesh", curves, profile)
    if "Scale" in mesh.output.node.inputs:
        connect(mesh.output.node.inputs["Scale"], node("GeometryNodeInputRadius"))
    return mesh


def fuse_balls(points: Socket, radius: Socket, voxel_size: float) -> Socket:
    """Add the nodes that make one surface around a ball on each point."""
    by_size = {"Resolution_Mode": "Size"} if _VERSION >= (5, 0) else {"resolution_mode": "VOXEL_SIZE"}
    volume = node("GeometryNodePointsToVolume", points, **by_size, Voxel_Size=voxel_size, Radius=radius)
    return node("GeometryNodeVolumeToMesh", volume, Threshold=0.01)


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


def find_compositor(scene: Scene) -> NodeTree | None:
    """Return the scene's compositor tree if it has one, even if that is switched off."""
    tree: NodeTree | None = getattr(scene, "node_tree" if _VERSION < (5, 0) else "compositing_node_group")
    return tree


def list_compositor_switches() -> list[str]:
    """Return the paths of the scene's properties that must all be on for its compositor to run."""
    return ["render.use_compositing", *(["use_nodes"] if _VERSION < (5, 0) else [])]


def make_compositor_settings(scene: Scene) -> dict[str, Any]:
    """Return, by path, the values that give a scene a running compositor. From 5.0 on, one may be a new tree."""
    values: dict[str, Any] = dict.fromkeys(list_compositor_switches(), True)
    if _VERSION >= (5, 0) and find_compositor(scene) is None:
        values["compositing_node_group"] = bpy.data.node_groups.new("Stratalife Glow", "CompositorNodeTree")
        values["render.compositor_device"] = "CPU"
    return values


def ensure_compositor(scene: Scene) -> tuple[NodeTree, NodeSocket]:
    """Return the scene's compositor tree and the socket for its final picture, creating them if necessary."""
    if _VERSION < (5, 0):
        scene.use_nodes = True
        tree = scene.node_tree
        output_type = "CompositorNodeComposite"
    else:
        # The stubs are for Blender 4.5, whose scenes lack this property.
        new_scene: Any = scene
        if new_scene.compositing_node_group is None:
            new_scene.compositing_node_group = bpy.data.node_groups.new("Stratalife Glow", "CompositorNodeTree")
            scene.render.compositor_device = "CPU"
        tree = new_scene.compositing_node_group
        output_type = "NodeGroupOutput"
        if not any(getattr(item, "in_out", "") == "OUTPUT" for item in tree.interface.items_tree):
            tree.interface.new_socket("Image", in_out="OUTPUT", socket_type="NodeSocketColor")
    outputs = [candidate for candidate in tree.nodes if candidate.bl_idname == output_type]
    output = outputs[0] if outputs else tree.nodes.new(output_type)
    return tree, output.inputs[0]


def add_bloom(image: Socket) -> Socket:
    """Add a glow around whatever is brighter than white, of about the same strength in every version."""
    if _VERSION < (4, 4):
        return node("CompositorNodeGlare", image, glare_type="BLOOM", quality="HIGH", threshold=0.9, size=8, mix=-0.88)
    mode = {"glare_type": "BLOOM", "quality": "HIGH"} if _VERSION < (5, 0) else {"Type": "Bloom", "Quality": "High"}
    return node("CompositorNodeGlare", image, **mode, Threshold=0.9, Strength=0.8, Size=0.6)


def has_cycles(scene: Scene) -> bool:
    """Return whether the Cycles add-on is on. Without it, a scene has no `cycles`."""
    return hasattr(scene, "cycles")


def can_denoise() -> bool:
    """Return whether Cycles has its denoiser. Some Linux distributions build Blender without it."""
    return bool(getattr(sys.modules.get("_cycles"), "with_openimagedenoise", False))
