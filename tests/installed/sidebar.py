"""Helpers that use the sidebar as a reader of the manual does: by the words that are on screen."""

import ast
import time

import bpy
from window import get_viewport, press_button, tap_key, window

_MARGIN = 11
"""So many pixels into the sidebar there are headings, but no buttons."""
_drawn = {}
"""The buttons of each panel that was open in the last redraw, by its label."""


def get_region():
    return next(region for region in get_viewport()[0].regions if region.type == "UI")


def open_sidebar():
    def record(panel, context):
        _drawn[panel.bl_label] = list(_iterate_buttons(panel.layout.introspect()))

    for name in dir(bpy.types):
        if name.startswith("STRATALIFE_PT_"):
            getattr(bpy.types, name).append(record)
    yield from tap_key("N")
    yield from pause(1)
    get_region().active_panel_category = "Stratalife"
    yield from redraw()


def _iterate_buttons(items):
    for item in items:
        yield from _iterate_buttons(item["items"]) if "items" in item else [item]


def pause(seconds):
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        yield


def redraw():
    _drawn.clear()
    get_region().tag_redraw()
    yield
    yield


def read_words():
    """Return all the text in the open panels."""
    return " ".join(button["draw_string"] for buttons in _drawn.values() for button in buttons)


def find_button(label):
    found = [each for buttons in _drawn.values() for each in buttons if each["draw_string"].rstrip(".") == label]
    assert found, f"{label} is not among: {read_words()}"
    return found[0]


def press(label):
    """Call what the button with this label calls."""
    yield from redraw()
    call = ast.parse(find_button(label)["operator"], mode="eval").body
    yield from press_button(call.func.attr, **{each.arg: ast.literal_eval(each.value) for each in call.keywords})


def toggle_panel(label):
    """Open or close a panel. Blender does not tell where a heading is, so this tries Return beside each row."""
    region = get_region()

    def press_return(y):
        for event_type, value in [("MOUSEMOVE", "NOTHING"), ("RET", "PRESS"), ("RET", "RELEASE")]:
            window.event_simulate(event_type, value, x=region.x + _MARGIN, y=y)
        yield
        yield from redraw()

    yield from redraw()
    before = set(_drawn)
    for y in range(region.y + region.height - 16, region.y, -20):
        yield from press_return(y)
        changed = before ^ set(_drawn)
        if changed:
            # A panel that is still sliding takes no keys.
            yield from pause(0.7)
            if label in changed and not changed & _list_parents(label):
                return
            yield from press_return(y)
            yield from pause(0.7)
            yield from redraw()
            assert set(_drawn) == before
    raise AssertionError(f"No panel is headed {label}")


def _list_parents(label):
    panels = [getattr(bpy.types, name) for name in dir(bpy.types) if name.startswith("STRATALIFE_PT_")]
    (panel,) = [each for each in panels if each.bl_label == label]
    parents = set()
    while parent := getattr(panel, "bl_parent_id", ""):
        panel = getattr(bpy.types, parent)
        parents.add(panel.bl_label)
    return parents


def fits_without_scrolling():
    """Whether the room below the last panel is empty: a region that is too short can be scrolled to the end."""
    region = get_region()
    before = region.view2d.region_to_view(0, 0)
    with bpy.context.temp_override(window=window, area=get_viewport()[0], region=region):
        bpy.ops.view2d.pan(deltay=-5000)
        after = region.view2d.region_to_view(0, 0)
        bpy.ops.view2d.pan(deltay=5000)
    return before == after
