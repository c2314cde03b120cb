"""The trees that ship ready built."""

import bpy
import numpy as np
import pytest
from scene.inspection import parts

from stratalife.recipe.worlds.registry import WORLD_TYPES
from stratalife.scene.new_scene import load_empty_scene
from stratalife.scene.nodes.prebuilt import are_trees_current
from stratalife.scene.worlds.lookup import get_display


def test_the_shipped_trees_were_built_from_this_code():
    assert are_trees_current(), "Run: python3 bootstrap.py trees"


def test_an_appended_tree_is_local_and_is_found_again():
    load_empty_scene()
    builder = get_display("sphere").tree
    tree = builder.ensure()
    count = len(bpy.data.node_groups)
    assert (builder.ensure(), builder.build(), len(bpy.data.node_groups)) == (tree, tree, count)
    assert (list(bpy.data.libraries), builder.can_draw_with(tree)) == ([], True)


@pytest.mark.thorough
@pytest.mark.parametrize("world", WORLD_TYPES)
def test_a_tree_that_this_blender_builds_draws_what_the_shipped_one_does(make, world):
    def draw():
        figure = make(WORLD_TYPES[world].default_preset, run_generations=6)
        return {name: np.concatenate([part.vertices for part in found]) for name, found in parts(figure).items()}

    shipped = draw()
    load_empty_scene()
    get_display(world).tree.build()
    built = draw()
    assert built.keys() == shipped.keys()
    assert len(built) > 1
    for name in built:
        np.testing.assert_allclose(built[name], shipped[name], atol=1e-5)
