"""Run by Blender in a real window: uses Stratalife with the mouse and keys, and fails loudly."""

import os
import sys
import tempfile
import time
import traceback
from pathlib import Path

import bpy
from bl_ext.user_default.stratalife.stratalife.scene.figure.figure import find_figures
from bl_ext.user_default.stratalife.stratalife.scene.stage.backdrop import is_staged

sys.path.append(str(Path(__file__).parent))
from undo_walk import undo_and_redo_at_random
from window import (
    drag,
    draw_every_panel,
    figure,
    idle,
    living,
    nearest_cells,
    picked,
    pixel_at,
    press,
    tap,
    until,
    viewport,
    window,
)


def new_sphere_and_undo():
    yield from press("new_sphere")
    yield from until(idle)
    assert is_staged(window.scene)
    yield from tap("Z", ctrl=True)
    assert (find_figures(window.scene.objects), is_staged(window.scene)) == ([], False)
    yield from tap("Z", ctrl=True, shift=True)
    assert figure().census().generation == 0


def run_past_the_end():
    figure().object.stratalife.run_generations = 4
    yield from press("restart")
    yield from until(idle)
    assert figure().last == 4
    yield from press("run")
    yield from until(lambda: figure().generation > 6)
    yield from press("pause")
    yield from until(idle)
    assert figure().present == figure().generation > 6


def click_cells():
    figure().inputs["view.turn"] = True
    figure().show(8)
    yield from press("use_tool", tool="stratalife.trace_tool")
    (first, first_pixel), (second, second_pixel) = nearest_cells()[:2]
    yield from tap("LEFTMOUSE", first_pixel)
    assert picked() == [first]
    yield from tap("LEFTMOUSE", second_pixel, shift=True)
    assert picked() == [first, second]
    yield from tap("LEFTMOUSE")
    assert picked() == []
    yield from tap("Z", ctrl=True)
    assert picked() == [first, second]
    yield from tap("WHEELUPMOUSE")
    yield from tap("NUMPAD_4")
    yield from tap("NUMPAD_5")
    yield from until(lambda: not viewport()[0].spaces.active.region_3d.is_perspective)
    cell, pixel = nearest_cells()[0]
    yield from tap("LEFTMOUSE", pixel)
    assert picked() == [cell], (picked(), cell, pixel)


def cancel_long_work():
    before = figure().stored_recipe
    figure().object.stratalife.run_generations = 20_000
    yield from press("restart")
    assert window.modal_operators
    yield from tap("ESC")
    yield from until(idle)
    assert figure().stored_recipe == before


def start_empty(**settings):
    for name, value in {"start_kind": "empty", "width": 12, "depth": 12, **settings}.items():
        setattr(figure().object.stratalife, name, value)
    yield from press("restart")
    yield from until(idle)
    yield from press("stage_scene")
    yield from press("use_tool", tool="stratalife.draw_tool")


def draw_on_a_plane():
    yield from press("new_plane")
    yield from until(idle)
    yield from start_empty()
    yield from drag(pixel_at(-2, 1), pixel_at(2, 1))
    assert living() == {(x, 1) for x in range(-2, 3)}
    yield from drag(pixel_at(2, 1), pixel_at(1, 1))
    assert figure().fate == "Oscillates with period 2, from generation 0"
    yield from tap("Z", ctrl=True)
    assert len(living()) == 5
    yield from press("use_tool", tool="stratalife.place_tool")
    yield from tap("LEFTMOUSE", pixel_at(0, -3))
    yield from until(idle)
    assert {(0, -4), (1, -3), (-1, -2), (0, -2), (1, -2)} < living()
    yield from draw_every_panel()


def use_the_clipboard():
    cells = living()
    yield from press("copy_pattern")
    yield from press("paste_pattern", target="NEW")
    yield from until(idle)
    assert (living(), figure().stored_recipe.start.kind) == (cells, "pattern")


def drop_a_file():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "row.cells").write_text("OOOOOO")
        area, region = viewport()
        with bpy.context.temp_override(window=window, area=area, region=region):
            bpy.ops.wm.drop_import_file("INVOKE_DEFAULT", directory=folder + os.sep, files=[{"name": "row.cells"}])
        yield from until(lambda: idle() and figure().census().alive == 6)
    assert figure().fate == "Dies at generation 12"


def commit_while_a_volume_runs():
    yield from press("new_volume")
    yield from until(lambda: figure().kind == "volume" and figure().generation > 0)
    figure().object.stratalife.rule = "3D/"
    yield from press("commit")
    yield from until(lambda: figure().census().alive == 0)
    assert window.screen.is_animation_playing
    yield from press("pause")
    yield from until(idle)
    yield from start_empty(height=12)
    yield from drag(pixel_at(0, 0, 0), pixel_at(0, 0, 2))
    assert living() == {(0, 0, 0), (0, 0, 1), (0, 0, 2)}
    yield from draw_every_panel()


def delete_during_playback():
    yield from press("new_sphere", add=True)
    yield from until(idle)
    yield from press("run")
    yield from until(lambda: figure().generation > 0)
    bpy.data.objects.remove(figure().object)
    yield from until(idle)


def rebuild_a_damaged_figure():
    yield from press("new_plane", add=True)
    yield from until(idle)
    figure().object.modifiers.clear()
    yield from draw_every_panel()
    for name in ("export_pattern", "save_preset", "place", "add_shot"):
        try:
            yield from press(name)
        except RuntimeError as error:
            refusal = str(error)
        assert (refusal.count("\n"), "Press Rebuild" in refusal) == (1, True), refusal
        refusal = ""
    yield from press("rebuild")
    yield from until(idle)
    figure().check()


def use_presets_and_films():
    yield from press("apply_preset", preset="pulsar")
    yield from until(idle)
    shown = figure().object.stratalife
    shown.playback_chart, shown.resolution = True, (32, 24)
    figure().inputs["look.color_by"] = "family"
    yield from press("suggest_cell")
    yield from press("add_shot", shot="growth")
    shown.shot_seconds[0] = 0.2
    yield from press("find_rules", tries=5000)
    yield from tap("ESC")
    yield from until(idle)
    yield from draw_every_panel()


def answer_questions():
    """Esc leaves everything as it is, and Return goes ahead."""

    def ask(name, result, **properties):
        before = result()
        for key in ("ESC", "RET"):
            assert result() == before, name
            yield from press(name, **properties)
            yield from tap(key)
        yield from until(lambda: idle() and result() != before)

    shown, session = figure().object.stratalife, bpy.context.window_manager.stratalife
    window.scene.camera.keyframe_insert("location", frame=3)
    yield from ask("add_shot", lambda: figure().object_settings["film.shots"], shot="turntable")
    yield from press("remove_shot", index=1)
    yield from press("save_preset", name="Mine", replace=True)
    assert session.preset == "Mine"
    yield from ask("delete_preset", lambda: session.preset)
    assert shown.shot_seconds[0] > 0 == shown.shot_seconds[1]


def render_an_animation_with_the_sidebar_open():
    scene = window.scene
    viewport()[0].spaces.active.show_region_ui = True
    yield
    next(each for each in viewport()[0].regions if each.type == "UI").active_panel_category = "Stratalife"
    bpy.context.preferences.view.render_display_type = "NONE"
    scene.render.engine, scene.cycles.samples = "CYCLES", 1
    with tempfile.TemporaryDirectory() as folder:
        scene.render.filepath = folder + os.sep
        with bpy.context.temp_override(window=window):
            bpy.ops.render.render("INVOKE_DEFAULT", animation=True)
        while bpy.app.is_job_running("RENDER"):
            viewport()[0].tag_redraw()
            yield
        assert len(os.listdir(folder)) == scene.frame_end == 5  # noqa: PTH208


def steps():
    bpy.context.preferences.view.smooth_view = 0
    yield from tap("ESC")
    for step in (
        new_sphere_and_undo,
        run_past_the_end,
        click_cells,
        cancel_long_work,
        draw_every_panel,
        draw_on_a_plane,
        use_the_clipboard,
        drop_a_file,
        commit_while_a_volume_runs,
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
    print("All steps passed")


def advance(walk=steps()):  # noqa: B008
    try:
        next(walk)
    except Exception as error:
        if not isinstance(error, StopIteration):
            traceback.print_exc()
        sys.stdout.flush()
        os._exit(0)
    return 0.1


bpy.app.timers.register(advance, first_interval=1, persistent=True)
