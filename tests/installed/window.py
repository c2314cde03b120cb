"""Helpers that drive a real Blender window by mouse and keys. Those that wait are generators, for `yield from`."""

import time

import bpy
import numpy as np
from bl_ext.user_default.stratalife.stratalife.scene.figure.figure import Figure
from bl_ext.user_default.stratalife.stratalife.scene.worlds.lookup import get_placement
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
    return not window.modal_operators and not window.screen.is_animation_playing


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
