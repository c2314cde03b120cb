"""A script for a real Blender window. It uses Stratalife by mouse and keys, and prints a traceback if a step fails."""

import os
import sys
import tempfile
import time
from pathlib import Path

import bpy
from bl_ext.user_default.stratalife.stratalife.scene.figure.figure import find_figures
from bl_ext.user_default.stratalife.stratalife.scene.stage.backdrop import is_staged
from bl_ext.user_default.stratalife.stratalife.ui.session import SESSION
from bpy_extras.view3d_utils import location_3d_to_region_2d, region_2d_to_origin_3d
from mathutils import Vector

sys.path.append(str(Path(__file__).parent))
from undo_walk import undo_and_redo_at_random
from window import (
    choose_in_browser,
    drag,
    draw_every_panel,
    get_cell_pixel,
    get_figure,
    get_living_cells,
    get_picked_cells,
    get_point_pixel,
    get_viewport,
    is_idle,
    list_nearest_cells,
    play_script,
    press_button,
    show,
    tap_key,
    wait_until,
    window,
)


def new_sphere_and_undo():
    preferences = bpy.context.preferences.addons["bl_ext.user_default.stratalife"].preferences
    preferences.starts_playing = False
    yield from press_button("new_sphere")
    yield from wait_until(is_idle)
    preferences.starts_playing = True
    assert (is_staged(window.scene), get_viewport()[0].spaces.active.shading.type) == (True, "SOLID")
    yield from tap_key("Z", ctrl=True)
    assert (find_figures(window.scene.objects), is_staged(window.scene)) == ([], False)
    yield from tap_key("Z", ctrl=True, shift=True)
    assert get_figure().census().generation == 0


def click_beside_the_globe():
    figure = get_figure()
    area, region = get_viewport()
    view = area.spaces.active.region_3d
    beside = view.view_rotation @ Vector((1.25, 0, 0))
    pixel = get_point_pixel(beside)
    # On the same line of sight, and well behind the globe.
    behind = region_2d_to_origin_3d(region, view, pixel).lerp(beside, 2)
    with bpy.context.temp_override(window=window, area=area, region=region):
        bpy.ops.mesh.primitive_cube_add(size=0.5, location=behind)
    cube = window.view_layer.objects.active
    yield from tap_key("LEFTMOUSE", location_3d_to_region_2d(region, view, figure.object.location))
    assert window.view_layer.objects.active == figure.object
    yield from tap_key("LEFTMOUSE", pixel)
    assert window.view_layer.objects.active == cube
    bpy.data.objects.remove(cube)
    yield from tap_key("LEFTMOUSE", location_3d_to_region_2d(region, view, figure.object.location))
    distance = view.view_distance
    with bpy.context.temp_override(window=window, area=area, region=region):
        bpy.ops.view3d.view_selected()
    yield from tap_key("ESC")
    edge = get_point_pixel(view.view_rotation @ Vector((0, 1, 0)))
    assert 0.75 < edge.y / region.height < 1, edge
    view.view_distance = distance


def run_past_the_end():
    get_figure().object.stratalife.run_generations = 4
    yield from press_button("restart")
    yield from wait_until(is_idle)
    assert get_figure().last_generation == 4
    yield from press_button("run")
    yield from wait_until(lambda: get_figure().generation > 6)
    yield from press_button("pause")
    yield from wait_until(is_idle)
    assert get_figure().present == get_figure().generation > 6


def run_does_not_hold_up_autosave_and_esc_stops_it():
    yield from press_button("run")
    yield from wait_until(lambda: window.screen.is_animation_playing)
    # Blender puts its autosave off for as long as there is one.
    assert (SESSION.running is not None, len(window.modal_operators)) == (True, 0)
    yield from tap_key("ESC")
    yield from wait_until(is_idle)


def run_past_the_memory_budget():
    preferences = bpy.context.preferences.addons["bl_ext.user_default.stratalife"].preferences
    preferences.memory_budget = 1
    window.scene.sync_mode = "FRAME_DROP"
    yield from press_button("set_speed", speed=24)
    yield from press_button("run")
    shown = 0
    while get_figure().first_generation < 15:
        assert get_figure().generation >= shown, "the run has wrapped round"
        shown = get_figure().generation
        assert SESSION.running, "Run has stopped"
        yield
    yield from press_button("pause")
    yield from wait_until(is_idle)
    assert window.scene.frame_end < 1000
    preferences.memory_budget = 50
    window.scene.sync_mode = "NONE"
    yield from press_button("rewind")
    yield from wait_until(is_idle)
    assert (get_figure().generation, get_figure().last_generation > 8) == (0, True)
    yield from press_button("set_speed", speed=6)


def click_cells():
    get_figure().inputs["view.turn"] = True
    show(8)
    yield from press_button("use_tool", tool="stratalife.trace_tool")
    (first, first_pixel), (second, second_pixel) = list_nearest_cells()[:2]
    yield from tap_key("LEFTMOUSE", first_pixel)
    assert get_picked_cells() == [first]
    yield from tap_key("LEFTMOUSE", second_pixel, shift=True)
    assert get_picked_cells() == [first, second]
    yield from tap_key("LEFTMOUSE")
    assert get_picked_cells() == []
    yield from tap_key("Z", ctrl=True)
    assert get_picked_cells() == [first, second]
    yield from tap_key("WHEELUPMOUSE")
    yield from tap_key("NUMPAD_4")
    yield from tap_key("NUMPAD_5")
    yield from wait_until(lambda: not get_viewport()[0].spaces.active.region_3d.is_perspective)
    cell, pixel = list_nearest_cells()[0]
    yield from tap_key("LEFTMOUSE", pixel)
    assert get_picked_cells() == [cell], (get_picked_cells(), cell, pixel)


def click_a_cell_while_it_runs():
    yield from press_button("clear_highlight")
    get_figure().inputs["view.turn"] = False
    yield from press_button("set_speed", speed=0.01)
    show(8)
    yield from press_button("run")
    yield from wait_until(lambda: window.screen.is_animation_playing)
    cell, pixel = list_nearest_cells()[0]
    yield from tap_key("LEFTMOUSE", pixel)
    yield from wait_until(is_idle)
    assert (get_picked_cells(), get_figure().present) == ([cell], 8)
    yield from press_button("set_speed", speed=6)


def cancel_long_work():
    before = get_figure().stored_recipe
    get_figure().object.stratalife.run_generations = 20_000
    yield from press_button("restart")
    assert window.modal_operators
    yield from tap_key("ESC")
    yield from wait_until(is_idle)
    assert get_figure().stored_recipe == before


def start_empty(**settings):
    for name, value in {"start_kind": "empty", "width": 12, "depth": 12, **settings}.items():
        setattr(get_figure().object.stratalife, name, value)
    yield from press_button("restart")
    yield from wait_until(is_idle)
    yield from press_button("stage_scene", camera=True)
    yield from tap_key("RET")
    yield from press_button("use_tool", tool="stratalife.draw_tool")


def draw_on_a_plane():
    yield from press_button("new_plane")
    yield from wait_until(is_idle)
    yield from start_empty()
    yield from drag(get_cell_pixel(-2, 1), get_cell_pixel(2, 1))
    assert get_living_cells() == {(x, 1) for x in range(-2, 3)}
    yield from drag(get_cell_pixel(2, 1), get_cell_pixel(1, 1))
    assert get_figure().fate == "Oscillates with period 2, from generation 0"
    yield from tap_key("Z", ctrl=True)
    assert len(get_living_cells()) == 5
    yield from press_button("use_tool", tool="stratalife.place_tool")
    yield from tap_key("LEFTMOUSE", get_cell_pixel(0, -3))
    yield from wait_until(is_idle)
    assert {(0, -4), (1, -3), (-1, -2), (0, -2), (1, -2)} < get_living_cells()
    yield from draw_every_panel()


def use_the_clipboard():
    cells = get_living_cells()
    yield from press_button("copy_pattern")
    yield from press_button("paste_pattern", target="NEW")
    yield from wait_until(is_idle)
    assert (get_living_cells(), get_figure().stored_recipe.start.kind) == (cells, "pattern")


def drop_a_file():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "row.cells").write_text("OOOOOO")
        area, region = get_viewport()
        with bpy.context.temp_override(window=window, area=area, region=region):
            bpy.ops.wm.drop_import_file("INVOKE_DEFAULT", directory=folder + os.sep, files=[{"name": "row.cells"}])
        yield from wait_until(lambda: is_idle() and get_figure().census().alive == 6)
    assert get_figure().fate == "Dies at generation 12"


def export_and_import_in_the_browser():
    cells = get_living_cells()
    with tempfile.TemporaryDirectory() as folder:
        for typed, expected in [("row", "row.rle"), ("row.cells.gz", "row.cells.gz")]:
            yield from press_button("export_pattern")
            assert (yield from choose_in_browser(folder, typed)) == expected
            assert Path(folder, expected).is_file()
        yield from press_button("step")
        yield from wait_until(lambda: is_idle() and get_living_cells() != cells)
        yield from press_button("import_pattern")
        yield from choose_in_browser(folder, "row.rle")
        yield from wait_until(lambda: get_living_cells() == cells)


def dismiss_a_dialog():
    before = get_figure().stored_recipe
    yield from press_button("start_from_text")
    yield from tap_key("ESC")
    assert get_figure().stored_recipe == before


def commit_while_a_volume_runs():
    yield from press_button("new_volume")
    yield from wait_until(lambda: get_figure().kind == "volume" and get_figure().generation > 0)
    get_figure().object.stratalife.rule = "3D/"
    yield from press_button("commit")
    yield from wait_until(lambda: get_figure().census().alive == 0)
    assert window.screen.is_animation_playing
    yield from press_button("pause")
    yield from wait_until(is_idle)
    yield from start_empty(height=12)
    yield from drag(get_cell_pixel(0, 0, 0), get_cell_pixel(0, 0, 2))
    assert get_living_cells() == {(0, 0, 0), (0, 0, 1), (0, 0, 2)}
    yield from draw_every_panel()


def put_life_on_a_monkey():
    area, region = get_viewport()
    with bpy.context.temp_override(window=window, area=area, region=region):
        bpy.ops.mesh.primitive_monkey_add("INVOKE_DEFAULT", True, location=(0, 20, 0))
    yield from press_button("life_on_selected", cells=1200)
    yield from wait_until(is_idle)
    assert 900 < get_figure().world.cell_count < 1500
    assert bpy.context.window_manager.operators[-1].name == "Life on Selected"
    yield from draw_every_panel()
    yield from tap_key("Z", ctrl=True)
    assert window.view_layer.objects.active.name == "Suzanne"
    assert window.view_layer.objects.active.visible_get()


def delete_during_playback():
    yield from press_button("new_sphere")
    yield from wait_until(is_idle)
    yield from press_button("run")
    yield from wait_until(lambda: get_figure().generation > 0)
    bpy.data.objects.remove(get_figure().object)
    yield from wait_until(is_idle)


def rebuild_a_damaged_figure():
    yield from press_button("new_plane")
    yield from wait_until(is_idle)
    get_figure().object.modifiers.clear()
    yield from draw_every_panel()
    for name in ("export_pattern", "save_preset", "place", "add_shot"):
        try:
            yield from press_button(name)
        except RuntimeError as error:
            refusal = str(error)
        assert (refusal.count("\n"), "Press Rebuild" in refusal) == (1, True), refusal
        refusal = ""
    yield from press_button("rebuild")
    yield from wait_until(is_idle)
    get_figure().check()


def use_presets_and_films():
    yield from press_button("apply_preset", preset="pulsar")
    yield from wait_until(is_idle)
    properties = get_figure().object.stratalife
    properties.playback_chart = True
    properties.resolution = (32, 24)
    get_figure().inputs["look.color_by"] = "family"
    yield from press_button("suggest_cell")
    yield from press_button("add_shot", shot="growth")
    properties.shot_seconds[0] = 0.2
    yield from press_button("find_rules", tries=5000)
    yield from tap_key("ESC")
    yield from wait_until(is_idle)
    yield from draw_every_panel()


def answer_questions():
    """Check for each confirmation that Esc changes nothing, and that Return goes ahead."""

    def ask(name, result, **properties):
        before = result()
        for key in ("ESC", "RET"):
            assert result() == before, name
            yield from press_button(name, **properties)
            yield from tap_key(key)
        yield from wait_until(lambda: is_idle() and result() != before)

    properties = get_figure().object.stratalife
    picker = bpy.context.window_manager.stratalife
    window.scene.camera.keyframe_insert("location", frame=3)
    yield from ask("add_shot", lambda: get_figure().object_settings["film.shots"], shot="turntable")
    yield from press_button("remove_shot", index=1)
    yield from press_button("save_preset", name="Mine", replace=True)
    assert picker.preset == "Mine"
    yield from ask("delete_preset", lambda: picker.preset)
    assert properties.shot_seconds[0] > 0 == properties.shot_seconds[1]


def render_an_animation_with_the_sidebar_open():
    scene = window.scene
    get_viewport()[0].spaces.active.show_region_ui = True
    yield
    next(region for region in get_viewport()[0].regions if region.type == "UI").active_panel_category = "Stratalife"
    bpy.context.preferences.view.render_display_type = "NONE"
    scene.render.engine = "CYCLES"
    scene.cycles.samples = 1
    # The random walk may have removed the stage, and Debian's Blender has no denoiser.
    scene.cycles.use_denoising = False
    with tempfile.TemporaryDirectory() as folder:
        scene.render.filepath = folder + os.sep
        with bpy.context.temp_override(window=window):
            bpy.ops.render.render("INVOKE_DEFAULT", animation=True)
        while bpy.app.is_job_running("RENDER"):
            get_viewport()[0].tag_redraw()
            yield
        assert len(os.listdir(folder)) == scene.frame_end == 5, (os.listdir(folder), scene.frame_end)  # noqa: PTH208


def run_steps():
    yield from tap_key("ESC")
    for step in (
        new_sphere_and_undo,
        click_beside_the_globe,
        run_past_the_end,
        run_does_not_hold_up_autosave_and_esc_stops_it,
        run_past_the_memory_budget,
        click_cells,
        click_a_cell_while_it_runs,
        cancel_long_work,
        draw_every_panel,
        draw_on_a_plane,
        use_the_clipboard,
        drop_a_file,
        export_and_import_in_the_browser,
        dismiss_a_dialog,
        commit_while_a_volume_runs,
        put_life_on_a_monkey,
        delete_during_playback,
        rebuild_a_damaged_figure,
        undo_and_redo_at_random,
        use_presets_and_films,
        answer_questions,
        # Last, because a render that overlaps any panel's drawing can leave Blender refusing a timer's writes.
        render_an_animation_with_the_sidebar_open,
    ):
        print(time.strftime("%M:%S"), step.__name__, flush=True)
        yield from step()


play_script(run_steps())
