"""Remake the prebuilt node trees: `python3 bootstrap.py trees`.

It runs in the oldest Blender that Stratalife supports, since a later one can read its files.
"""

import hashlib
import json
import shutil
import tempfile
from pathlib import Path

import bpy

from stratalife.recipe.worlds.registry import WORLD_TYPES
from stratalife.scene.new_scene import load_empty_scene
from stratalife.scene.nodes.builder.parts import Fingerprints, is_ours
from stratalife.scene.nodes.prebuilt import STAMP_PATH, compute_source_digest, get_tree_path
from stratalife.scene.worlds.lookup import get_display


def describe(tree: bpy.types.NodeTree) -> str:
    """Return a digest that also covers the tooltips, which a fingerprint leaves out."""
    tooltips = [item.description for item in tree.interface.items_tree]
    tooltips += sorted(group.name + group.description for group in bpy.data.node_groups)
    return hashlib.sha1(repr([Fingerprints()[tree], tooltips]).encode()).hexdigest()


def merge_equal_inner_groups() -> None:
    """Keep one of the equal groups that `in_own_group` made for several calls. Each slows the first figure."""
    fingerprints = Fingerprints()
    groups = [(fingerprints[group], group) for group in bpy.data.node_groups if not is_ours(group)]
    originals: dict[str, bpy.types.NodeTree] = {}
    for fingerprint, group in groups:
        if (original := originals.setdefault(fingerprint, group)) != group:
            group.user_remap(original)
            bpy.data.node_groups.remove(group)


def write_tree(tree: bpy.types.NodeTree, path: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        # A .blend file remembers where it was saved.
        temporary = Path(folder, path.name)
        bpy.data.libraries.write(str(temporary), {tree}, compress=True)
        shutil.copyfile(temporary, path)


def main() -> None:
    shipped = json.loads(STAMP_PATH.read_text(encoding="utf-8"))["trees"]
    digests = {}
    for world in WORLD_TYPES:
        load_empty_scene()
        tree = get_display(world).tree.build()
        merge_equal_inner_groups()
        digests[world] = describe(tree)
        # The files are large, so one is rewritten only if its tree has changed.
        if digests[world] != shipped.get(world):
            write_tree(tree, get_tree_path(world))
    stamp = {"sources": compute_source_digest(), "trees": digests}
    STAMP_PATH.write_text(json.dumps(stamp, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
