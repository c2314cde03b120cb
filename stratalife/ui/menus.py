"""Entries in Blender's own menus."""

from typing import Any

from .operators.exports import STRATALIFE_OT_export_pattern
from .operators.new_figure import NEW_OPERATORS
from .operators.pattern_import import STRATALIFE_OT_import_pattern


def _add(self: Any, context: Any) -> None:
    self.layout.separator()
    self.layout.operator_context = "INVOKE_REGION_WIN"
    for new in NEW_OPERATORS:
        self.layout.operator(new.bl_idname, text=new.world_type.name, icon=new.world_type.icon).add = True


def _import(self: Any, context: Any) -> None:
    self.layout.operator(STRATALIFE_OT_import_pattern.bl_idname, text="Life Pattern (.rle, .cells, .lif, .mc, .rle3)")


def _export(self: Any, context: Any) -> None:
    self.layout.operator(STRATALIFE_OT_export_pattern.bl_idname, text="Life Pattern (.rle, .cells, .rle3)")


ENTRIES = {"VIEW3D_MT_add": _add, "TOPBAR_MT_file_import": _import, "TOPBAR_MT_file_export": _export}
