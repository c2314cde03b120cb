"""The interface inside Blender: thin operators and panels over `scene`."""

from typing import Any

import bpy

from . import (
    browser,
    changing,
    chart,
    creating,
    drawing,
    exporting,
    filming,
    finding,
    icons,
    importing,
    library,
    menus,
    outcome,
    playing,
    presets,
    properties,
    rebuilding,
    rendering,
    selecting,
    session,
    shelving,
    sources,
    tools,
    tracing,
    viewing,
)
from .panels import PANELS
from .panels.main import keep_counts_live

_MODULES = [
    *(changing, creating, drawing, exporting, filming, finding, importing, playing, presets, rebuilding),
    *(rendering, selecting, shelving, sources, tools, tracing, viewing),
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
    properties.FigureProperties,
    session.SessionProperties,
    *_OPERATORS,
    importing.PatternDrop,
    *PANELS,
]
_draw_handlers: list[Any] = []
_types: Any = bpy.types


def register() -> None:
    for each in _CLASSES:
        bpy.utils.register_class(each)
    _types.Object.stratalife = bpy.props.PointerProperty(type=properties.FigureProperties)
    _types.WindowManager.stratalife = bpy.props.PointerProperty(type=session.SessionProperties)
    for menu, draw in menus.ENTRIES.items():
        getattr(_types, menu).append(draw)
    for overlay in (keep_counts_live, chart.draw_chart):
        _draw_handlers.append(_types.SpaceView3D.draw_handler_add(overlay, (), "WINDOW", "POST_PIXEL"))
    for number, tool in enumerate(tools.TOOLS.values()):
        bpy.utils.register_tool(tool, separator=number == 0)


def unregister() -> None:
    outcome.stop_job()
    for tool in tools.TOOLS.values():
        bpy.utils.unregister_tool(tool)
    while _draw_handlers:
        _types.SpaceView3D.draw_handler_remove(_draw_handlers.pop(), "WINDOW")
    for menu, draw in menus.ENTRIES.items():
        getattr(_types, menu).remove(draw)
    del _types.Object.stratalife, _types.WindowManager.stratalife
    for each in reversed(_CLASSES):
        bpy.utils.unregister_class(each)
    library.pattern_items.cache_clear()
    browser.browser.cache_clear()
    finding.offers.clear()
    icons.forget_icons()
