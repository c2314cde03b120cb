"""Reveal Material: copies of the user's materials, into which a second one is mixed. The originals are only read."""

from typing import Any

import bpy
from bpy.types import ID, Material, NodeSocket, NodeTree

from ...errors import warn_user
from ..blender import compat
from ..blender.node_copies import copy_nodes, describe_settings
from ..blender.ownership import Notes, claim, get_role, hand_over
from ..blender.untyped import get_animation_data
from ..figure.figure import Figure
from ..nodes.builder.parts import Fingerprints
from ..nodes.builder.sockets import Socket, build_in, connect, node
from .groups import shade_reveal
from .parts import REVEAL_ROLE, SHADER_ROLE, drive_values, fill_group, find_group, new_group

MATERIAL_ROLE = "mask material"


class MaterialFingerprints(Fingerprints):
    """They count images and ramps too, but not what is inside our groups, which changes with the frame."""

    def __getitem__(self, part: ID) -> str:
        role = get_role(part) if isinstance(part, NodeTree) else None
        return role or super().__getitem__(part)

    def _describe_node(self, node: Any) -> list[object]:
        return [*super()._describe_node(node), describe_settings(node)]


def update_reveal_group(figure: Figure) -> NodeTree:
    """Return the group that mixes the figure's second material into a shader."""
    inputs = figure.inputs
    second: Material | None = compat.get_input(inputs.modifier, inputs.identifiers["mask.material"])
    mask_group = find_group(figure, SHADER_ROLE)
    assert mask_group
    tree = find_group(figure, REVEAL_ROLE) or new_group("Reveal", "Shader", REVEAL_ROLE)
    contents = [inputs["mask.reveal"], second and MaterialFingerprints()[second], mask_group.name]
    if Notes(tree)["contents"] != contents:

        def build(first: Socket) -> dict[str, Socket]:
            return {
                "Shader": shade_reveal(
                    mask_group, first, _copy_shader(second, tree) if second else None, inputs["mask.reveal"]
                )
            }

        fill_group(tree, {"Shader": "Shader"}, build)
        Notes(tree)["contents"] = contents
    drive_values(tree, figure, {})
    return tree


def make_revealing_copy(original: Material | None, reveal_group: NodeTree) -> Material:
    """A slot without a material gets Blender's plain grey."""
    copy = original.copy() if original else bpy.data.materials.new("Material")
    copy.name = f"{original.name if original else 'Material'} with Life"
    copy.use_fake_user = False
    had_nodes = original is None or compat.uses_nodes(original)
    tree: Any = compat.ensure_node_tree(copy)
    if not had_nodes:
        tree.nodes.clear()
    with build_in(tree):
        outputs = {tree.get_output_node(target) for target in ("CYCLES", "EEVEE")} - {None}
        for output in outputs or [tree.nodes.new("ShaderNodeOutputMaterial")]:
            surface = output.inputs["Surface"]
            first = _get_source(surface) if had_nodes else _shade_plainly(copy)
            mixed = node("ShaderNodeGroup", first, node_tree=reveal_group, location=output.location)
            output.location.x += 220
            connect(surface, mixed)
    if hasattr(copy, "cycles") and not (original and _may_emit(original)):
        # Otherwise Cycles would take every face for a lamp, however little of the object glows.
        copy.cycles.emission_sampling = "NONE"
    claim(copy, MATERIAL_ROLE)
    MaterialFingerprints().record(copy)
    return copy


def keep_if_edited(copy: Material) -> None:
    """Hand a copy that is no longer needed over to the user, if they have edited it."""
    animation = get_animation_data(copy.node_tree)
    if not animation and MaterialFingerprints().is_edited(copy):
        hand_over(copy)
        copy.use_fake_user = True
        warn_user(f"The material {copy.name}, which you edited, is no longer shown. It stays in the file.")


def _copy_shader(material: Material, tree: NodeTree) -> Socket:
    source: Any = material.node_tree
    output = source.get_output_node("CYCLES") if compat.uses_nodes(material) else None
    if output is None or (shader := _get_source(output.inputs["Surface"])) is None:
        return _shade_plainly(material)
    original = shader.output.node
    return Socket(copy_nodes(source, tree)[original].outputs[original.outputs[:].index(shader.output)])


def _get_source(socket: NodeSocket) -> Socket | None:
    return next((Socket(link.from_socket) for link in socket.links or () if not link.is_muted), None)


def _shade_plainly(material: Material) -> Socket:
    """Return what Blender renders for a material that has no nodes."""
    color = tuple(material.diffuse_color[:3])
    return node("ShaderNodeBsdfPrincipled", color, Metallic=material.metallic, Roughness=material.roughness)


def _may_emit(material: Material) -> bool:
    def shines(each: Any) -> bool:
        strength = each.inputs.get("Emission Strength")
        return each.type in ("EMISSION", "GROUP") or bool(strength and (strength.is_linked or strength.default_value))

    return compat.uses_nodes(material) and any(map(shines, material.node_tree.nodes))
