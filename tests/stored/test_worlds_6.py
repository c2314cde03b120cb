"""An overgrown object with an influence, and a title under a wide rule, which 0.3.0 saved in Blender 4.2."""

import json

import bpy
from scene.inspection import parts
from stored.test_worlds import STORED, cells_digest

from stratalife import api
from stratalife.scene.figure.figure import Figure
from stratalife.scene.masks.mask import list_masks
from stratalife.scene.output.blend_files import open_scene

EXPECTED = json.loads((STORED / "worlds-6.json").read_text())


def test_it_opens_whole_and_plays():
    open_scene(STORED / "worlds-6.blend")
    bpy.context.scene.frame_set(40)
    figures = {name: Figure(bpy.data.objects[name]) for name in EXPECTED}
    for name, figure in figures.items():
        figure.check()
        assert parts(figure)
        assert (
            cells_digest(api.blender.life_of(figure.object))
            == cells_digest(api.simulate(figure.recipe))
            == EXPECTED[name]
        )
    assert [mask.object.name for mask in list_masks(figures["overgrown"])] == ["Cylinder"]
    assert figures["title"].playback.is_timed


def test_a_preset_of_format_2_opens_whole():
    recipe = api.load_recipe(STORED / "format-2.toml")
    assert (recipe.playback.mode, recipe.view.afterglow, recipe.view.at_origin) == ("in-and-out", 0.3, True)
    assert cells_digest(api.simulate(recipe)) == EXPECTED["title"]
