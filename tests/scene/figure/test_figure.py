import subprocess
import sys

import bpy
import numpy as np
import pytest
from edits import extend, set_speed
from scene.inspection import difference, origins, picture, read_picture

from stratalife.engine.stepping import simulate
from stratalife.errors import StratalifeError
from stratalife.recipe.presets.catalog import load_recipe
from stratalife.recipe.run import make_run
from stratalife.scene.blender import compat
from stratalife.scene.blender.timeline import set_end
from stratalife.scene.editing import data as figure_data
from stratalife.scene.editing.change import create_figure
from stratalife.scene.editing.highlights import highlight_cells
from stratalife.scene.editing.playhead import show_generation
from stratalife.scene.editing.span_planning import move_span
from stratalife.scene.figure.figure import Figure
from stratalife.scene.output.blend_files import save_scene
from stratalife.scene.stage.setup import set_up_stage
from stratalife.scene.storage import history_mesh
from stratalife.scene.storage.inputs import PRESENT
from stratalife.tasks import run_task


def test_the_mesh_holds_the_history(make):
    figure = make()
    expected = simulate(make_run(figure.recipe), 12)
    for name in ("starts", "cell", "links"):
        np.testing.assert_array_equal(getattr(figure.read_history(), name), getattr(expected, name))
    assert [list(edge.vertices) for edge in figure.mesh.edges] == expected.links.tolist()


def test_a_figure_gives_back_its_recipe(scene):
    changed = {"view.window": 33.5, "view.fur": False, "look.cells": "cubes", "look.color_3": "#123456"}
    recipe = load_recipe().updated({**changed, "playback.speed": 2.5, "run.generations": 3})
    assert create_figure(recipe).recipe == recipe


def test_an_extended_figure_equals_one_made_in_one_go(make):
    extended = make()
    whole = make(run_generations=40)
    picked = extended.read_history().alive(12)[:2]
    highlight_cells(extended, picked)
    highlight_cells(whole, picked, 12)
    extend(extended, 40)
    assert extended.recipe == whole.recipe
    assert extended.mesh.unit_test_compare(mesh=whole.mesh, threshold=1e-6) == "Same"


@pytest.mark.parametrize("fps", [24, 25, 60])
@pytest.mark.thorough
def test_speed_is_in_generations_a_second_whatever_the_frame_rate(make, scene, fps):
    scene.render.fps = fps
    set_end(scene, 10)
    figure = make()
    scene.frame_set(1 + fps)
    assert (figure.present, scene.frame_end) == (pytest.approx(6), 1 + 2 * fps)
    set_speed(figure, 2)
    assert (figure.generation, scene.frame_current, scene.frame_end) == (6, 1 + 3 * fps, 1 + 6 * fps)
    for generation in range(13):
        set_speed(figure, 7)
        show_generation(figure, generation)
        assert figure.census().generation == generation


def test_edited_keys_are_noticed_and_kept(make, scene):
    figure = make()
    assert not figure.playback.is_edited
    figure.inputs[PRESENT] = 2
    figure.object.keyframe_insert(figure.inputs.get_path(PRESENT), frame=30)
    assert figure.playback.is_edited
    extend(figure, 20)
    move_span(figure, None)
    assert [tuple(key.co) for key in compat.get_fcurves(figure.object)[0].keyframe_points] == [
        (1, 0),
        (30, 2),
        (49, 12),
        (81, 20),
    ]


def test_a_renamed_copy_is_a_figure_of_its_own(make, scene):
    original = make()
    owner = original.object.copy()
    owner.data = owner.data.copy()
    owner.name = "Kopie"
    scene.collection.objects.link(owner)
    before = original.recipe
    copy = Figure(owner)
    extend(copy, 30)
    set_speed(copy, 1)
    copy.inputs["view.fur"] = False
    assert (original.recipe, original.playback.is_edited, copy.last_generation) == (before, False, 30)


def test_figures_share_their_trees_and_materials(make):
    make()
    before = len(bpy.data.node_groups), len(bpy.data.materials)
    for tree in bpy.data.node_groups:
        tree.name = "Renamed"
    make()
    assert (len(bpy.data.node_groups), len(bpy.data.materials)) == before


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"highlight_cells": [0], "start_density": 0, "run_spontaneous": 0}, "Cell 0 is not alive"),
        ({"run_generations": 500, "playback_speed": 0.01}, "past Blender's last frame"),
    ],
)
def test_a_recipe_that_fails_adds_nothing(make, settings, message):
    with pytest.raises(StratalifeError, match=message):
        make(**settings)
    assert len(bpy.data.objects) == len(bpy.data.meshes) == 0


def test_an_edited_mesh_gets_a_message(make):
    figure = make()
    figure.mesh.vertices.add(1)
    with pytest.raises(StratalifeError, match="mesh has been edited"):
        extend(figure, 20)
    assert history_mesh.read_generations(figure.mesh) == range(13)


@pytest.mark.thorough
def test_a_saved_scene_plays_and_renders_without_the_extension(make, scene, tmp_path):
    figure = make(view_turn=True)
    highlight_cells(figure, figure.read_history().alive(12)[:3])
    set_up_stage(scene, [figure])
    scene.frame_set(31)
    expected = picture(scene, tmp_path / "here.png", size=64)
    tiles = len(origins(figure, "Tiles"))
    scene.frame_set(1)
    assert len(origins(figure, "Tiles")) != tiles
    save_scene(tmp_path / "scene.blend")
    script = """
import bpy, sys
bpy.ops.wm.open_mainfile(filepath=sys.argv[1], use_scripts=False)
bpy.context.scene.frame_set(31)
bpy.context.scene.render.filepath = "//there.png"
bpy.ops.render.render(write_still=True)
assert not any("stratalife" in name for name in sys.modules)
"""
    subprocess.run([sys.executable, "-c", script, tmp_path / "scene.blend"], cwd=tmp_path, check=True)
    assert difference(read_picture(tmp_path / "there.png"), expected) < 0.01


def test_a_run_that_outgrows_a_figure_keeps_the_generations_it_has(scene, monkeypatch):
    monkeypatch.setattr("stratalife.recipe.spans.MAX_ELEMENTS", 5000)
    data = run_task(figure_data.compute_figure_data(load_recipe()))
    figure = create_figure(data)
    assert f"stops at generation {figure.last_generation}" in data.warning
    assert figure.recipe.run.generations == figure.last_generation > 0
    with pytest.raises(StratalifeError, match="limit of 5,000"):
        extend(figure, 62)
