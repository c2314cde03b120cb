"""Run by Blender in a real window: uses Stratalife with the mouse and keys, and fails loudly."""

import os
import random
import sys
import tempfile
import time
import traceback
from pathlib import Path

import bpy
import numpy as np
from bl_ext.user_default.stratalife.stratalife.scene.backdrop import is_staged
from bl_ext.user_default.stratalife.stratalife.scene.figure import Figure, figures_in
from bl_ext.user_default.stratalife.stratalife.scene.shapes import shape_of
from bpy_extras.view3d_utils import location_3d_to_region_2d
from mathutils import Vector

window = bpy.context.window_manager.windows[0]


def viewport():
    area = next(area for area in window.screen.areas if area.type == "VIEW_3D")
    return area, next(region for region in area.regions if region.type == "WINDOW")


def figure():
    return Figure(window.view_layer.objects.active)


def press(name, **properties):
    """As a sidebar button would: invoked, with an undo step."""
    area, region = viewport()
    with bpy.context.temp_override(window=window, area=area, region=region):
        getattr(bpy.ops.stratalife, name)("INVOKE_DEFAULT", True, **properties)
    yield


def tap(key, at=(90, 120), **modifiers):
    _, region = viewport()
    place = {"x": round(region.x + at[0]), "y": round(region.y + at[1])}
    for kind, value in [("MOUSEMOVE", "NOTHING"), (key, "PRESS"), (key, "RELEASE")]:
        window.event_simulate(kind, value, **place, **modifiers)
        yield
    yield


def until(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        yield


def idle():
    return not window.modal_operators and not window.screen.is_animation_playing


def pixel_of(point):
    area, region = viewport()
    return location_3d_to_region_2d(region, area.spaces.active.region_3d, shape_of(figure()).matrix @ Vector(point))


def nearest_cells():
    """Living cells with their pixels, those that face the viewer first."""
    history = figure().history()
    alive = history.alive(figure().generation)
    shape, view = shape_of(figure()), viewport()[0].spaces.active.region_3d
    placed = zip(alive.tolist(), shape.places(alive), strict=True)
    placed = sorted(placed, key=lambda each: -(view.view_matrix @ shape.matrix @ Vector(each[1])).z)
    return [(cell, pixel_of(centre)) for cell, centre in placed]


def picked():
    return [pick.cell for pick in figure().stored.highlight.cells]


def new_sphere_and_undo():
    yield from press("new_sphere")
    yield from until(idle)
    assert is_staged(window.scene)
    yield from tap("Z", ctrl=True)
    assert (figures_in(window.scene.objects), is_staged(window.scene)) == ([], False)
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
    before = figure().stored
    figure().object.stratalife.run_generations = 20_000
    yield from press("restart")
    assert window.modal_operators
    yield from tap("ESC")
    yield from until(idle)
    assert figure().stored == before


def drag(start, end):
    _, region = viewport()
    for kind, value, (x, y) in [
        ("MOUSEMOVE", "NOTHING", start),
        ("LEFTMOUSE", "PRESS", start),
        ("MOUSEMOVE", "NOTHING", end),
        ("LEFTMOUSE", "RELEASE", end),
    ]:
        window.event_simulate(kind, value, x=round(region.x + x), y=round(region.y + y))
        yield
        yield
    yield from until(idle)


def pixel_at(*coordinates):
    return pixel_of(shape_of(figure()).places(figure().world.cells_at(np.array([coordinates])))[0])


def living():
    return set(map(figure().world.name, figure().history().alive(figure().generation)))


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
    assert (living(), figure().stored.start.kind) == (cells, "pattern")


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


def snapshot():
    """What undo must bring back."""
    figures = figures_in(window.scene.objects)
    told = {
        each.object.name: (each.stored, each.notes, each.last, len(each.object.data.edges), each.inputs["look.finish"])
        for each in figures
    }
    return told, sorted(each.name for each in window.scene.objects)


def undo_and_redo_at_random():
    """Every operator that can be undone, with a model of the undo stack beside Blender's."""
    draw, folder = random.Random(6), tempfile.mkdtemp()
    picture = bpy.data.images.new("Picture", 8, 8)
    picture.generated_type = "COLOR_GRID"
    picture.save(filepath=f"{folder}/picture.png")
    Path(folder, "row.cells").write_text("OOOOOO")
    for each in list(window.scene.objects):
        bpy.data.objects.remove(each)
    bpy.ops.mesh.primitive_cube_add(location=(0, 9, 0))
    yield from press("apply_preset", preset="pulsar")
    yield from until(idle)
    arguments = {
        **{name: {"filepath": f"{folder}/picture.png"} for name in ("start_from_picture", "color_from_picture")},
        **{name: {"preset": "pulsar"} for name in ("apply_preset", "apply_look")},
        "import_pattern": {"filepath": f"{folder}/row.cells"},
        "start_from_mesh": {"source": "Cube"},
        "draw": {"cells": "[1, 2, 3]"},
        "trace": {"at": (-2, 0, 0), "generation": 0},
        "try_rule": {"rule": ""},
        "set_look": {"look": "ink"},
        "add_shot": {"shot": "birth"},
        "use_tool": {"tool": "stratalife.draw_tool"},
    }
    names = [name for name in dir(bpy.ops.stratalife) if "UNDO" in getattr(bpy.ops.stratalife, name).bl_options]
    # It lasts until it is paused, and has a step of its own above.
    names.remove("run")
    bpy.context.preferences.edit.undo_steps = 256
    bpy.context.window_manager.clipboard = "3o!"
    prepared_by = {
        "start_from_mesh": ["new_volume"],
        "cut_from_here": ["new_sphere"],
        **{name: ["apply_preset", "add_shot"] for name in ("move_shot", "remove_shot")},
        **{name: ["apply_preset", "suggest_cell"] for name in ("select_highlight", "separate_highlight")},
        "trace_selection": ["apply_preset", "suggest_cell", "select_highlight"],
        "trace": ["apply_preset"],
    }
    drawn = [each for _ in range(3) for each in draw.sample(names + ["undo"] * 18 + ["redo"] * 9, len(names) + 27)]
    past, future, done = [snapshot()], [], set()
    for name in [step for each in drawn for step in [*prepared_by.get(each, []), each]]:
        arguments["select_figure"] = {"name": figure().object.name}
        area, region = viewport()
        with bpy.context.temp_override(window=window, area=area, region=region):
            if name in ("undo", "redo"):
                source, target = (past, future) if name == "undo" else (future, past)
                if len(source) > (name == "undo"):
                    getattr(bpy.ops.ed, name)()
                    target.append(source.pop())
                    assert snapshot() == past[-1], name
            elif attempt(name, arguments.get(name, {})):
                past.append(snapshot())
                future.clear()
                done.add(name)
        # Without a graphics card, drawing takes longer than any step.
        if draw.random() < 0.1:
            yield
    assert done == set(names), set(names) - done


def keep_it_small():
    """Or drawing without a graphics card would take all the time."""
    viewport()[0].spaces.active.shading.type = "SOLID"
    for other in figures_in(window.scene.objects):
        if other.object != figure().object:
            bpy.data.batch_remove([other.object, *other.object.children])
    if len(figure().object.data.edges) > 8000:
        shown = figure().object.stratalife
        shown.width, shown.run_generations = 10, 6
        shown.depth = shown.height = 10
        bpy.ops.stratalife.restart()


def attempt(name, properties):
    """Whether it made a step. An operator may refuse, with a message and no change."""
    before = snapshot()
    try:
        getattr(bpy.ops.stratalife, name)("EXEC_DEFAULT", **properties)
    except RuntimeError as error:
        refusal = str(error)
    else:
        bpy.ops.object.mode_set(mode="OBJECT")
        if name in ("select_records", "separate_highlight"):
            window.view_layer.objects.active = window.view_layer.objects.active.parent
        keep_it_small()
        bpy.ops.ed.undo_push(message=name)
        return True
    assert "Traceback" not in refusal, refusal
    assert snapshot() == before, name
    return False


def draw_every_panel():
    """A panel that raises prints a traceback, which the test looks for."""
    for name in dir(bpy.types):
        if name.startswith("STRATALIFE_PT_"):
            area, region = viewport()
            with bpy.context.temp_override(window=window, area=area, region=region):
                bpy.ops.wm.call_panel(name=name)
            yield
            yield from tap("ESC")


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
        use_presets_and_films,
        render_an_animation_with_the_sidebar_open,
        undo_and_redo_at_random,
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
