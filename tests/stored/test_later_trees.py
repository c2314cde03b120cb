"""Scenes with versions 3 to 5 of the node trees, which Blender 4.2 saved. They are never remade."""

from pathlib import Path

import bpy
import pytest
from edits import extend, rebuild
from scene.inspection import difference, parts, picture

from stratalife import api
from stratalife.scene.blender.startup_file import load_empty_scene
from stratalife.scene.editing.change import change_figure
from stratalife.scene.editing.data import compute_figure_data
from stratalife.scene.editing.new_scene import build_scene
from stratalife.scene.figure.figure import Figure
from stratalife.scene.output.blend_files import open_scene
from stratalife.scene.output.painting import find_paintable_figure
from stratalife.scene.stage.setup import PARTS, set_up_stage
from stratalife.tasks import run_task


@pytest.mark.parametrize(("name", "generations"), [("Life Surface", range(13)), ("Life 2D", range(95, 101))])
def test_a_surface_and_a_span_open_whole_and_go_on(name, generations):
    scene = open_scene(Path(__file__).with_name("trees-3.blend"))
    figure = Figure(bpy.data.objects[name])
    figure.check()
    scene.frame_set(9)
    assert (figure.generations, figure.generation, len(parts(figure)) > 2) == (generations, generations[2], True)
    assert figure.inputs["look.strength"] == 2
    extend(figure, generations[-1] + 3)
    whole = api.simulate(figure.recipe.updated({"run.keep": 0}))
    assert api.blender.life_of(figure.object).alive() == whole.alive() != []


@pytest.mark.thorough
@pytest.mark.versioned
def test_a_surface_keeps_its_skin_when_a_new_setting_brings_it_up_to_date():
    open_scene(Path(__file__).with_name("trees-3.blend"))
    figure = Figure(bpy.data.objects["Life Surface"])
    before = {name: len(pieces) for name, pieces in parts(figure).items()}
    change_figure(figure, {"view.clearance": 0.1})
    figure.check()
    assert (figure.is_outdated, len(parts(figure))) == (False, len(before))


def test_a_timed_and_captioned_klein_bottle_opens_whole():
    scene = open_scene(Path(__file__).with_name("trees-4.blend"))
    figure = Figure(bpy.data.objects["Life 2D"])
    figure.check()
    shown = [scene.frame_set(frame) or figure.generation for frame in (1, 33, 49)]
    assert (shown, len(parts(figure)) > 2) == ([0, 8, 4], True)
    kept = {key: figure.recipe[key] for key in ("world.edges", "view.stagger", "view.caption_text", "print.size")}
    assert list(kept.values()) == ["klein-bottle", 2, "{alive} alive", 60]
    assert (
        api.simulate(figure.recipe).census(8) == api.blender.life_of(figure.object).census(8) == (8, 120, 14, 137, 95)
    )


@pytest.mark.thorough
@pytest.mark.versioned
def test_a_staged_sphere_opens_whole_and_renders_as_its_recipe_does(tmp_path):
    scene = open_scene(Path(__file__).with_name("trees-5.blend"))
    figure = Figure(bpy.data.objects["Stratasphere"])
    figure.check()
    assert (figure.census(), figure.recipe["look.body"]) == ((12, 384, 78, 589, 449), 0.6)
    stored = picture(scene, tmp_path / "stored.png", 64, 4)
    data = run_task(compute_figure_data(figure.recipe))
    load_empty_scene()
    assert difference(picture(build_scene(data), tmp_path / "new.png", 64, 4), stored) < 0.05 < stored.mean()


@pytest.mark.thorough
def test_a_figure_from_before_painting_is_left_to_its_shaders():
    scene = open_scene(Path(__file__).with_name("trees-4.blend"))
    figure = Figure(bpy.data.objects["Life 2D"])
    set_up_stage(scene, [figure], parts=PARTS)
    scene.render.engine = "CYCLES"
    assert find_paintable_figure(scene) is None
    rebuild(figure)
    assert find_paintable_figure(scene) is not None
