"""Tests that a figure survives what users do to it: saving, duplicating, linking, deleting and damaging.

They run on Blender's module, and again on the installed zip in the real Blender. The package has another name there, so
they use only the operators, and the `Figure` class from the `figure_of` fixture.
"""

import bpy
import pytest

ops = bpy.ops.stratalife


def add_small_figure(kind="sphere"):
    getattr(ops, f"new_{kind}")()
    obj = bpy.context.object
    properties = obj.stratalife
    properties.cells_along = 8
    properties.run_generations = 10
    ops.restart()
    bpy.context.scene.frame_set(25)
    return obj


def snapshot(figure):
    """Return the figure's recipe, counts, links and readout, and the number of instances that it draws."""
    instances = bpy.context.evaluated_depsgraph_get().object_instances
    drawn = sum(instance.is_instance and instance.parent.original == figure.object for instance in instances)
    assert drawn > 5
    return figure.recipe, figure.census(), figure.read_history().links.tobytes(), figure.readout, drawn


def activate(obj):
    for selected in bpy.context.selected_objects:
        selected.select_set(False)
    obj.select_set(True)
    bpy.context.view_layer.objects.active = obj


def test_a_saved_and_renamed_figure_reopens_and_runs_on(figure_of, tmp_path):
    obj = add_small_figure()
    ops.suggest_cell()
    before = snapshot(figure_of(obj))
    obj.name = '\u751f "a"'
    obj.data.name = "b"
    obj.modifiers[0].name = "c"
    obj.modifiers[0].node_group.name = "d"
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    figure = figure_of(bpy.context.view_layer.objects.active)
    assert snapshot(figure) == before
    for _ in range(6):
        ops.step()
    assert figure.generation == 12


@pytest.mark.parametrize("filmed", [False, True])
def test_editing_a_duplicate_leaves_the_original(figure_of, filmed):
    obj = add_small_figure()
    if filmed:
        ops.add_shot(shot="growth")
        bpy.context.scene.frame_set(100)
    frame = bpy.context.scene.frame_current
    camera = bpy.context.scene.camera
    before = snapshot(figure_of(obj))
    bpy.ops.object.duplicate()
    ops.reseed()
    ops.set_look(look="ink")
    ops.suggest_cell()
    ops.set_speed(speed=2)
    bpy.context.scene.frame_set(frame)
    assert (snapshot(figure_of(obj)), bpy.context.scene.camera) == (before, camera)


def test_linked_duplicates_share_a_run_until_one_becomes_another_world(figure_of):
    obj = add_small_figure()
    bpy.ops.object.duplicate(linked=True)
    ops.go_to_generation(generation=15)
    assert figure_of(obj).last_generation == 15
    ops.apply_preset(preset="pulsar")
    assert (figure_of(obj).kind, figure_of(bpy.context.object).kind) == ("sphere", "plane")


@pytest.mark.parametrize("link", [False, True])
def test_a_figure_arrives_whole_in_another_file(figure_of, tmp_path, link):
    obj = add_small_figure()
    ops.suggest_cell()
    obj.stratalife.view_caption_generation = True
    before = snapshot(figure_of(obj))[:-1]
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"), copy=True)
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.ops.wm.append(directory=str(tmp_path / "a.blend" / "Object"), filename="Stratasphere", link=link)
    (obj,) = bpy.data.objects
    activate(obj)
    bpy.context.scene.frame_set(25)
    assert (snapshot(figure_of(obj))[:-1], len(bpy.data.scenes)) == (before, 1)
    ops.export_frame(filepath=str(tmp_path / "frame.ply"))
    assert (tmp_path / "frame.ply").stat().st_size > 100_000
    if not link:
        assert ops.restart() == {"FINISHED"}
        return
    for change in (ops.restart, ops.rebuild, ops.clear_highlight, ops.set_look, ops.add_shot, ops.revert_to_preset):
        with pytest.raises(RuntimeError, match="linked from another file"):
            change()


def test_two_scenes_have_their_own_figures_films_and_looks(figure_of):
    first = bpy.context.scene
    obj = add_small_figure()
    ops.add_shot(shot="turntable")
    before = snapshot(figure_of(obj)), first.camera, first.frame_end, first.world.color[:]
    second = bpy.data.scenes.new("Second")
    with bpy.context.temp_override(scene=second, view_layer=second.view_layers[0], collection=second.collection):
        ops.apply_preset(preset="pulsar")
        ops.stage_scene()
        ops.add_shot(shot="dive")
    assert (snapshot(figure_of(obj)), first.camera, first.frame_end, first.world.color[:]) == before
    assert (second.frame_end, obj.name in second.objects) == (7 * 24, False)


def test_deleting_a_filmed_figure_leaves_nothing_that_breaks_the_next(figure_of):
    add_small_figure()
    ops.add_shot(shot="dive")
    bpy.ops.object.delete()
    bpy.context.scene.frame_set(30)
    add_small_figure()
    ops.add_shot(shot="birth")
    assert sum(obj.type == "EMPTY" for obj in bpy.data.objects) == 1


def test_a_run_that_fails_leaves_the_figure_as_it_was(figure_of):
    obj = add_small_figure()
    before = snapshot(figure_of(obj))
    obj.stratalife.run_lower_limit = 9999
    for change in (ops.restart, ops.commit, ops.reseed):
        with pytest.raises(RuntimeError, match="lower limit"):
            change()
    assert snapshot(figure_of(obj)) == before


def delete_a_vertex(obj):
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="DESELECT")
    bpy.ops.mesh.select_random(ratio=0.1)
    bpy.ops.mesh.delete()
    bpy.ops.object.mode_set(mode="OBJECT")


def shuffle_elements(obj, elements):
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.mesh.sort_elements(type="RANDOMIZE", elements={elements})
    bpy.ops.object.mode_set(mode="OBJECT")


def remove_an_input(obj):
    interface = obj.modifiers[0].node_group.interface
    interface.remove(next(item for item in interface.items_tree if item.name == "Window"))


DAMAGES = {
    "vertices": delete_a_vertex,
    "order of vertices": lambda obj: shuffle_elements(obj, "VERT"),
    "order of edges": lambda obj: shuffle_elements(obj, "EDGE"),
    "attribute": lambda obj: obj.data.attributes.remove(obj.data.attributes["reach"]),
    "modifier": lambda obj: obj.modifiers.remove(obj.modifiers[0]),
    "tree": lambda obj: bpy.data.node_groups.remove(obj.modifiers[0].node_group),
    "input": remove_an_input,
}


@pytest.mark.parametrize("damage", [*DAMAGES, "group", "material"])
def test_a_damaged_figure_gets_a_message_and_rebuild_mends_it(figure_of, damage):
    obj = add_small_figure()
    parent = bpy.data.objects.new("Parent", None)
    obj.parent = parent
    obj.location.x = 3
    obj.modifiers.new("Mine", "WELD")
    before = snapshot(figure_of(obj))
    if damage in DAMAGES:
        DAMAGES[damage](obj)
        with pytest.raises(Exception, match="Press Rebuild"):
            figure_of(obj).check()
        for name in ("step", "suggest_cell", "set_look", "add_shot", "stage_scene", "restart", "save_preset"):
            with pytest.raises(RuntimeError, match=r"^Error: [^\n]*Press Rebuild"):
                getattr(ops, name)()
    elif damage == "group":
        bpy.data.node_groups.remove(bpy.data.node_groups["Stratalife Living Records"])
    else:
        bpy.data.materials.remove(bpy.data.materials["Stratalife Tiles"])
    ops.rebuild()
    bpy.context.scene.frame_set(25)
    assert snapshot(figure_of(obj)) == before
    assert (obj.parent, obj.location.x, [modifier.name for modifier in obj.modifiers]) == (
        parent,
        3,
        ["Stratalife", "Mine"],
    )
    assert damage != "material" or "Stratalife Tiles" in bpy.data.materials


def test_frames_outside_the_run_show_its_ends(figure_of):
    figure = figure_of(add_small_figure())
    for frame, generation in [(-50, 0), (100_000, 10)]:
        bpy.context.scene.frame_set(frame)
        assert snapshot(figure)[1].generation == generation
