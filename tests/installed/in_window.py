"""Run by Blender in a real window: uses Stratalife with the mouse and keys, and fails loudly."""

import os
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
    ):
        print(step.__name__, flush=True)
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
