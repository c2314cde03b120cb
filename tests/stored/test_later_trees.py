"""Scenes with versions 3 and 4 of the node trees, which Blender 4.2 saved. They are never remade."""

from pathlib import Path

import bpy
import pytest
from scene.inspection import parts

from stratalife import api
from stratalife.scene.figure.figure import Figure
from stratalife.scene.output.blend_files import open_scene


@pytest.mark.parametrize(("name", "generations"), [("Life Surface", range(13)), ("Life 2D", range(95, 101))])
def test_a_surface_and_a_span_open_whole_and_go_on(name, generations):
    scene = open_scene(Path(__file__).with_name("trees-3.blend"))
    figure = Figure(bpy.data.objects[name])
    figure.check()
    scene.frame_set(9)
    assert (figure.generations, figure.generation, len(parts(figure)) > 2) == (generations, generations[2], True)
    assert figure.inputs["look.strength"] == 2
    figure.extend(generations[-1] + 3)
    whole = api.simulate(figure.recipe.updated({"run.keep": 0}))
    assert api.blender.life_of(figure.object).alive() == whole.alive() != []


@pytest.mark.thorough
def test_a_surface_keeps_its_skin_when_a_new_setting_brings_it_up_to_date():
    open_scene(Path(__file__).with_name("trees-3.blend"))
    figure = Figure(bpy.data.objects["Life Surface"])
    before = {name: len(pieces) for name, pieces in parts(figure).items()}
    figure.adjust({"view.clearance": 0.1})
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
