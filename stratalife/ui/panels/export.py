"""The Export panel: taking a figure to other programs, to other tools in Blender, and to a printer."""

from bpy.types import Context, UILayout

from ...files import VIDEO_SUFFIXES
from ...recipe.schema.features import Feature
from ...scene.figure.figure import Figure
from ..operators.conversions import STRATALIFE_OT_links_to_curves, STRATALIFE_OT_make_solid
from ..operators.exports import STRATALIFE_OT_export_frame, STRATALIFE_OT_export_history, STRATALIFE_OT_export_solid
from ..operators.render import STRATALIFE_OT_export_animation, STRATALIFE_OT_export_farm
from ..properties import get_properties
from .output import draw_render_status
from .widgets import FigurePanel, draw_inputs, draw_paragraph, draw_settings


class STRATALIFE_PT_export(FigurePanel):
    bl_idname = "STRATALIFE_PT_export"
    bl_parent_id = "STRATALIFE_PT_output"
    bl_label = "Export"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_figure(self, layout: UILayout, context: Context, figure: Figure) -> None:
        draw_inputs(layout, figure, "view.detail")
        draw_settings(layout, figure, "export.links", "export.limit")
        if figure.world_type.has(Feature.WINDOW) and figure.inputs["view.skin"]:
            draw_settings(layout, figure, "export.all_sides")
        row = layout.row(align=True)
        row.operator(STRATALIFE_OT_export_frame.bl_idname, text="This Frame...")
        row.operator(STRATALIFE_OT_export_animation.bl_idname, text="Animation...")
        draw_render_status(layout, context)
        layout.operator(STRATALIFE_OT_export_history.bl_idname, text="Lineage as Data...")
        options = get_properties(context.window_manager)
        button = layout.operator(STRATALIFE_OT_export_farm.bl_idname, text="Export for a Render Farm...")
        button.quality = options.quality
        if f".{options.video_format}" in VIDEO_SUFFIXES:
            button.video_format = options.video_format

        button = layout.operator(STRATALIFE_OT_links_to_curves.bl_idname, icon="CURVE_DATA")
        button.only_lit = bool(figure.stored_recipe.highlight.cells)
        draw_inputs(layout, figure, "view.real_mesh")
        if figure.inputs["view.real_mesh"]:
            advice = "For glTF, tick Apply Modifiers and Use Current Frame. For Alembic, tick Color Attributes."
            draw_paragraph(layout, context, f"{advice} Untick Real Mesh for the full look and quicker playback.")
        else:
            draw_paragraph(layout, context, "Blender's File > Export, and modifiers of your own, need Real Mesh.")


class STRATALIFE_PT_print(FigurePanel):
    bl_idname = "STRATALIFE_PT_print"
    bl_parent_id = "STRATALIFE_PT_output"
    bl_label = "3D Print"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_figure(self, layout: UILayout, context: Context, figure: Figure) -> None:
        draw_settings(layout, figure, "print.size", "print.wire", "print.generations")
        row = layout.row(align=True)
        row.operator(STRATALIFE_OT_make_solid.bl_idname)
        row.operator(STRATALIFE_OT_export_solid.bl_idname, text="Save STL...")
