"""A scene with version 3 of the node trees, which Blender 4.2 saved. It is never remade."""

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
