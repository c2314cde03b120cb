"""The glow at the end of the compositor."""

from collections.abc import Sequence

import bpy
from bpy.types import Node, NodeTree, Scene

from ...errors import warn_user
from ...recipe.schema.scene_settings import CameraSettings
from ..blender import compat
from ..blender.ownership import Ledger, claim, get_role, is_editable
from ..figure.figure import Figure
from ..nodes.builder.sockets import Socket, build_in, connect, node
from ..nodes.builder.versions import add_bloom
from .ownership import GLOW_ALPHA_NODE, GLOW_NODE, MUTE_PATHS, get_stage_ledger, summarize_nodes
from .part import StagePart

_PLAIN_NODE_TYPES = {"R_LAYERS", "COMPOSITE", "GROUP_OUTPUT", "GROUP_INPUT", "VIEWER", "REROUTE"}
"""A compositor of only these nodes does nothing to the picture."""
ALL_NODES = "all nodes"
_GLOW_NODES = "glow nodes"
_EFFECT_ROLE = "glow effect"


class Glow(StagePart):
    def is_theirs(self, scene: Scene) -> bool:
        """Return whether the user has switched the compositor off, or has nodes there that the glow has not joined."""
        if find_tree_with_glow(scene):
            return not all(map(scene.path_resolve, compat.list_compositor_switches()))
        return any(map(_has_effects, compat.list_compositors(scene))) or not scene.render.use_compositing

    def apply(self, scene: Scene, figures: Sequence[Figure], view: CameraSettings) -> None:
        """Switch the compositor on, and put a bloom last in it, after whatever the user has there."""
        linked = [tree for tree in compat.list_compositors(scene) if not is_editable(tree)]
        if linked and not compat.HAS_EFFECT_STACK:
            warn_user(f"The compositor {linked[0].name} is linked from another file, so it gets no glow.")
            return
        for path, value in compat.make_compositor_settings(scene).items():
            get_stage_ledger(scene).write(path, value)
        if find_tree_with_glow(scene):
            return
        if compat.HAS_EFFECT_STACK:
            tree = claim(compat.add_effect(scene, "Stratalife Glow"), _EFFECT_ROLE)
        else:
            (tree,) = compat.list_compositors(scene)
        final_input = compat.ensure_final_input(tree)
        x, y = final_input.node.location[:]
        if _has_effects(tree):
            # The glow goes below the output, so that none of the user's nodes has to move.
            x -= 720
            y -= 300
        else:
            final_input.node.location = (x + 720, y)
        with build_in(tree):
            if final_input.is_linked:
                picture = Socket(final_input.links[0].from_socket)
            else:
                picture = node("CompositorNodeRLayers", location=(x - 400, y))
            glow = add_bloom(picture)
            connect(final_input, glow)
        glow.output.node.name = GLOW_NODE
        glow.output.node.label = "Stratalife Glow"
        glow.output.node.location = (x, y)
        add_glow_alpha(tree)
        record_nodes(tree)

    def match_look(self, scene: Scene, figure: Figure) -> None:
        """Mute or unmute the glow, if the scene has it."""
        tree = find_tree_with_glow(scene)
        if tree is None or not is_editable(tree):
            return
        Ledger(tree).write_free_values(dict.fromkeys(MUTE_PATHS, figure.inputs["look.finish"] != "glow"))

    def remove(self, scene: Scene) -> list[str]:
        """Take the glow out of the compositor. Return its name if it stays, because the user has changed it."""
        tree = find_tree_with_glow(scene)
        ledger = get_stage_ledger(scene)
        trees = compat.list_compositors(scene)
        switches = [*compat.list_compositor_switches(), "compositing_node_group", "render.compositor_device"]
        if any(map(_is_changed, trees)) or (len(trees) > 1 and "render.compositor_device" in ledger):
            # The user has worked in the compositor since, so it stays on.
            for path in switches:
                ledger.forget(path)
        is_our_tree = ledger.is_ours("compositing_node_group")
        ledger.restore(*switches)
        if tree is None or not is_editable(tree):
            return []
        if get_role(tree) == _EFFECT_ROLE and not _is_changed(tree):
            compat.remove_effect(scene, tree)
            is_our_tree = True
        if is_our_tree:
            if not tree.users:
                bpy.data.node_groups.remove(tree)
            return []

        nodes = _list_glow_nodes(tree)
        if Ledger(tree).get_fingerprint(_GLOW_NODES) not in (None, summarize_nodes(nodes)):
            return ["Stratalife Glow"]
        sources = [link.from_socket for link in nodes[0].inputs[0].links]
        targets = [link.to_socket for link in tree.links if link.from_node in nodes and link.to_node not in nodes]
        for each in nodes:
            tree.nodes.remove(each)
        for source in sources:
            for target in targets:
                tree.links.new(source, target)
        for name in (ALL_NODES, _GLOW_NODES, *MUTE_PATHS):
            Ledger(tree).forget(name)
        return []


def is_glow_only_effect(scene: Scene) -> bool:
    """Return whether the compositor does nothing to the picture but add the glow, if that."""
    return all(map(_adds_only_glow, compat.list_compositors(scene)))


def find_tree_with_glow(scene: Scene) -> NodeTree | None:
    return next((tree for tree in compat.list_compositors(scene) if GLOW_NODE in tree.nodes), None)


def _adds_only_glow(tree: NodeTree) -> bool:
    glow_nodes = _list_glow_nodes(tree) if GLOW_NODE in tree.nodes else []
    passes = {link.from_socket.name for link in tree.links if link.from_node.type == "R_LAYERS"}
    return passes <= {"Image"} and all(each.type in _PLAIN_NODE_TYPES or each in glow_nodes for each in tree.nodes)


def _has_effects(tree: NodeTree) -> bool:
    return any(each.type not in _PLAIN_NODE_TYPES for each in tree.nodes)


def _is_changed(tree: NodeTree) -> bool:
    """Return whether the user has worked in a tree since it got the glow."""
    return Ledger(tree).get_fingerprint(ALL_NODES) not in (None, summarize_nodes(tree.nodes))


def _list_glow_nodes(tree: NodeTree) -> list[Node]:
    """Return the bloom, and then the nodes that give it alpha."""
    nodes = [tree.nodes[GLOW_NODE]]
    if GLOW_ALPHA_NODE in tree.nodes:
        with_alpha = tree.nodes[GLOW_ALPHA_NODE]
        maximum = [link.from_node for link in with_alpha.inputs[1].links]
        channels = [link.from_node for each in maximum for link in each.inputs[0].links]
        nodes += [with_alpha, *maximum, *channels]
    return nodes


def record_nodes(tree: NodeTree) -> None:
    Ledger(tree).record(ALL_NODES, summarize_nodes(tree.nodes))
    Ledger(tree).record(_GLOW_NODES, summarize_nodes(_list_glow_nodes(tree)))


def add_glow_alpha(tree: NodeTree) -> None:
    """Add nodes that make the glow as opaque as it is bright.

    The bloom adds light but no alpha, so on a transparent background it would be lost.
    """
    if GLOW_ALPHA_NODE in tree.nodes:
        return
    glow = tree.nodes[GLOW_NODE]
    targets = [link.to_socket for link in glow.outputs[0].links]
    x, y = glow.location[:]
    with build_in(tree):
        channels = node("CompositorNodeSeparateColor", Socket(glow.outputs[0]), mode="HSV", location=(x + 180, y - 160))
        alpha = node(
            compat.COMPOSITOR_MATH,
            channels[2],
            channels[3],
            operation="MAXIMUM",
            use_clamp=True,
            location=(x + 360, y - 160),
        )
        with_alpha = node(
            "CompositorNodeSetAlpha", Socket(glow.outputs[0]), alpha, **compat.REPLACE_ALPHA, location=(x + 540, y)
        )
        for target in targets:
            connect(target, with_alpha)
    with_alpha.output.node.name = GLOW_ALPHA_NODE
    with_alpha.output.node.label = "Keep the Glow"
