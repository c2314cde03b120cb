"""The interface inside Blender: thin operators and panels over `scene`."""

from typing import Any

import bpy

from ..session import SESSION
from . import chart, menus, render_monitor, tools
from .operators import (
    cells,
    changes,
    exports,
    film,
    finders,
    highlight,
    new_figure,
    pattern_import,
    playback,
    preset_files,
    presets,
    rebuild,
    render,
    selection,
    sources,
    view,
)
from .panels import PANELS
from .panels.main import keep_counts_live
from .previews import patterns
from .previews.presets import browser
from .properties import figure, window_manager

_MODULES = [
    *(changes, new_figure, cells, exports, film, finders, pattern_import, playback, presets, rebuild),
    *(render, selection, preset_files, sources, tools, highlight, view),
]
_OPERATORS = [
    member
    for module in _MODULES
    for member in vars(module).values()
    if isinstance(member, type)
    and issubclass(member, bpy.types.Operator)
    and member.__module__ == module.__name__
    and "bl_idname" in vars(member)
]
_CLASSES: list[Any] = [
    figure.FigureProperties,
    window_manager.WindowManagerProperties,
    *new_figure.NEW_OPERATORS,
    *_OPERATORS,
    pattern_import.STRATALIFE_FH_pattern,
    *PANELS,
]


def register() -> None:
    types: Any = bpy.types
    undo = SESSION.cleanup.callback
    undo(patterns.list_pattern_items.cache_clear)
    undo(browser.cache_clear)
    for each in _CLASSES:
        bpy.utils.register_class(each)
        undo(bpy.utils.unregister_class, each)
    for owner, group in [
        (types.Object, figure.FigureProperties),
        (types.WindowManager, window_manager.WindowManagerProperties),
    ]:
        owner.stratalife = bpy.props.PointerProperty(type=group)
        undo(delattr, owner, "stratalife")
    for menu, draw in menus.ENTRIES.items():
        getattr(types, menu).append(draw)
        undo(getattr(types, menu).remove, draw)
    for overlay in (keep_counts_live, chart.draw_chart):
        handler = types.SpaceView3D.draw_handler_add(overlay, (), "WINDOW", "POST_PIXEL")
        undo(types.SpaceView3D.draw_handler_remove, handler, "WINDOW")
    for number, tool in enumerate(tools.TOOLS.values()):
        bpy.utils.register_tool(tool, separator=number == 0)
        undo(bpy.utils.unregister_tool, tool)
    undo(render_monitor.stop_job)


def unregister() -> None:
    SESSION.close()
