"""Blender's own ways with an object: applying its transform, switching it off and instancing it."""

import math

import bpy
import numpy as np
import pytest
from edits import extend
from furniture import furnish, list_changes, list_data, take_snapshot

from stratalife.errors import StratalifeError
from stratalife.recipe.changes import add_drawing, add_settings_change
from stratalife.scene.editing.change import change_figure
from stratalife.scene.editing.highlights import highlight_cells
from stratalife.scene.editing.playhead import show_generation
from stratalife.scene.editing.runs import compute_change
from stratalife.scene.figure.figure import warn_of_damaged_figures
from stratalife.scene.figure.rendered import list_rendered_objects
from stratalife.tasks import run_task

ops = bpy.ops.stratalife
SMALL = {"world_size": 10, "run_generations": 5}
WORLDS = {
    "sphere": ("stratasphere", {}),
    "plane": ("life-2d", SMALL),
    "open plane": ("life-2d", {**SMALL, "world_edges": "open"}),
    "volume": ("life-3d", SMALL),
}


def activate(owner):
    bpy.ops.object.select_all(action="DESELECT")
    owner.select_set(True)
    bpy.context.view_layer.objects.active = owner


@pytest.mark.parametrize(
    ("world", "change"),
    [
        *((world, {"scale": (2, 2, 2), "rotation_euler": (0.3, 0, 1), "location": (1, 2, 3)}) for world in WORLDS),
        ("open plane", {"scale": (2, 2, 2)}),
        ("open plane", {"location": (1, 0, 0)}),
        ("sphere", {}),
    ],
)
@pytest.mark.thorough
def test_an_applied_transform_is_noticed_and_given_back_to_the_object(make, scene, world, change):
    preset, settings = WORLDS[world]
    figure = make(preset, **settings)
    cells = figure.read_history().cell
    figure.object.vertex_groups.new(name="Mine").add([3], 1, "REPLACE")
    child = bpy.data.objects.new("Child", None)
    scene.collection.objects.link(child)
    child.parent = figure.object
    for name, value in change.items():
        setattr(figure.object, name, value)
    activate(figure.object)
    matrix = np.array(figure.object.matrix_basis)
    if change:
        bpy.ops.object.transform_apply()
    else:
        scene.cursor.location = (0, 0, -1)
        bpy.ops.object.origin_set(type="ORIGIN_CURSOR")

    with pytest.raises(StratalifeError, match="Press Rebuild"):
        extend(figure, 20)
    with pytest.warns(UserWarning, match="Set Origin"):
        warn_of_damaged_figures(scene.objects)
    ops.rebuild()
    bpy.context.view_layer.update()
    np.testing.assert_array_equal(figure.read_history().cell, cells)
    np.testing.assert_allclose([figure.object.matrix_world, child.matrix_world], [matrix, matrix], atol=1e-4)
    assert [each.index for each in figure.mesh.vertices if each.groups] == [3]


def export_points(folder):
    ops.export_frame(filepath=str(folder / "frame.ply"))
    bpy.ops.wm.ply_import(filepath=str(folder / "frame.ply"))
    imported = bpy.context.object
    points = np.empty((len(imported.data.vertices), 3), np.float32)
    imported.data.vertices.foreach_get("co", points.ravel())
    bpy.data.objects.remove(imported)
    return points


@pytest.mark.thorough
def test_an_export_is_the_same_whatever_the_viewport_shows(make, scene, tmp_path):
    figure = make("life-3d", **SMALL)
    owner = figure.object
    frame = math.ceil(scene.frame_float)
    scene.frame_set(frame)
    activate(owner)
    expected = export_points(tmp_path)

    activate(owner)
    scene.frame_set(1)
    owner.modifiers[0].show_viewport = False
    owner.modifiers[0].keyframe_insert("show_viewport")
    owner.hide_viewport = True
    scene.frame_set(frame)
    np.testing.assert_allclose(export_points(tmp_path), expected, atol=1e-5)
    assert list_rendered_objects(scene) == [owner]

    collection = bpy.data.collections.new("Figures")
    collection.objects.link(owner)
    collection.instance_offset = (0, 0, 1)
    scene.collection.objects.unlink(owner)
    bpy.ops.object.collection_instance_add(collection="Figures", location=(5, 0, 0))
    np.testing.assert_allclose(export_points(tmp_path), expected + np.array([5, 0, -1]), atol=1e-5)


def test_a_volumes_highlight_is_copied_whole_after_the_present_has_moved_on(make):
    figure = make("life-3d", world_size=16, run_generations=30)
    highlight_cells(figure, figure.read_history().alive(10)[:1], 10)
    counts = set()
    for generation in (10, 16, 30):
        show_generation(figure, generation)
        activate(figure.object)
        ops.separate_highlight()
        counts.add(len(bpy.context.object.data.vertices))
    assert len(counts) == 1
    assert counts.pop() > 20


def test_trying_a_rule_keeps_drawings_and_the_users_scene(make, scene):
    figure = make("life-2d", **SMALL)
    recipe = add_drawing(figure.stored_recipe, 2, figure.world.find_cells([(0, 0)]))
    change_figure(
        figure, data=run_task(compute_change(figure, add_settings_change(recipe, 3, {"run.rule": "B2/S"}), 0))
    )
    furnish(scene)
    theirs = [each for each in list_data() if not each.name.startswith(figure.object.name)]
    # Blender 5.2 changes how it stores an attribute when that is first read.
    take_snapshot(scene, theirs)
    before = take_snapshot(scene, theirs)
    activate(figure.object)
    ops.try_rule(rule="B36/S23")
    assert figure.stored_recipe.run.changes == recipe.run.changes
    assert (list_changes(before, take_snapshot(scene, theirs)), scene.frame_current) == (set(), 1040)


@pytest.mark.parametrize("mode", [(False, False, True), (True, True, False)])
def test_selecting_records_gives_the_select_mode_back(make, scene, mode):
    activate(make().object)
    scene.tool_settings.mesh_select_mode = mode
    ops.suggest_cell()
    ops.select_records()
    assert scene.tool_settings.mesh_select_mode[0]
    ops.trace_selection()
    assert scene.tool_settings.mesh_select_mode[:] == mode
