"""A hand on the mouse and the keys of a real Blender. What takes time is a generator."""

import time

import bpy
import numpy as np
from bl_ext.user_default.stratalife.stratalife.scene.figure.figure import Figure
from bl_ext.user_default.stratalife.stratalife.scene.worlds.lookup import get_placement
from bpy_extras.view3d_utils import location_3d_to_region_2d
from mathutils import Vector

window = bpy.context.window_manager.windows[0]


def viewport():
    area = next(area for area in window.screen.areas if area.type == "VIEW_3D")
    return area, next(region for region in area.regions if region.type == "WINDOW")


def figure():
    return Figure(window.view_layer.objects.active)


def press(name, /, **properties):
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
    return location_3d_to_region_2d(
        region, area.spaces.active.region_3d, get_placement(figure()).matrix @ Vector(point)
    )


def nearest_cells():
    """Living cells with their pixels, those that face the viewer first."""
    history = figure().history()
    alive = history.alive(figure().generation)
    placement, view = get_placement(figure()), viewport()[0].spaces.active.region_3d
    placed = zip(alive.tolist(), placement.cell_positions(alive), strict=True)
    placed = sorted(placed, key=lambda each: -(view.view_matrix @ placement.matrix @ Vector(each[1])).z)
    return [(cell, pixel_of(centre)) for cell, centre in placed]


def picked():
    return [pick.cell for pick in figure().stored_recipe.highlight.cells]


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
    return pixel_of(get_placement(figure()).cell_positions(figure().world.cells_at(np.array([coordinates])))[0])


def living():
    return set(map(figure().world.get_cell_name, figure().history().alive(figure().generation)))


def draw_every_panel():
    """A panel that raises prints a traceback, which the test looks for."""
    for name in dir(bpy.types):
        if name.startswith("STRATALIFE_PT_"):
            area, region = viewport()
            with bpy.context.temp_override(window=window, area=area, region=region):
                bpy.ops.wm.call_panel(name=name)
            yield
            yield from tap("ESC")
