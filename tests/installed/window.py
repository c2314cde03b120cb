"""Helpers that drive a real Blender window by mouse and keys. Those that wait are generators, for `yield from`."""

import os
import sys
import time
import traceback

import bpy
import numpy as np
from bl_ext.user_default.stratalife.stratalife.scene.editing.playhead import show_generation
from bl_ext.user_default.stratalife.stratalife.scene.figure.figure import Figure, get_placement
from bl_ext.user_default.stratalife.stratalife.ui.session import SESSION
from bpy_extras.view3d_utils import location_3d_to_region_2d
from mathutils import Vector

window = bpy.context.window_manager.windows[0]


def get_viewport():
    area = next(area for area in window.screen.areas if area.type == "VIEW_3D")
    return area, next(region for region in area.regions if region.type == "WINDOW")


def get_figure():
    return Figure(window.view_layer.objects.active)


def press_button(name, /, **properties):
    """Call the operator as a sidebar button does: invoked, and with an undo step."""
    area, region = get_viewport()
    with bpy.context.temp_override(window=window, area=area, region=region):
        getattr(bpy.ops.stratalife, name)("INVOKE_DEFAULT", True, **properties)
    yield


def tap_key(key, pixel=(90, 120), **modifiers):
    _, region = get_viewport()
    position = {"x": round(region.x + pixel[0]), "y": round(region.y + pixel[1])}
    for event_type, value in [("MOUSEMOVE", "NOTHING"), (key, "PRESS"), (key, "RELEASE")]:
        window.event_simulate(event_type, value, **position, **modifiers)
        yield
    yield


def wait_until(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        yield


def is_idle():
    return not (window.modal_operators or window.screen.is_animation_playing or SESSION.running)


def show(generation):
    show_generation(get_figure(), generation)


def get_point_pixel(point):
    area, region = get_viewport()
    return location_3d_to_region_2d(
        region, area.spaces.active.region_3d, get_placement(get_figure()).matrix @ Vector(point)
    )


def list_nearest_cells():
    """Return the living cells with their pixels, nearest to the viewer first."""
    history = get_figure().read_history()
    alive = history.alive(get_figure().generation)
    placement = get_placement(get_figure())
    view = get_viewport()[0].spaces.active.region_3d
    placed = zip(alive.tolist(), placement.compute_cell_positions(alive), strict=True)
    placed = sorted(placed, key=lambda pair: -(view.view_matrix @ placement.matrix @ Vector(pair[1])).z)
    return [(cell, get_point_pixel(centre)) for cell, centre in placed]


def get_picked_cells():
    return [pick.cell for pick in get_figure().stored_recipe.highlight.cells]


def drag(start, end):
    _, region = get_viewport()
    for event_type, value, (x, y) in [
        ("MOUSEMOVE", "NOTHING", start),
        ("LEFTMOUSE", "PRESS", start),
        ("MOUSEMOVE", "NOTHING", end),
        ("LEFTMOUSE", "RELEASE", end),
    ]:
        window.event_simulate(event_type, value, x=round(region.x + x), y=round(region.y + y))
        yield
        yield
    yield from wait_until(is_idle)


def get_cell_pixel(*coordinates):
    return get_point_pixel(
        get_placement(get_figure()).compute_cell_positions(get_figure().world.cells_at(np.array([coordinates])))[0]
    )


def get_living_cells():
    return set(map(get_figure().world.get_cell_name, get_figure().read_history().alive(get_figure().generation)))


def draw_every_panel():
    """Open each panel as a popup. One that raises prints a traceback, which the test looks for."""
    for name in dir(bpy.types):
        if name.startswith("STRATALIFE_PT_"):
            area, region = get_viewport()
            with bpy.context.temp_override(window=window, area=area, region=region):
                bpy.ops.wm.call_panel(name=name)
            yield
            yield from tap_key("ESC")


def choose_in_browser(folder, typed):
    """Enter a name in the file browser that is opening, and confirm. Return the name that the browser showed for it."""

    def list_browsers():
        windows = bpy.context.window_manager.windows
        return [(other, area) for other in windows for area in other.screen.areas if area.type == "FILE_BROWSER"]

    yield from wait_until(lambda: list_browsers() and list_browsers()[0][1].spaces.active.params)
    ((browser_window, area),) = list_browsers()
    params = area.spaces.active.params
    params.directory = os.fsencode(folder + os.sep)
    name_row = next(region for region in area.regions if region.type == "EXECUTE")
    yield from wait_until(lambda: name_row.width > 1)

    def send(event_type, values=("PRESS", "RELEASE"), **options):
        for value in values:
            x = name_row.x + name_row.width // 3
            browser_window.event_simulate(event_type, value, x=x, y=name_row.y + name_row.height // 2, **options)
        yield
        yield

    yield from send("MOUSEMOVE", ["NOTHING"])
    yield from send("LEFTMOUSE")
    yield from send("A", ctrl=True)
    for character in typed:
        # A text field takes the character from `unicode`, whatever the key.
        yield from send("A", ["PRESS"], unicode=character)
    yield from send("RET")
    completed = params.filename
    yield from send("RET")
    yield from wait_until(lambda: not list_browsers() and is_idle())
    return completed


def play_script(steps):
    """Take a step of a generator on each tick, and then quit. A failure prints its traceback."""

    def advance():
        try:
            next(steps)
            return 0.1
        except StopIteration:
            print("All steps passed")
        except Exception:
            traceback.print_exc()
        sys.stdout.flush()
        os._exit(0)

    bpy.context.preferences.view.smooth_view = 0
    # Anti-aliasing draws each view eight times, which is slow without a graphics card.
    bpy.context.preferences.system.viewport_aa = "OFF"
    bpy.app.timers.register(advance, first_interval=1, persistent=True)
