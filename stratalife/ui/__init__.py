"""The interface inside Blender: thin operators and panels over `scene`."""

from typing import Any

import bpy

from . import creating, panels, playing, properties, tracing

_CLASSES: list[Any] = [
    properties.FigureProperties,
    creating.NewSphere,
    creating.Rerun,
    creating.SelectFigure,
    creating.StageScene,
    creating.ShowLook,
    playing.Run,
    playing.Pause,
    playing.Step,
    playing.Rewind,
    playing.SetSpeed,
    tracing.Trace,
    tracing.ClearHighlight,
    tracing.CutFromHere,
    tracing.UseTool,
    panels.MainPanel,
    panels.WorldPanel,
    panels.ViewPanel,
    panels.LookPanel,
]
_draw_handlers: list[Any] = []
_types: Any = bpy.types


def register() -> None:
    for each in _CLASSES:
        bpy.utils.register_class(each)
    _types.Object.stratalife = bpy.props.PointerProperty(type=properties.FigureProperties)
    _types.VIEW3D_MT_add.append(panels.draw_add_menu)
    _draw_handlers.append(_types.SpaceView3D.draw_handler_add(panels.keep_counts_live, (), "WINDOW", "POST_PIXEL"))
    bpy.utils.register_tool(tracing.TraceTool, separator=True)


def unregister() -> None:
    bpy.utils.unregister_tool(tracing.TraceTool)
    _types.SpaceView3D.draw_handler_remove(_draw_handlers.pop(), "WINDOW")
    _types.VIEW3D_MT_add.remove(panels.draw_add_menu)
    del _types.Object.stratalife
    for each in reversed(_CLASSES):
        bpy.utils.unregister_class(each)
