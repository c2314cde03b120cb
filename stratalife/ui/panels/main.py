"""The main panel: making a figure, playing it, its counts and its tools."""

from typing import TYPE_CHECKING, cast

import bpy
from bpy.types import Context, SpaceView3D, UILayout

from ...recipe.worlds.world_type import WorldType, describe_counted_span
from ...scene.figure.figure import Figure, find_figures
from ...scene.stage.backdrop import is_staged
from ...session import SESSION
from ..context import get_active_figure
from ..operators.highlight import STRATALIFE_OT_clear_highlight
from ..operators.new_figure import NEW_OPERATORS, STRATALIFE_OT_select_figure
from ..operators.playback import STRATALIFE_OT_go_to_generation
from ..operators.rebuild import STRATALIFE_OT_rebuild
from ..operators.selection import STRATALIFE_OT_trace_selection
from ..operators.surfaces import STRATALIFE_OT_life_on_selected
from ..operators.view import STRATALIFE_OT_show_look, STRATALIFE_OT_stage_scene, STRATALIFE_OT_unstage_scene
from ..tools import TOOLS, DrawTool, TraceTool, get_current_tool
from .playback import draw_playback
from .widgets import TAB_NAME, BasePanel, add_tall_row, draw_paragraph, draw_table, draw_tool_button, find_figure_error

if TYPE_CHECKING:
    from bpy.stub_internal.rna_enums import IconItems


class STRATALIFE_PT_main(BasePanel):
    bl_idname = "STRATALIFE_PT_main"
    bl_label = "Stratalife"

    def draw(self, context: Context) -> None:
        layout = self.layout
        figure = get_active_figure(context)
        if SESSION.progress:
            label, done, total = SESSION.progress
            layout.progress(factor=done / total, text=f"{label} (Esc cancels)")
        if context.mode == "EDIT_MESH" and STRATALIFE_OT_trace_selection.poll(context):
            add_tall_row(layout, 1.6).operator(STRATALIFE_OT_trace_selection.bl_idname, icon="EYEDROPPER")
            return
        if figure is None:
            _draw_welcome(layout, context)
            return

        _draw_new_buttons(layout)
        if message := find_figure_error(figure):
            draw_paragraph(layout.box(), context, message, alert=True)
            add_tall_row(layout, 1.3).operator(STRATALIFE_OT_rebuild.bl_idname, icon="FILE_REFRESH")
            return
        if figure.is_outdated:
            draw_paragraph(
                layout, context, "This figure has an earlier version's nodes. Rebuild adds the newer settings."
            )
            layout.operator(STRATALIFE_OT_rebuild.bl_idname, icon="FILE_REFRESH")
        draw_playback(layout, context, figure)
        _draw_counts(layout.box(), context, figure)
        _draw_tools(layout, context, figure)


def _draw_new_buttons(layout: UILayout) -> None:
    first, *others = NEW_OPERATORS
    split = add_tall_row(layout, 1.3).split(factor=0.5, align=True)
    split.operator(first.bl_idname, icon=_get_world_icon(first.world_type))
    row = split.row(align=True)
    for operator in others:
        button = row.row(align=True)
        # Each button is as wide as its label needs.
        button.ui_units_x = 1 + len(operator.bl_label) / 4
        button.operator(operator.bl_idname)


def _draw_welcome(layout: UILayout, context: Context) -> None:
    """Draw the buttons that make a figure or select one, for when no figure is active."""
    first, *others = NEW_OPERATORS
    add_tall_row(layout, 2.2).operator(first.bl_idname, icon=_get_world_icon(first.world_type))
    draw_paragraph(layout, context, "The Game of Life on a sphere, with its whole history inside.")
    layout.label(text="Or play it elsewhere:")
    row = layout.row(align=True)
    for operator in others:
        row.operator(operator.bl_idname, icon=_get_world_icon(operator.world_type))
    add_tall_row(layout, 1.3).operator(STRATALIFE_OT_life_on_selected.bl_idname, icon="MESH_MONKEY")

    for figure in find_figures(context.visible_objects):
        button = layout.operator(
            STRATALIFE_OT_select_figure.bl_idname, text=figure.object.name, translate=False, icon="RESTRICT_SELECT_OFF"
        )
        button.name = figure.object.name
    if is_staged(context.scene):
        layout.operator(STRATALIFE_OT_unstage_scene.bl_idname, icon="LOOP_BACK")


def _get_world_icon(world_type: WorldType) -> "IconItems":
    return cast("IconItems", world_type.icon)


def _draw_counts(box: UILayout, context: Context, figure: Figure) -> None:
    first = figure.first_generation
    if (missing := figure.missing_generation) is not None:
        draw_paragraph(box, context, f"Generation {missing:,} is no longer in memory.")
        box.operator(STRATALIFE_OT_go_to_generation.bl_idname, text="Compute It Again").generation = missing
    else:
        draw_table(box, figure.world_type.label_census(figure.census()))
        since = f"{describe_counted_span(first)}. " if first else ""
        hint = " Run computes more." if figure.generation == figure.last_generation else ""
        draw_paragraph(box, context, f"{since}{figure.fate}.{hint}")
    if first:
        draw_table(box, [("In memory", f"{first:,} to {figure.last_generation:,}")])


def _draw_tools(layout: UILayout, context: Context, figure: Figure) -> None:
    row = layout.row(align=True)
    draw_tool_button(row, context, DrawTool.bl_idname, "GREASEPENCIL", "Draw")
    draw_tool_button(row, context, TraceTool.bl_idname, "EYEDROPPER", "Ancestry")
    if figure.stored_recipe.highlight.cells:
        row.operator(STRATALIFE_OT_clear_highlight.bl_idname, text="", icon="X")
    if tool := TOOLS.get(get_current_tool(context)):
        draw_paragraph(layout, context, f"{tool.bl_description}.")

    shading = cast(SpaceView3D, context.space_data).shading
    shows_look = shading.type == "RENDERED" or (shading.type == "MATERIAL" and shading.use_scene_world)
    if not shows_look:
        layout.operator(STRATALIFE_OT_show_look.bl_idname, icon="SHADING_TEXTURE")
    row = layout.row(align=True)
    row.operator(STRATALIFE_OT_stage_scene.bl_idname, icon="CAMERA_DATA")
    if is_staged(context.scene):
        row.operator(STRATALIFE_OT_unstage_scene.bl_idname, text="Unstage", icon="LOOP_BACK")


def redraw_sidebar_during_playback() -> None:
    """Redraw the sidebar during playback, which Blender does not do. This is a draw handler of the 3D viewport."""
    context = bpy.context
    if context.screen.is_animation_playing and get_active_figure(context):
        for region in context.area.regions:
            if region.type == "UI" and region.active_panel_category == TAB_NAME:
                region.tag_redraw()
