"""Everything that differs between the supported Blender versions."""

import sys
from typing import Any

import bpy

from .nodes.builder.sockets import Socket, connect, node

_VERSION = bpy.app.version

EEVEE = "BLENDER_EEVEE" if _VERSION >= (5, 0) else "BLENDER_EEVEE_NEXT"
Z_UP = {"Mode": "Z Up"} if _VERSION >= (5, 0) else {"mode": "Z_UP"}
COMPOSITOR_MATH = "ShaderNodeMath" if _VERSION >= (5, 0) else "CompositorNodeMath"
REPLACE_ALPHA = {"Type": "Replace Alpha"} if _VERSION >= (5, 0) else {"mode": "REPLACE_ALPHA"}


def get_input_slot(modifier: Any, identifier: str) -> tuple[Any, str]:
    """The owner and the property name of a modifier input, for drawing and keyframing it."""
    if hasattr(modifier, "properties"):
        return getattr(modifier.properties.inputs, identifier), "value"
    return modifier, f'["{identifier}"]'


def get_input_path(modifier: Any, identifier: str) -> str:
    """The data path of a modifier input, from its object."""
    tail = f".properties.inputs.{identifier}.value" if hasattr(modifier, "properties") else f'["{identifier}"]'
    return f"{modifier.path_from_id()}{tail}"


def get_input(modifier: Any, identifier: str) -> Any:
    """A menu gives the index of its choice."""
    if not hasattr(modifier, "properties"):
        return modifier[identifier]
    owner, _ = get_input_slot(modifier, identifier)
    declared = owner.bl_rna.properties["value"]
    return declared.enum_items.find(owner.value) if declared.type == "ENUM" else owner.value


def set_input(modifier: Any, identifier: str, value: Any) -> None:
    """A menu takes the index of its choice."""
    if hasattr(modifier, "properties"):
        owner, _ = get_input_slot(modifier, identifier)
        declared = owner.bl_rna.properties["value"]
        owner.value = declared.enum_items[value].identifier if declared.type == "ENUM" else value
    elif isinstance(value, tuple):
        # Assigning a new array would drop the input's range, subtype and tooltip.
        modifier[identifier][:] = value
    else:
        modifier[identifier] = value
    modifier.id_data.update_tag()


def get_fcurves(owner: Any) -> Any:
    """The animation curves of a data-block."""
    animation = owner.animation_data
    if animation is None or animation.action is None:
        return []
    if not hasattr(animation, "action_slot"):
        return animation.action.fcurves
    strips = [strip for layer in animation.action.layers for strip in layer.strips]
    bag = strips[0].channelbag(animation.action_slot) if strips and animation.action_slot else None
    return bag.fcurves if bag else []


def curve_to_mesh(curves: Socket, profile: Socket) -> Socket:
    """Curve to Mesh, scaled by the curves' radius."""
    mesh = node("GeometryNodeCurveToMesh", curves, profile)
    if "Scale" in mesh.output.node.inputs:
        connect(mesh.output.node.inputs["Scale"], node("GeometryNodeInputRadius"))
    return mesh


def ensure_node_tree(owner: Any) -> Any:
    """The node tree of a material or a world."""
    if _VERSION < (5, 0):
        owner.use_nodes = True
    return owner.node_tree


def ensure_compositor(scene: Any) -> tuple[Any, Any]:
    """The scene's compositor tree and the input that takes its final picture, made if need be."""
    if _VERSION < (5, 0):
        scene.use_nodes = True
        tree, kind = scene.node_tree, "CompositorNodeComposite"
    else:
        if scene.compositing_node_group is None:
            scene.compositing_node_group = bpy.data.node_groups.new("Stratalife Glow", "CompositorNodeTree")
            scene.render.compositor_device = "CPU"
        tree, kind = scene.compositing_node_group, "NodeGroupOutput"
        if not any(getattr(item, "in_out", "") == "OUTPUT" for item in tree.interface.items_tree):
            tree.interface.new_socket("Image", in_out="OUTPUT", socket_type="NodeSocketColor")
    output = next((each for each in tree.nodes if each.bl_idname == kind), None) or tree.nodes.new(kind)
    return tree, output.inputs[0]


def add_bloom(image: Socket) -> Socket:
    """A glow around what is brighter than white, of about the same strength in every version."""
    if _VERSION < (4, 4):
        return node("CompositorNodeGlare", image, glare_type="BLOOM", quality="HIGH", threshold=0.9, size=8, mix=-0.88)
    mode = {"glare_type": "BLOOM", "quality": "HIGH"} if _VERSION < (5, 0) else {"Type": "Bloom", "Quality": "High"}
    return node("CompositorNodeGlare", image, **mode, Threshold=0.9, Strength=0.8, Size=0.6)


def can_denoise() -> bool:
    """Some Linux distributions build Blender without the denoiser."""
    return bool(getattr(sys.modules.get("_cycles"), "with_openimagedenoise", False))
