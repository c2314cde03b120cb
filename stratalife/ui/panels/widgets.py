"""What the panels share."""

import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

import bpy

from ...errors import StratalifeError
from ...recipe import kinds
from ...recipe.schema import setting
from ...scene.figure import Figure
from ...scene.inputs import data_named_by
from ..context import active_figure
from ..fields import property_name
from ..properties import STAGED_KEYS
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
        figure.check()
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
    inputs = figure.inputs
    wanted = [setting(key) for key in keys if key in inputs]
    column = layout.column(align=True) if wanted else layout
    for declared in wanted:
        staged = figure.object.stratalife, property_name(declared.key)
        slot = staged if declared.key in STAGED_KEYS else inputs.slot(declared)
        if isinstance(declared.kind, kinds.DataName):
            field = _labelled(column, declared.label)
            field.prop_search(*slot, bpy.data, data_named_by(declared.kind), text="")
        elif isinstance(declared.kind, kinds.Choice | kinds.Color):
            _labelled(column, declared.label).prop(*slot, text="")
        else:
            column.prop(*slot, text=declared.label)


def buttons(layout: Any, columns: int) -> Any:
    return layout.grid_flow(row_major=True, columns=columns, even_columns=True, align=True)


def table(layout: Any, rows: Iterable[Sequence[str]]) -> None:
    """Labels on the left, and values on the right."""
    column = layout.column(align=True)
    for label, text in rows:
        row = column.row()
        name, value = row.row(), row.row()
        name.alignment, value.alignment = "LEFT", "RIGHT"
        name.label(text=label)
        value.label(text=text)
