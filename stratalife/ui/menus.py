"""Entries in Blender's own menus."""

from typing import Any

from .creating import NewPlane, NewSphere, NewVolume
from .exporting import ExportPattern
from .importing import ImportPattern


def _add(self: Any, context: Any) -> None:
    self.layout.separator()
    self.layout.operator_context = "INVOKE_REGION_WIN"
    self.layout.operator(NewSphere.bl_idname, text="Stratasphere", icon="MESH_UVSPHERE").add = True
    self.layout.operator(NewPlane.bl_idname, text="Life 2D", icon="MESH_GRID").add = True
    self.layout.operator(NewVolume.bl_idname, text="Life 3D", icon="MESH_CUBE").add = True


def _import(self: Any, context: Any) -> None:
    self.layout.operator(ImportPattern.bl_idname, text="Life Pattern (.rle, .cells, .lif, .mc, .rle3)")


def _export(self: Any, context: Any) -> None:
    self.layout.operator(ExportPattern.bl_idname, text="Life Pattern (.rle, .cells, .rle3)")


ENTRIES = {"VIEW3D_MT_add": _add, "TOPBAR_MT_file_import": _import, "TOPBAR_MT_file_export": _export}
