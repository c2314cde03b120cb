"""Files that earlier releases wrote. They are never remade."""

from pathlib import Path

import bpy
import pytest
from scene.looking import difference, picture

from stratalife import ui
from stratalife.scene.figure import Figure
from stratalife.scene.film import Film
from stratalife.scene.output import open_scene

STORED = Path(__file__).parent.parent / "stored"
NAMES = ["Stratasphere", "Life 2D", "Life 3D"]


@pytest.fixture
def old():
    ui.register()
    yield open_scene(STORED / "trees-1.blend")
    ui.unregister()


def figures():
    return [Figure(bpy.data.objects[name]) for name in NAMES]


def test_the_first_releases_figures_open_whole_and_still_run(old):
    assert [each.census()[2:] for each in figures()] == [(70, 623, 465), (36, 119, 97), (38, 129, 126)]
    sphere, plane, volume = figures()
    assert (sphere.recipe.look.color_4, plane.recipe.view.height, volume.recipe.view.trail) == ("#20c080", 0.7, 2)
    sphere.check()
    bpy.context.view_layer.objects.active = sphere.object
    bpy.ops.stratalife.step()
    bpy.ops.stratalife.suggest_cell()
    assert (sphere.generation, sphere.outdated) == (13, True)


def test_rebuilding_keeps_values_keyframes_modifiers_and_the_picture(old, tmp_path):
    recipes, before = [each.recipe for each in figures()], picture(old, tmp_path / "old.png")
    for figure in figures():
        bpy.context.view_layer.objects.active = figure.object
        bpy.ops.stratalife.rebuild()
    assert [(each.recipe, each.outdated, each.playback.edited) for each in figures()] == [
        (each, False, False) for each in recipes
    ]
    assert difference(picture(old, tmp_path / "new.png"), before) < 0.2
    sphere = figures()[0]
    old.frame_set(1)
    assert (sphere.inputs["view.window"], sphere.generation, sphere.object.modifiers[1].name) == (10, 0, "Mine")


def test_a_new_look_or_a_film_brings_an_old_figure_up_to_date(old, tmp_path):
    sphere, plane, _ = figures()
    bpy.context.view_layer.objects.active = sphere.object
    bpy.ops.stratalife.set_look(look="ink")
    assert picture(old, tmp_path / "ink.png", 32, 1)[0, 0].min() > 0.95
    Film(plane, old).key(["window"])
    assert (plane.outdated, plane.inputs["view.height"], sphere.census().alive > 0) == (False, 0.01, True)
