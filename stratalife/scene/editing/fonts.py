"""The font of a figure's captions, and whether it can draw them.

A node's font cannot be an input, so a figure with a font gets its own copy of the groups that write text.
"""

from contextlib import ExitStack, suppress
from typing import Any, cast

import bpy
from bpy.types import NodesModifier, NodeTree, VectorFont

from ...errors import StratalifeError, prefix_errors, warn_user
from ...formats.writing_systems import normalize_text
from ...recipe.schema.recipe import Recipe
from ..blender import compat
from ..nodes.builder.parts import FONT, Fingerprints
from ..sources.glyphs import check_drawable, load_font, open_font
from ..storage.marks import is_ours

_ADVICE = "You can write it in another program, save it as an image, and lay that over the film."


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


def check_captions(recipe: Recipe, earlier: Recipe | None = None) -> None:
    """Raise an error if a caption would be misspelt. Those that an earlier recipe had in the same font are let be."""
    kept = _list_captions(earlier) if earlier and earlier.film.font == recipe.film.font else []
    captions = [caption for caption in _list_captions(recipe) if caption not in kept]
    if not captions:
        return
    with ExitStack() as stack:
        font = _find_packed_font(recipe.film.font)
        with suppress(StratalifeError):
            font = font or stack.enter_context(open_font(recipe.film.font))
        font = font or stack.enter_context(open_font(""))
        for caption in captions:
            with prefix_errors(f"The caption {caption[:20]!r}"):
                check_drawable(caption, font, _ADVICE)


def _list_captions(recipe: Recipe) -> list[str]:
    texts = [recipe.view.caption_text, *(shot.get("caption", "") for shot in recipe.film.shots)]
    return [normalize_text(text) for text in texts if text]


def _find_packed_font(path: str) -> VectorFont | None:
    """Return the font that captions in this file already have from a path, where it may no longer be."""
    return next((font for font in bpy.data.fonts if font.get(FONT) == path), None)


def _find_font(path: str) -> VectorFont:
    try:
        font = load_font(path)
    except StratalifeError as error:
        if packed := _find_packed_font(path):
            return packed
        warn_user(f"{error} The captions have Blender's own font.")
        return load_font("")
    if path:
        font.pack()
        font[FONT] = path
    return font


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
