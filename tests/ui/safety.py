"""What users do to their figures. These run on Blender's module, and again in the real Blender from the zip.

So they know Stratalife only by its operators, and by the `Figure` class that they are given.
"""

import bpy
import pytest

ops = bpy.ops.stratalife


def small(kind="sphere"):
    getattr(ops, f"new_{kind}")(add=True)
    owner = bpy.context.object
    shown = owner.stratalife
    shown.cells_along, shown.run_generations = 8, 10
    ops.restart()
    bpy.context.scene.frame_set(25)
    return owner


def state(figure):
    """All that decides a figure, and how much it draws."""
    instances = bpy.context.evaluated_depsgraph_get().object_instances
    drawn = sum(each.is_instance and each.parent.original == figure.object for each in instances)
    assert drawn > 5
    return figure.recipe, figure.census(), figure.history().links.tobytes(), figure.readout, drawn


def activate(owner):
    for each in bpy.context.selected_objects:
        each.select_set(False)
    owner.select_set(True)
    bpy.context.view_layer.objects.active = owner


def test_a_saved_and_renamed_figure_reopens_and_runs_on(figure_of, tmp_path):
    owner = small()
    ops.suggest_cell()
    before = state(figure_of(owner))
    owner.name, owner.data.name, owner.modifiers[0].name, owner.modifiers[0].node_group.name = (
        '\u751f "a"',
        "b",
        "c",
        "d",
    )
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    figure = figure_of(bpy.context.view_layer.objects.active)
    assert state(figure) == before
    for _ in range(6):
        ops.step()
    assert figure.generation == 12


@pytest.mark.parametrize("filmed", [False, True])
def test_editing_a_duplicate_leaves_the_original(figure_of, filmed):
    owner = small()
    if filmed:
        ops.add_shot(shot="growth")
        bpy.context.scene.frame_set(100)
    frame, camera, before = bpy.context.scene.frame_current, bpy.context.scene.camera, state(figure_of(owner))
    bpy.ops.object.duplicate()
    ops.new_sphere()
    ops.set_look(look="ink")
    ops.suggest_cell()
    ops.set_speed(speed=2)
    bpy.context.scene.frame_set(frame)
    assert (state(figure_of(owner)), bpy.context.scene.camera) == (before, camera)


def test_linked_duplicates_share_a_run_until_one_becomes_another_world(figure_of):
    owner = small()
    bpy.ops.object.duplicate(linked=True)
    figure_of(bpy.context.object).extend(15)
    assert figure_of(owner).last == 15
    ops.apply_preset(preset="pulsar")
    assert (figure_of(owner).kind, figure_of(bpy.context.object).kind) == ("sphere", "plane")


@pytest.mark.parametrize("link", [False, True])
def test_a_figure_arrives_whole_in_another_file(figure_of, tmp_path, link):
    owner = small()
    ops.suggest_cell()
    owner.stratalife.view_caption_generation = True
    before = state(figure_of(owner))[:-1]
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"), copy=True)
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.ops.wm.append(directory=str(tmp_path / "a.blend" / "Object"), filename="Stratasphere", link=link)
    (owner,) = bpy.data.objects
    activate(owner)
    bpy.context.scene.frame_set(25)
    assert (state(figure_of(owner))[:-1], len(bpy.data.scenes)) == (before, 1)
    ops.export_frame(filepath=str(tmp_path / "frame.ply"))
    assert (tmp_path / "frame.ply").stat().st_size > 100_000
    if not link:
        assert ops.restart() == {"FINISHED"}
    for change in (
        ops.restart,
        ops.rebuild,
        ops.clear_highlight,
        ops.set_look,
        ops.add_shot,
        ops.revert_to_preset,
    ) * link:
        with pytest.raises(RuntimeError, match="linked from another file"):
            change()


def test_two_scenes_have_their_own_figures_films_and_looks(figure_of):
    first, owner = bpy.context.scene, small()
    ops.add_shot(shot="turntable")
    before = state(figure_of(owner)), first.camera, first.frame_end, first.world.color[:]
    second = bpy.data.scenes.new("Second")
    with bpy.context.temp_override(scene=second, view_layer=second.view_layers[0], collection=second.collection):
        ops.apply_preset(preset="pulsar")
        ops.stage_scene()
        ops.add_shot(shot="dive")
    assert (state(figure_of(owner)), first.camera, first.frame_end, first.world.color[:]) == before
    assert (second.frame_end, owner.name in second.objects) == (7 * 24, False)


def test_deleting_a_filmed_figure_leaves_nothing_that_breaks_the_next(figure_of):
    small()
    ops.add_shot(shot="dive")
    bpy.ops.object.delete()
    bpy.context.scene.frame_set(30)
    small()
    ops.add_shot(shot="birth")
    assert sum(each.type == "EMPTY" for each in bpy.data.objects) == 1


def test_a_run_that_fails_leaves_the_figure_as_it_was(figure_of):
    owner = small()
    before = state(figure_of(owner))
    owner.stratalife.run_lower_limit = 9999
    for change in (ops.restart, ops.commit, ops.new_sphere):
        with pytest.raises(RuntimeError, match="lower limit"):
            change()
    work = figure_of(owner).compute_extension(500)
    next(work)
    work.close()
    assert state(figure_of(owner)) == before


def delete_a_vertex(owner):
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="DESELECT")
    bpy.ops.mesh.select_random(ratio=0.1)
    bpy.ops.mesh.delete()
    bpy.ops.object.mode_set(mode="OBJECT")


def sort(owner, elements):
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.mesh.sort_elements(type="RANDOMIZE", elements={elements})
    bpy.ops.object.mode_set(mode="OBJECT")


def remove_an_input(owner):
    interface = owner.modifiers[0].node_group.interface
    interface.remove(next(each for each in interface.items_tree if each.name == "Window"))


DAMAGES = {
    "vertices": delete_a_vertex,
    "order of vertices": lambda owner: sort(owner, "VERT"),
    "order of edges": lambda owner: sort(owner, "EDGE"),
    "attribute": lambda owner: owner.data.attributes.remove(owner.data.attributes["reach"]),
    "modifier": lambda owner: owner.modifiers.remove(owner.modifiers[0]),
    "tree": lambda owner: bpy.data.node_groups.remove(owner.modifiers[0].node_group),
    "input": remove_an_input,
}


@pytest.mark.parametrize("damage", [*DAMAGES, "group", "material"])
def test_a_damaged_figure_gets_a_message_and_rebuild_mends_it(figure_of, damage):
    owner, mine = small(), bpy.data.objects.new("Parent", None)
    owner.parent, owner.location.x = mine, 3
    owner.modifiers.new("Mine", "WELD")
    before = state(figure_of(owner))
    if damage in DAMAGES:
        DAMAGES[damage](owner)
        with pytest.raises(Exception, match="Press Rebuild"):
            figure_of(owner).check()
        for name in ("step", "suggest_cell", "set_look", "add_shot", "stage_scene", "restart", "save_preset"):
            with pytest.raises(RuntimeError, match=r"^Error: [^\n]*Press Rebuild"):
                getattr(ops, name)()
    elif damage == "group":
        bpy.data.node_groups.remove(bpy.data.node_groups["Stratalife Living Records"])
    else:
        bpy.data.materials.remove(bpy.data.materials["Stratalife Tiles"])
    ops.rebuild()
    bpy.context.scene.frame_set(25)
    assert state(figure_of(owner)) == before
    assert (owner.parent, owner.location.x, [each.name for each in owner.modifiers]) == (
        mine,
        3,
        ["Stratalife", "Mine"],
    )
    assert damage != "material" or "Stratalife Tiles" in bpy.data.materials


def test_frames_outside_the_run_show_its_ends(figure_of):
    figure = figure_of(small())
    for frame, generation in [(-50, 0), (100_000, 10)]:
        bpy.context.scene.frame_set(frame)
        assert state(figure)[1].generation == generation
