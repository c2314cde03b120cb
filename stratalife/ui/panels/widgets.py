"""The base classes and drawing functions that the panels share."""

import textwrap
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import bpy
from bpy.types import Context, UILayout

from ...errors import StratalifeError
from ...recipe.schema import value_types
from ...recipe.schema.recipe import get_setting
from ...scene.editing.modifier import has_camera_drivers
from ...scene.figure.figure import Figure
from ...scene.migrations import needs_migration
from ...scene.storage.inputs import CAPTION_KEYS, get_data_collection_name
from ..context import get_active_figure, require_active_figure
from ..properties import get_properties
from ..properties.fields import get_property_name
from ..properties.figure import IMMEDIATE_KEYS
from ..tools import STRATALIFE_OT_use_tool, get_current_tool
from .relevance import is_relevant

if TYPE_CHECKING:
    from bpy.stub_internal.rna_enums import IconItems

TAB_NAME = "Stratalife"


class BasePanel(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = TAB_NAME


class FigurePanel(BasePanel):
    """A panel that is shown only while there is an undamaged figure to show."""

    @classmethod
    def poll(cls, context: Context) -> bool:
        figure = get_active_figure(context)
        return figure is not None and find_figure_error(figure) is None

    def draw(self, context: Context) -> None:
        self.draw_figure(self.layout, context, require_active_figure(context))

    def draw_figure(self, layout: UILayout, context: Context, figure: Figure) -> None:
        raise NotImplementedError


def find_figure_error(figure: Figure) -> str | None:
    """Return the message that says why the sidebar cannot show the figure, or None if it can."""
    if needs_migration(figure):
        return "An earlier version of Stratalife made this figure."
    try:
        figure.check()
    except StratalifeError as error:
        return str(error)
    return None


def add_folded_section(layout: UILayout, label: str) -> UILayout | None:
    """Add a heading that starts closed, and return its body while it is open."""
    header, body = layout.panel(f"stratalife {label}", default_closed=True)
    header.label(text=label)
    return body


def add_tall_row(layout: UILayout, height: float) -> UILayout:
    row = layout.row(align=True)
    row.scale_y = height
    return row


def add_button_grid(layout: UILayout, columns: int) -> UILayout:
    return layout.grid_flow(row_major=True, columns=columns, even_columns=True, align=True)


def add_labelled_row(layout: UILayout, label: str) -> UILayout:
    """Add a row with a label on the left, and return it so that a field can be drawn on the right."""
    row = layout.split(factor=0.46, align=True)
    row.label(text=label)
    return row


def draw_paragraph(layout: UILayout, context: Context, text: str, alert: bool = False) -> None:
    """Draw text, wrapped to the sidebar's width."""
    column = layout.column(align=True)
    column.scale_y = 0.85
    column.alert = alert
    # The margins take about 50 pixels, and a character about 6.
    line_length = int((context.region.width / context.preferences.system.ui_scale - 50) / 6)
    for line in textwrap.wrap(text, max(line_length, 30)):
        column.label(text=line, translate=False)


def draw_table(layout: UILayout, rows: Iterable[Sequence[str]]) -> None:
    """Draw (label, value) pairs, with the labels on the left and the values on the right."""
    column = layout.column(align=True)
    for label, value in rows:
        row = column.row()
        left = row.row()
        left.alignment = "LEFT"
        left.label(text=label)
        right = row.row()
        right.alignment = "RIGHT"
        right.label(text=value)


def draw_tool_button(layout: UILayout, context: Context, tool_id: str, icon: "IconItems", text: str) -> None:
    """Draw a button that activates one of the toolbar's tools, and looks pressed while that tool is active."""
    is_active = get_current_tool(context) == tool_id
    layout.operator(STRATALIFE_OT_use_tool.bl_idname, text=text, icon=icon, depress=is_active).tool = tool_id


def draw_settings(layout: UILayout, figure: Figure, *keys: str) -> None:
    """Draw settings that are edited through the figure's `FigureProperties`."""
    properties = get_properties(figure.object)
    column = layout.column(align=True)
    for key in keys:
        setting = get_setting(key)
        if isinstance(setting.value_type, value_types.Choice):
            add_labelled_row(column, setting.label).prop(properties, get_property_name(key), text="")
        else:
            column.prop(properties, get_property_name(key))


def get_input_slot(figure: Figure, key: str) -> tuple[Any, str]:
    """Return the owner and the name of the property that edits an input.

    Some inputs need the scene to follow, which a stand-in sees to. Once drivers do that, the input itself is drawn,
    since it takes keyframes.
    """
    inputs = figure.inputs
    has_drivers = key in inputs and (
        has_camera_drivers(figure.object, inputs)
        if key in CAPTION_KEYS
        else key == "look.background" and inputs.is_animated(key)
    )
    if key in IMMEDIATE_KEYS and not has_drivers:
        return get_properties(figure.object), get_property_name(key)
    return inputs.get_slot(key)


def draw_inputs(layout: UILayout, figure: Figure, *keys: str) -> None:
    """Draw inputs of the modifier, which act at once and take keyframes. Skip those that would do nothing."""
    settings = [get_setting(key) for key in keys if is_relevant(figure, key)]
    if not settings:
        return
    column = layout.column(align=True)
    for setting in settings:
        owner, name = get_input_slot(figure, setting.key)
        if isinstance(setting.value_type, value_types.DataName):
            row = add_labelled_row(column, setting.label)
            if figure.inputs[setting.key]:
                row.prop_search(owner, name, bpy.data, get_data_collection_name(setting.value_type), text="")
            else:
                row.prop(get_properties(figure.object), get_property_name(setting.key), text="")
        elif isinstance(setting.value_type, value_types.Choice | value_types.Color):
            add_labelled_row(column, setting.label).prop(owner, name, text="")
        else:
            column.prop(owner, name, text=setting.label)
