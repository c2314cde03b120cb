"""A file's trees are told apart by their version alone, so two releases must not give one version to different trees.

At a release, UPDATE_TREES=1 stores the version with a digest of each tree.
"""

import json
import os
from pathlib import Path

import bpy
import pytest

from stratalife.recipe.worlds.registry import WORLD_TYPES
from stratalife.scene.nodes.builder.parts import Fingerprints
from stratalife.scene.storage.marks import VERSION
from stratalife.scene.worlds.tree_cache import ensure_tree

RELEASED = Path(__file__).with_name("released_trees.json")


@pytest.mark.skipif(bpy.app.version[:2] != (4, 5), reason="the digests are those of Blender 4.5's nodes")
def test_a_tree_that_changed_since_the_last_release_has_a_higher_version(scene):
    digests = {world: Fingerprints()[ensure_tree(world)] for world in WORLD_TYPES}
    if os.environ.get("UPDATE_TREES"):
        RELEASED.write_text(json.dumps({"version": VERSION, "digests": digests}, indent=2) + "\n")
    released = json.loads(RELEASED.read_text())
    assert released["version"] < VERSION or (released["version"], released["digests"]) == (VERSION, digests)
