"""The top of the sidebar, which never moves: Run and Pause, and what to do next."""

from bpy.types import Context, UILayout

from ...scene.figure.figure import Figure
from ..context import is_running
from ..material_preview import is_preparing_materials
from ..operators.playback import (
    STRATALIFE_OT_go_to_generation,
    STRATALIFE_OT_pause,
    STRATALIFE_OT_rewind,
    STRATALIFE_OT_step,
)
from ..operators.run import STRATALIFE_OT_run
from ..operators.view import STRATALIFE_OT_show_look
from ..session import SESSION
from .next_step import describe_next_step, shows_look
from .widgets import FigurePanel, add_tall_row, draw_paragraph


class STRATALIFE_PT_transport(FigurePanel):
    bl_idname = "STRATALIFE_PT_transport"
    bl_label = "Run and Pause"
    bl_options = {"HIDE_HEADER"}

    def draw_figure(self, layout: UILayout, context: Context, figure: Figure) -> None:
        row = add_tall_row(layout, 1.3)
        row.operator(STRATALIFE_OT_rewind.bl_idname, text="", icon="REW")
        if is_running(context):
            row.operator(STRATALIFE_OT_pause.bl_idname, icon="PAUSE", depress=True)
        else:
            row.operator(STRATALIFE_OT_run.bl_idname, icon="PLAY")
        row.operator(STRATALIFE_OT_step.bl_idname, icon="FRAME_NEXT")
        row.operator(STRATALIFE_OT_go_to_generation.bl_idname, text="", icon="FF")
        if not (shows_look(context) or is_preparing_materials()):
            row.operator(STRATALIFE_OT_show_look.bl_idname, text="", icon="SHADING_TEXTURE")

        draw_progress(layout)
        if is_preparing_materials():
            draw_paragraph(
                layout.box(), context, "Preparing the materials. The first time, the window may stand still."
            )
        else:
            draw_paragraph(layout, context, f"{describe_next_step(context, figure)}.")
        if SESSION.run_message:
            draw_paragraph(layout.box(), context, f"{SESSION.run_message.rstrip('.')}.")
        layout.separator(factor=0.3)


def draw_progress(layout: UILayout) -> None:
    if SESSION.progress:
        label, done, total = SESSION.progress
        layout.progress(factor=done / total, text=f"{label} (Esc cancels)")
