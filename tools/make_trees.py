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
from stratalife.scene.nodes.builder.parts import Fingerprints
from stratalife.scene.nodes.prebuilt import STAMP_PATH, TREES_PATH, compute_source_digest
from stratalife.scene.worlds.lookup import get_display


def describe(tree: bpy.types.NodeTree) -> str:
    """Return a digest that also covers the tooltips, which a fingerprint leaves out."""
    tooltips = [item.description for item in tree.interface.items_tree]
    tooltips += sorted(group.name + group.description for group in bpy.data.node_groups)
    return hashlib.sha1(repr([Fingerprints()[tree], tooltips]).encode()).hexdigest()


def main() -> None:
    trees = {world: get_display(world).tree.build() for world in WORLD_TYPES}
    digests = {world: describe(tree) for world, tree in trees.items()}
    # The file is large, so it is rewritten only if a tree has changed.
    if digests != json.loads(STAMP_PATH.read_text(encoding="utf-8"))["trees"]:
        with tempfile.TemporaryDirectory() as folder:
            # A .blend file remembers where it was saved.
            path = Path(folder, TREES_PATH.name)
            bpy.data.libraries.write(str(path), set(trees.values()), compress=True)
            shutil.copyfile(path, TREES_PATH)
    stamp = {"sources": compute_source_digest(), "trees": digests}
    STAMP_PATH.write_text(json.dumps(stamp, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
