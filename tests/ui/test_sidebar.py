"""Which figure the sidebar shows, how presets are grouped, and what adds a figure or reseeds one."""

import subprocess
import sys

import bpy
import pytest

from stratalife.scene.editing.playhead import show_generation
from stratalife.scene.figure.figure import find_figures
from stratalife.ui.context import activate_object, get_active_figure
from stratalife.ui.previews.presets import get_catalog, list_items_in_group

ops = bpy.ops.stratalife


def test_the_last_figure_stays_while_a_camera_is_active_but_not_a_mesh(make):
    for figure in [make(), make("life-2d", world_size=8)]:
        activate_object(bpy.context, figure.object)
        show_generation(figure, 2)
        ops.step()
        bpy.ops.object.camera_add()
        ops.step()
        assert (get_active_figure(bpy.context).object, figure.generation) == (figure.object, 4)
    bpy.ops.mesh.primitive_cube_add()
    assert get_active_figure(bpy.context) is None


def test_new_sphere_adds_and_new_seed_reseeds_and_neither_loses_a_text(scene, make):
    figure = make(world_size=12, run_generations=3)
    activate_object(bpy.context, figure.object)
    cells = figure.read_history().alive(0).tolist()
    ops.reseed()
    assert (figure.read_history().alive(0).tolist() != cells, figure.generation) == (True, 3)

    ops.start_from_text(text="A")
    ops.reseed()
    ops.new_sphere()
    assert (figure.stored_recipe.start.text, len(find_figures(scene.objects))) == ("A", 2)


def test_the_picker_has_each_preset_in_one_group():
    picker = bpy.context.window_manager.stratalife
    seen = []
    for group in ["Sphere", "Plane", "Volume", "Surface", "Overgrow", "Motion", "3D Print"]:
        picker.preset_group = group
        for name, *_ in list_items_in_group(group):
            picker.preset_in_group = name
            assert (picker.preset, picker.preset_group) == (name, group)
            seen.append(name)
    assert sorted(seen) == sorted(get_catalog().presets)
    picker.preset = "stratasphere"


@pytest.mark.thorough
@pytest.mark.versioned
@pytest.mark.skipif(bpy.app.version < (4, 5), reason="this module crashes at its end if any property has a getter")
def test_a_script_that_registers_the_interface_can_simply_end():
    script = "import bpy; from stratalife import ui; ui.register(); bpy.ops.stratalife.new_sphere()"
    assert subprocess.run([sys.executable, "-c", script], timeout=300).returncode == 0


def test_a_material_that_is_chosen_in_an_empty_slot_goes_to_the_input(make):
    figure = make()
    material = bpy.data.materials.new("Brass")
    figure.object.stratalife.look_link_material = material
    assert (figure.recipe.look.link_material, figure.object.stratalife.look_link_material) == ("Brass", None)
