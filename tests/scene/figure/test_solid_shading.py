"""Solid shading shows a look's own colours, and that is no edit of our materials."""

import bpy
import numpy as np

from stratalife.formats.colors import hex_to_srgb
from stratalife.scene.editing.change import change_figure


def get_color(name):
    return np.array(bpy.data.materials[f"Stratalife {name}"].diffuse_color[:3])


def test_materials_follow_the_look_and_are_still_shared(make):
    figure = make("kintsugi", world_size=4, run_generations=2)
    for name, key in [
        ("Glazed Cells", "look.cell_color"),
        ("Wire", "look.color_3"),
        ("Glazed Slabs", "look.skin_color"),
    ]:
        assert get_color(name).argsort().tolist() == np.argsort(hex_to_srgb(figure.recipe[key])).tolist()
    change_figure(figure, {"look.color_3": "#00ff00"})
    assert np.flatnonzero(get_color("Wire") > 0.01).tolist() == [1]
    count = len(bpy.data.materials)
    other = make(world_size=4, run_generations=2)
    assert (len(bpy.data.materials), other.inputs.modifier.node_group) == (count, figure.inputs.modifier.node_group)


def test_a_colour_that_the_user_gave_a_material_stays(make):
    figure = make(world_size=4, run_generations=2)
    bpy.data.materials["Stratalife Links"].diffuse_color = (0, 0, 1, 1)
    change_figure(figure, {"look.color_3": "#00ff00"})
    assert get_color("Links").tolist() == [0, 0, 1]
