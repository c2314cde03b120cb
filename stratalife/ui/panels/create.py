"""The Create panel: the jobs that add a figure, giving it a new seed, and repairing it."""

from collections.abc import Mapping
from typing import NamedTuple, cast

from bpy.types import Context, OperatorProperties, UILayout

from ...scene.editing.binding import explain_lost_binding
from ...scene.figure.figure import Figure, find_figures
from ...scene.migrations import needs_migration
from ...scene.stage.backdrop import is_staged
from ..context import get_active_figure
from ..operators.new_figure import STRATALIFE_OT_reseed, STRATALIFE_OT_select_figure
from ..operators.rebuild import STRATALIFE_OT_rebuild, STRATALIFE_OT_update_file
from ..operators.selection import STRATALIFE_OT_trace_selection
from ..operators.surfaces import STRATALIFE_OT_bind
from ..operators.view import STRATALIFE_OT_unstage_scene
from ..previews.presets import list_preset_items
from ..properties import get_properties
from .influences import draw_outdated_influences
from .transport import draw_progress
from .widgets import BasePanel, add_tall_row, draw_paragraph, find_figure_error


class _Job(NamedTuple):
    label: str
    operator: str
    picture: str | None
    """The preset whose thumbnail it has. With None, that of the chosen growth."""
    choices: Mapping[str, str] = {}
    """The operator's properties that are chosen under its button, each with the window manager's that holds it."""


_JOBS = [
    _Job("New Sphere", "new_sphere", "stratasphere"),
    _Job("New Board", "new_plane", "life-2d"),
    _Job("New Volume", "new_volume", "life-3d"),
    _Job("New Title", "new_title", "in-and-out"),
    _Job("Overgrow Selected", "overgrow", None, {"preset": "growth"}),
    _Job("Life on Selected", "life_on_selected", "suzanne", {"keep_object": "keep_object"}),
]
_JOBS_WITHOUT_OBJECT = 4


class STRATALIFE_PT_main(BasePanel):
    bl_idname = "STRATALIFE_PT_main"
    bl_label = "Create"

    def draw(self, context: Context) -> None:
        layout = self.layout
        figure = get_active_figure(context)
        if figure is None or find_figure_error(figure):
            draw_progress(layout)
        if STRATALIFE_OT_trace_selection.poll(context) and (figure is None or context.mode == "EDIT_MESH"):
            draw_paragraph(layout, context, "Each vertex is a cell in one generation. Select some, and trace them.")
            add_tall_row(layout, 1.6).operator(STRATALIFE_OT_trace_selection.bl_idname, icon="EYEDROPPER")
            if context.mode == "EDIT_MESH":
                return

        if figure:
            row = layout.row(align=True)
            for job in _JOBS[:_JOBS_WITHOUT_OBJECT]:
                _draw_job_button(row, job, job.label.replace("New ", "+ "))
            _draw_figure_buttons(layout, context, figure)
        else:
            _draw_jobs(layout, context)
            _draw_figure_list(layout, context)


def _draw_jobs(layout: UILayout, context: Context) -> None:
    draw_paragraph(layout, context, "Press New Sphere to play the Game of Life on a globe.")
    choices = get_properties(context.window_manager)
    icons = {name: icon for name, _, _, icon, _ in list_preset_items()}
    grid = layout.grid_flow(row_major=True, columns=2, even_columns=True)
    for job in _JOBS:
        column = grid.column(align=True)
        column.box().template_icon(cast(int, icons[job.picture or choices.growth]), scale=4.6)
        button = _draw_job_button(add_tall_row(column, 1.2), job, job.label)
        for name, choice in job.choices.items():
            setattr(button, name, getattr(choices, choice))
            column.prop(choices, choice, text="" if choice == "growth" else None)
        column.separator(factor=1.5)


def _draw_job_button(layout: UILayout, job: _Job, text: str) -> OperatorProperties:
    return layout.operator(f"stratalife.{job.operator}", text=text)


def _draw_figure_buttons(layout: UILayout, context: Context, figure: Figure) -> None:
    if message := find_figure_error(figure):
        is_damaged = not needs_migration(figure)
        draw_paragraph(layout.box(), context, message, alert=is_damaged)
        operator = STRATALIFE_OT_rebuild if is_damaged else STRATALIFE_OT_update_file
        add_tall_row(layout, 1.3).operator(operator.bl_idname, icon="FILE_REFRESH")
        return
    if figure.is_outdated:
        draw_paragraph(layout, context, "There are newer nodes for this figure. Rebuild gives it those.")
        layout.operator(STRATALIFE_OT_rebuild.bl_idname, icon="FILE_REFRESH")
    if reason := explain_lost_binding(figure):
        draw_paragraph(layout, context, reason)
        layout.operator(STRATALIFE_OT_bind.bl_idname, icon="LINKED")
    draw_outdated_influences(layout, context, figure)
    row = layout.split(factor=0.56)
    row.label(text=figure.object.name, translate=False, icon="OBJECT_DATA")
    row.operator(STRATALIFE_OT_reseed.bl_idname)


def _draw_figure_list(layout: UILayout, context: Context) -> None:
    figures = find_figures(context.visible_objects)
    if figures:
        layout.label(text="Go back to a figure:")
    for figure in figures:
        button = layout.operator(
            STRATALIFE_OT_select_figure.bl_idname, text=figure.object.name, translate=False, icon="RESTRICT_SELECT_OFF"
        )
        button.name = figure.object.name
    if is_staged(context.scene) and not figures:
        layout.operator(STRATALIFE_OT_unstage_scene.bl_idname, icon="LOOP_BACK")
