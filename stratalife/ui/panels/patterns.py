"""The Patterns panel: the library, and importing and exporting patterns."""

from bpy.types import Context

from ...formats.patterns.library import LIBRARY
from ...recipe.schema.features import Feature
from ..context import get_active_figure
from ..operators.exports import STRATALIFE_OT_copy_pattern, STRATALIFE_OT_export_pattern
from ..operators.pattern_import import (
    STRATALIFE_OT_import_pattern,
    STRATALIFE_OT_paste_pattern,
    STRATALIFE_OT_start_from_library,
)
from ..properties import get_properties
from ..tools import PlaceTool
from .widgets import BasePanel, add_button_grid, draw_paragraph, draw_tool_button


class STRATALIFE_PT_patterns(BasePanel):
    bl_idname = "STRATALIFE_PT_patterns"
    bl_parent_id = "STRATALIFE_PT_main"
    bl_label = "Patterns"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        layout = self.layout
        picker = get_properties(context.window_manager)
        figure = get_active_figure(context)
        entry = LIBRARY[picker.pattern]
        layout.template_icon_view(picker, "pattern", show_labels=True, scale=5, scale_popup=5)
        draw_paragraph(layout, context, f"{entry.title}. {entry.about}.")
        layout.prop(picker, "turns")

        row = layout.row(align=True)
        draw_tool_button(row, context, PlaceTool.bl_idname, "ADD", "Place")
        # AUTO never chooses a world that pattern files cannot describe, so it would add a second figure beside one.
        into_active = (
            figure and not figure.world_type.has(Feature.PATTERNS) and entry.dimensions == figure.world_type.dimensions
        )
        row.operator(STRATALIFE_OT_start_from_library.bl_idname).target = "ACTIVE" if into_active else "AUTO"

        grid = add_button_grid(layout, 2)
        grid.operator(STRATALIFE_OT_import_pattern.bl_idname, text="Import...", icon="IMPORT")
        grid.operator(STRATALIFE_OT_export_pattern.bl_idname, text="Export...", icon="EXPORT")
        grid.operator(STRATALIFE_OT_paste_pattern.bl_idname, text="Paste", icon="PASTEDOWN")
        grid.operator(STRATALIFE_OT_copy_pattern.bl_idname, text="Copy", icon="COPYDOWN")
