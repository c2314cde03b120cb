"""Every operator, in a scene that is full of somebody's work. It changes only what it was asked to."""

import bpy
import numpy as np
import pytest
from furniture import furnish, list_changes, list_data, take_snapshot

from stratalife.formats.png import encode_png
from stratalife.scene.figure.figure import Figure
from stratalife.ui.context import activate_object

ops = bpy.ops.stratalife
RESOLUTION = {"scene.render.resolution_x", "scene.render.resolution_y"}
MARKERS = {f"scene.timeline_markers[{index}].{name}" for index in range(1, 6) for name in ("name", "frame", "camera")}
FILM = {"scene.camera", "scene.timeline_markers", *MARKERS}
ASKED_FOR = {
    "set_format": RESOLUTION,
    **dict.fromkeys(["add_shot", "open_shot", "tell_story", "key_film", "move_shot"], FILM),
}
MOVE_THE_PLAYHEAD = {"step", "rewind", "go_to_generation", "pause", "select_records"}
NEED_A_WINDOW = {"run", "stop_run", "render_stop", "show_look", "cut_from_here", "use_tool", "paste_pattern"}
"""The tests in `installed` press these."""
TRIED_APART = {"remove_shot", "render_film", "extend_range", "life_on_selected", "start_from_vertex_group"}
TRIED_APART |= {"export_animation", "export_solid", "make_solid", "links_to_curves"}
TRIED_APART |= {"add_mask", "reveal_material", "remove_mask", "bind", "lay_on_object"}
TRIED_APART |= {"overgrow"}
NEED_A_WINDOW |= {"add_mask_node", "add_cells_node"}


def list_calls(folder):
    """Return each operator's arguments, in an order in which each has what it needs."""
    picture = folder / "picture.png"
    picture.write_bytes(encode_png(np.indices((8, 8, 3))[0] % 2.0))

    def file(name):
        return {"filepath": str(folder / name)}

    return {
        "new_sphere": {},
        "apply_preset": {"preset": "life-2d"},
        "new_plane": {},
        "set_speed": {"speed": 5},
        "step": {},
        "pause": {},
        "draw": {"cells": "[[0, 0], [1, 0], [2, 0]]"},
        "place": {"pattern": "glider"},
        "commit": {},
        "revert": {},
        "forget_changes": {},
        "copy_rule": {},
        "paste_rule": {},
        "copy_pattern": {},
        "suggest_cell": {},
        "select_highlight": {},
        "select_records": {},
        "trace_selection": {},
        "separate_highlight": {},
        "clear_highlight": {},
        "trace": {},
        "go_to_generation": {"generation": 90},
        "rewind": {},
        "find_seeds": {"tries": 2},
        "use_seed": {"seed": 3},
        "find_rules": {"tries": 2},
        "try_rule": {"rule": "B36/S23"},
        "save_rule": {"rule": "B36/S23"},
        "use_rule": {"name": "HighLife"},
        "apply_look": {"preset": "kintsugi"},
        "set_look": {"look": "ink"},
        "key_background": {},
        "resize_palette": {},
        "color_from_picture": file(picture.name),
        "start_from_picture": file(picture.name),
        "start_from_text": {"text": "A"},
        "add_influence": {"source": "Model", "effect": "seed"},
        "edit_influence": {"effect": "kill"},
        "update_influences": {},
        "remove_influence": {},
        "set_start": {},
        "restart": {},
        "reseed": {},
        "explain": {},
        "inherit": {},
        "update_file": {},
        "rebuild": {},
        "save_preset": {"name": "Mine"},
        "rename_preset": {"preset": "Mine", "name": "Yours"},
        "export_preset": {"preset": "Yours", **file("yours.toml")},
        "delete_preset": {"preset": "Yours"},
        "import_preset": file("yours.toml"),
        "export_pattern": file("cells.rle"),
        "export_census": file("counts.csv"),
        "export_frame": file("frame.ply"),
        "export_history": file("lineage.graphml"),
        "bake_images": file("mask.png"),
        "export_farm": file("farm"),
        "render_still": file("still.png"),
        "stage_scene": {},
        "unstage_scene": {},
        "revert_to_preset": {},
        "add_shot": {"shot": "growth"},
        "tell_story": {},
        "move_shot": {"index": 1},
        "open_shot": {"index": 1},
        "key_film": {},
        "clear_film": {},
        "import_pattern": file("cells.rle"),
        "start_from_library": {"pattern": "glider"},
        "new_volume": {},
        "start_from_mesh": {"source": "Model"},
        "select_figure": {"name": "Life 3D"},
        "new_title": {},
        "new_surface": {},
        "set_format": {"format": "Square"},
    }


def test_every_operator_is_tried_here(tmp_path):
    assert {*list_calls(tmp_path), *NEED_A_WINDOW, *TRIED_APART} >= set(dir(ops))


@pytest.mark.thorough
@pytest.mark.versioned
def test_no_operator_changes_the_users_work(scene, tmp_path):
    furnish(scene)
    theirs = list_data()
    before = take_snapshot(scene, theirs)
    figure = None
    for name, arguments in list_calls(tmp_path).items():
        if name == "trace":
            arguments = {"cell": int(figure.read_history().alive(figure.generation)[0])}
        frame = scene.frame_float
        getattr(ops, name)(**arguments)
        assert list_changes(before, take_snapshot(scene, theirs)) <= ASKED_FOR.get(name, set()), name
        assert scene.frame_float == frame or name in MOVE_THE_PLAYHEAD, name
        if name in ("select_highlight", "separate_highlight"):
            bpy.ops.object.mode_set(mode="OBJECT")
            bpy.context.view_layer.objects.active = figure.object
        elif name != "select_records":
            figure = Figure(bpy.context.view_layer.objects.active)


@pytest.mark.thorough
@pytest.mark.versioned
def test_a_film_is_rendered_and_removed_without_a_trace(scene, tmp_path):
    furnish(scene)
    scene.frame_step = 50
    theirs = list_data()
    before = take_snapshot(scene, theirs)
    ops.new_plane()
    ops.add_shot(shot="turntable")
    ops.render_film(filepath=str(tmp_path / "film.mp4"))
    ops.remove_shot(index=0)
    assert list_changes(before, take_snapshot(scene, theirs)) == set()
    assert len(scene.objects) == 4


@pytest.mark.thorough
@pytest.mark.versioned
def test_staging_every_part_can_be_put_back(scene):
    furnish(scene)
    theirs = list_data()
    before = take_snapshot(scene, theirs)
    ops.new_sphere()
    ops.stage_scene(camera=True, background=True, glow=True, color_management=True, samples=True)
    ops.set_look(look="porcelain")
    assert {"scene.camera", "scene.world", "scene.view_settings.exposure"} <= list_changes(
        before, take_snapshot(scene, theirs)
    )
    ops.unstage_scene()
    assert list_changes(before, take_snapshot(scene, theirs)) == set()
    assert len(scene.objects) == 4


def test_life_on_selected_only_hides_its_source(scene):
    furnish(scene)
    model = scene.objects["Model"]
    model.vertex_groups.new(name="Seed").add(range(len(model.data.vertices)), 1, "REPLACE")
    theirs = list_data()
    before = take_snapshot(scene, theirs)
    activate_object(bpy.context, model)
    model.select_set(True)
    ops.life_on_selected(faces="KEEP")
    ops.start_from_vertex_group(source="Model", vertex_group="Seed")
    changes = list_changes(before, take_snapshot(scene, theirs))
    assert {change.rpartition(".")[2] for change in changes} == {"hide_render", "Model is shown"}
