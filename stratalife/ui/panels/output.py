"""The Output panel: the picture's format, and rendering."""

from bpy.types import Context, UILayout

from ...scene.figure.figure import Figure
from ...scene.stage.backdrop import is_staged
from ...scene.stage.render_settings import get_render_size
from ..operators.render import STRATALIFE_OT_render_film, STRATALIFE_OT_render_still, STRATALIFE_OT_render_stop
from ..operators.view import FORMATS, STRATALIFE_OT_set_format, STRATALIFE_OT_stage_scene, STRATALIFE_OT_unstage_scene
from ..properties import get_properties
from ..session import SESSION
from .widgets import FigurePanel, add_tall_row, draw_paragraph


class STRATALIFE_PT_output(FigurePanel):
    bl_idname = "STRATALIFE_PT_output"
    bl_label = "Output"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_figure(self, layout: UILayout, context: Context, figure: Figure) -> None:
        options = get_properties(context.window_manager)
        properties = get_properties(figure.object)
        column = layout.column(align=True)
        column.operator(STRATALIFE_OT_stage_scene.bl_idname, text="Set Up Camera and Render...", icon="CAMERA_DATA")
        if is_staged(context.scene):
            column.operator(STRATALIFE_OT_unstage_scene.bl_idname, icon="LOOP_BACK")
        column = layout.column(align=True)
        row = column.row(align=True)
        for name, size in FORMATS.items():
            is_current = size == get_render_size(context.scene)
            row.operator(STRATALIFE_OT_set_format.bl_idname, text=name, depress=is_current).format = name
        column.row(align=True).prop(properties, "resolution", text="")
        row = layout.row(align=True)
        row.prop(context.scene.render, "engine", text="")
        if str(context.scene.render.engine) == "CYCLES" and hasattr(context.scene, "cycles"):
            row.prop(context.scene.cycles, "device", text="")
        layout.prop(properties, "transparent", text="Transparent Background")

        layout.prop(options, "video_format", text="Video")
        layout.row().prop(options, "quality", expand=True)
        row = add_tall_row(layout, 1.4)
        row.operator(STRATALIFE_OT_render_still.bl_idname).quality = options.quality
        row.operator(STRATALIFE_OT_render_film.bl_idname).quality = options.quality
        draw_render_status(layout, context)


def draw_render_status(layout: UILayout, context: Context) -> None:
    """Draw the running job's progress, or else the last job's output or error, and its warnings."""
    if SESSION.render.job:
        share, time_left = SESSION.render.job.progress
        row = layout.row(align=True)
        row.progress(factor=share, text=f"{share:.0%}  {time_left}")
        row.operator(STRATALIFE_OT_render_stop.bl_idname, text="", icon="CANCEL")
    elif SESSION.render.written:
        button = layout.operator(
            "wm.path_open", text=f"Open {SESSION.render.written.name}", translate=False, icon="CHECKMARK"
        )
        button.filepath = str(SESSION.render.written)
    elif SESSION.render.error:
        draw_paragraph(layout.box(), context, SESSION.render.error, alert=True)
        if SESSION.render.log:
            layout.operator("wm.path_open", text="Open the Log", icon="TEXT").filepath = str(SESSION.render.log)
    for warning in SESSION.render.warnings:
        draw_paragraph(layout.box(), context, warning)
