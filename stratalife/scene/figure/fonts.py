"""The font of a figure's captions.

A node's font cannot be an input, so a figure with a font gets its own copy of the groups that write text.
"""

from pathlib import Path
from typing import Any, cast

import bpy
from bpy.types import NodesModifier, NodeTree, VectorFont

from ...errors import StratalifeError, warn_user
from .. import compat
from ..nodes.builder.parts import FONT, Fingerprints, is_ours
from ..sources import load_font


def set_font(modifier: NodesModifier, path: str) -> None:
    """Give the captions the font in a file, which is packed. An empty path stands for Blender's own font."""
    old_tree = modifier.node_group
    if old_tree.get(FONT, "") == path:
        return
    copies: dict[NodeTree, NodeTree] = {}
    _copy_with_font(old_tree, _find_font(path), copies)
    fingerprints = Fingerprints()
    for copy in copies.values():
        copy[FONT] = path
        copy.use_fake_user = False
    for original, copy in copies.items():
        if is_ours(original) and not fingerprints.is_edited(original):
            fingerprints.record(copy)
    modifier.node_group = copies.get(old_tree, old_tree)
    for original in reversed(copies):
        if original.get(FONT) is not None and not original.users:
            bpy.data.node_groups.remove(original)


def _find_font(path: str) -> VectorFont:
    if path:
        try:
            font = load_font(Path(bpy.path.abspath(path)))
        except StratalifeError as error:
            warn_user(f"{error} The captions have Blender's own font.")
        else:
            font.pack()
            return font
    return bpy.data.fonts.load("<builtin>", check_existing=True)


def _copy_with_font(tree: NodeTree, font: VectorFont, copies: dict[NodeTree, NodeTree]) -> None:
    """Add to `copies` a copy of each group in the tree that writes text, the inner ones first."""
    for group in {node.node_tree for node in tree.nodes if isinstance(node, bpy.types.GeometryNodeGroup)}:
        if group and group not in copies:
            _copy_with_font(group, font, copies)
    if not any(node.type == "STRING_TO_CURVES" or getattr(node, "node_tree", None) in copies for node in tree.nodes):
        return
    copies[tree] = tree.copy()
    for node in copies[tree].nodes:
        if node.type == "STRING_TO_CURVES":
            compat.set_node_font(node, font)
        elif isinstance(node, bpy.types.GeometryNodeGroup) and node.node_tree in copies:
            node.node_tree = cast(Any, copies[node.node_tree])
