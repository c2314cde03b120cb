"""Files that earlier releases wrote. They are never remade."""

from pathlib import Path

import bpy
import pytest
from edits import key_film, open_migrated
from scene.inspection import difference, picture

from stratalife import ui
from stratalife.engine.stepping import simulate
from stratalife.recipe.presets.catalog import load_recipe
from stratalife.recipe.run import make_run
from stratalife.scene.editing.scene_recipe import read_scene_recipe
from stratalife.scene.figure.figure import Figure
from stratalife.scene.film.film import Film
from stratalife.scene.migrations import migrate_file
from stratalife.scene.output.blend_files import open_scene

STORED = Path(__file__).parent
NAMES = ["Stratasphere", "Life 2D", "Life 3D"]


@pytest.fixture
def old():
    ui.register()
    yield open_scene(STORED / "trees-1.blend")
    ui.unregister()


def figures():
    return [Figure(bpy.data.objects[name]) for name in NAMES]


def test_the_first_releases_figures_open_whole_and_still_run(old):
    migrate_file()
    assert [each.census()[2:] for each in figures()] == [(70, 623, 465), (36, 119, 97), (38, 129, 126)]
    sphere, plane, volume = figures()
    assert (sphere.recipe.look.color_4, plane.recipe.view.height, volume.recipe.view.trail) == ("#20c080", 0.7, 2)
    sphere.check()
    bpy.context.view_layer.objects.active = sphere.object
    bpy.ops.stratalife.step()
    bpy.ops.stratalife.suggest_cell()
    assert (sphere.generation, sphere.is_outdated) == (13, False)


@pytest.mark.thorough
@pytest.mark.versioned
def test_rebuilding_keeps_values_keyframes_modifiers_and_the_picture(old, tmp_path):
    before = picture(old, tmp_path / "old.png")
    migrate_file()
    recipes = [each.recipe for each in figures()]
    for figure in figures():
        bpy.context.view_layer.objects.active = figure.object
        bpy.ops.stratalife.rebuild()
    assert [(each.recipe, each.is_outdated, each.playback.is_edited) for each in figures()] == [
        (each, False, False) for each in recipes
    ]
    assert difference(picture(old, tmp_path / "new.png"), before) < 0.2
    sphere = figures()[0]
    old.frame_set(1)
    assert (sphere.inputs["view.window"], sphere.generation, sphere.object.modifiers[1].name) == (10, 0, "Mine")


@pytest.mark.thorough
@pytest.mark.versioned
def test_a_new_look_or_a_film_brings_an_old_figure_up_to_date(old, tmp_path):
    sphere, plane, _ = figures()
    bpy.context.view_layer.objects.active = sphere.object
    bpy.ops.stratalife.set_look(look="ink")
    assert picture(old, tmp_path / "ink.png", 32, 1)[0, 0].min() > 0.95
    key_film(Film(plane, old), ["window"])
    assert (plane.is_outdated, plane.inputs["view.height"], sphere.census().alive > 0) == (False, 0.01, True)


@pytest.mark.thorough
@pytest.mark.versioned
def test_a_filmed_figure_that_blender_4_2_saved_opens_whole_and_plays(tmp_path):
    scene = open_migrated(STORED / "trees-2.blend")
    figure = Figure(bpy.data.objects["Stratasphere"])
    figure.check()
    recipe, preset = read_scene_recipe(figure, scene), load_recipe(str(STORED / "trees-2.toml"))
    assert [each.key for each in recipe.differences(preset) if each.section != "render"] == []
    assert figure.census() == simulate(make_run(preset), 12).census(12) == (12, 384, 31, 221, 103)
    assert (Film(figure, scene).is_keyed, Film(figure, scene).is_edited) == (True, False)
    end = picture(scene, tmp_path / "end.png", 48, 2)
    scene.frame_set(1)
    assert (figure.generation, difference(picture(scene, tmp_path / "start.png", 48, 2), end) > 0.1) == (0, True)


@pytest.mark.parametrize("name", ["trees-1", "trees-2", "trees-5"])
def test_opening_a_file_changes_nothing_until_the_user_acts(name):
    def list_properties():
        blocks = [*bpy.data.objects, *bpy.data.scenes, *bpy.data.meshes, *bpy.data.node_groups]
        return {(repr(block), key) for block in blocks for key in block.keys() if "stratalife" in key}  # noqa: SIM118

    open_scene(STORED / f"{name}.blend")
    stored = list_properties()
    ui.register()
    try:
        open_scene(STORED / f"{name}.blend").frame_set(5)
        bpy.context.view_layer.update()
        assert list_properties() == stored
    finally:
        ui.unregister()
