"""What the panels share."""

import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

import bpy

from ...errors import StratalifeError
from ...recipe.schema import value_types
from ...recipe.schema.recipe import get_setting
from ...scene.figure.figure import Figure
from ...scene.figure.inputs import get_data_collection_name
from ..context import get_active_figure
from ..properties.fields import get_property_name
from ..properties.figure import STAGED_KEYS
from ..tools import STRATALIFE_OT_use_tool, get_current_tool

TAB = "Stratalife"


class BasePanel(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = TAB


class FigurePanel(BasePanel):
    """Shown while a figure that is in good order is active."""

    @classmethod
    def poll(cls, context: Any) -> bool:
        figure = get_active_figure(context)
        return figure is not None and find_fault(figure) is None

    def draw(self, context: Any) -> None:
        self.draw_figure(self.layout, context, Figure(context.view_layer.objects.active))

    def draw_figure(self, layout: Any, context: Any, figure: Figure) -> None:
        raise NotImplementedError


def find_fault(figure: Figure) -> str | None:
    try:
        figure.check()
    except StratalifeError as error:
        return str(error)
    return None


def add_tall_row(layout: Any, height: float) -> Any:
    row = layout.row(align=True)
    row.scale_y = height
    return row


def draw_paragraph(layout: Any, context: Any, text: str, alert: bool = False) -> None:
    """Text, wrapped to the sidebar's width."""
    column = layout.column(align=True)
    column.scale_y, column.alert = 0.85, alert
    letters = int((context.region.width / context.preferences.system.ui_scale - 50) / 6)
    for line in textwrap.wrap(text, max(letters, 30)):
        column.label(text=line, translate=False)


def draw_tool_button(layout: Any, context: Any, tool: Any, icon: str, text: str = "") -> None:
    pressed = get_current_tool(context) == tool.bl_idname
    layout.operator(
        STRATALIFE_OT_use_tool.bl_idname, text=text or tool.bl_label, icon=icon, depress=pressed
    ).tool = tool.bl_idname


def _labelled(column: Any, label: str) -> Any:
    row = column.split(factor=0.42, align=True)
    row.label(text=label)
    return row


def draw_draft(layout: Any, figure: Figure, *keys: str) -> None:
    column = layout.column(align=True)
    for declared in map(get_setting, keys):
        if isinstance(declared.value_type, value_types.Choice):
            _labelled(column, declared.label).prop(figure.object.stratalife, get_property_name(declared.key), text="")
        else:
            column.prop(figure.object.stratalife, get_property_name(declared.key))


def draw_inputs(layout: Any, figure: Figure, *keys: str) -> None:
    """Those of the modifier's inputs that the figure's world has. They act at once and take keyframes."""
    inputs = figure.inputs
    wanted = [get_setting(key) for key in keys if key in inputs]
    column = layout.column(align=True) if wanted else layout
    for declared in wanted:
        staged = figure.object.stratalife, get_property_name(declared.key)
        slot = staged if declared.key in STAGED_KEYS else inputs.slot(declared)
        if isinstance(declared.value_type, value_types.DataName):
            field = _labelled(column, declared.label)
            field.prop_search(*slot, bpy.data, get_data_collection_name(declared.value_type), text="")
        elif isinstance(declared.value_type, value_types.Choice | value_types.Color):
            _labelled(column, declared.label).prop(*slot, text="")
        else:
            column.prop(*slot, text=declared.label)


def add_button_grid(layout: Any, columns: int) -> Any:
    return layout.grid_flow(row_major=True, columns=columns, even_columns=True, align=True)


def draw_table(layout: Any, rows: Iterable[Sequence[str]]) -> None:
    """Labels on the left, and values on the right."""
    column = layout.column(align=True)
    for label, text in rows:
        row = column.row()
        name, value = row.row(), row.row()
        name.alignment, value.alignment = "LEFT", "RIGHT"
        name.label(text=label)
        value.label(text=text)
