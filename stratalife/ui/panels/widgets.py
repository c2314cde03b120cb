"""What the panels share."""

import textwrap
from typing import Any

import bpy

from ...errors import StratalifeError
from ...recipe import kinds
from ...recipe.schema import setting
from ...scene.figure import Figure
from ..base import active_figure
from ..properties import property_name
from ..tools import UseTool, current_tool

TAB = "Stratalife"


class Panel(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = TAB


class FigurePanel(Panel):
    """Shown while a figure that is in good order is active."""

    @classmethod
    def poll(cls, context: Any) -> bool:
        figure = active_figure(context)
        return figure is not None and fault(figure) is None

    def draw(self, context: Any) -> None:
        self.draw_figure(self.layout, context, Figure(context.view_layer.objects.active))

    def draw_figure(self, layout: Any, context: Any, figure: Figure) -> None:
        raise NotImplementedError


def fault(figure: Figure) -> str | None:
    try:
        figure.census()
    except StratalifeError as error:
        return str(error)
    return None


def big(layout: Any, height: float) -> Any:
    row = layout.row(align=True)
    row.scale_y = height
    return row


def paragraph(layout: Any, context: Any, text: str, alert: bool = False) -> None:
    """Text, wrapped to the sidebar's width."""
    column = layout.column(align=True)
    column.scale_y, column.alert = 0.85, alert
    letters = int((context.region.width / context.preferences.system.ui_scale - 50) / 6)
    for line in textwrap.wrap(text, max(letters, 30)):
        column.label(text=line, translate=False)


def tool_button(layout: Any, context: Any, tool: Any, icon: str, text: str = "") -> None:
    pressed = current_tool(context) == tool.bl_idname
    layout.operator(UseTool.bl_idname, text=text or tool.bl_label, icon=icon, depress=pressed).tool = tool.bl_idname


def _labelled(column: Any, label: str) -> Any:
    row = column.split(factor=0.42, align=True)
    row.label(text=label)
    return row


def draw_draft(layout: Any, figure: Figure, *keys: str) -> None:
    column = layout.column(align=True)
    for declared in map(setting, keys):
        if isinstance(declared.kind, kinds.Choice):
            _labelled(column, declared.label).prop(figure.object.stratalife, property_name(declared.key), text="")
        else:
            column.prop(figure.object.stratalife, property_name(declared.key))


def draw_inputs(layout: Any, figure: Figure, *keys: str) -> None:
    """Those of the modifier's inputs that the figure's world has. They act at once and take keyframes."""
    inputs, wanted = figure.inputs, [setting(key) for key in keys if figure.kind in setting(key).worlds]
    column = layout.column(align=True) if wanted else layout
    for declared in wanted:
        if isinstance(declared.kind, kinds.ObjectName):
            column.prop_search(*inputs.slot(declared), bpy.data, "objects", text="")
        elif isinstance(declared.kind, kinds.Choice):
            _labelled(column, declared.label).prop(*inputs.slot(declared), text="")
        else:
            column.prop(*inputs.slot(declared), text=declared.label)
