"""The library, and pattern files."""

from typing import Any

from ...formats.library import LIBRARY
from ..context import active_figure
from ..exporting import CopyPattern, ExportPattern
from ..importing import ImportPattern, PastePattern, StartFromLibrary
from ..tools import PlaceTool
from .widgets import Panel, buttons, paragraph, tool_button


class PatternsPanel(Panel):
    bl_idname = "STRATALIFE_PT_patterns"
    bl_label = "Patterns"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        picker, figure = context.window_manager.stratalife, active_figure(context)
        entry = LIBRARY[picker.pattern]
        layout.template_icon_view(picker, "pattern", show_labels=True, scale=5, scale_popup=5)
        paragraph(layout, context, f"{entry.title}. {entry.about}.")
        layout.prop(picker, "turns")
        row = layout.row(align=True)
        tool_button(row, context, PlaceTool, "ADD", "Place")
        on_sphere = figure is not None and figure.kind == "sphere" and entry.dimensions == 2
        row.operator(StartFromLibrary.bl_idname).target = "ACTIVE" if on_sphere else "AUTO"
        grid = buttons(layout, 2)
        grid.operator(ImportPattern.bl_idname, text="Import...", icon="IMPORT")
        grid.operator(ExportPattern.bl_idname, text="Export...", icon="EXPORT")
        grid.operator(PastePattern.bl_idname, text="Paste", icon="PASTEDOWN")
        grid.operator(CopyPattern.bl_idname, text="Copy", icon="COPYDOWN")
