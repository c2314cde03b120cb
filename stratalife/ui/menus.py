"""Entries in Blender's own Add, Import and Export menus."""

import bpy
from bpy.types import Context, Menu

from .operators.exports import STRATALIFE_OT_export_frame, STRATALIFE_OT_export_pattern
from .operators.masks import STRATALIFE_OT_add_cells_node, STRATALIFE_OT_add_mask_node
from .operators.new_figure import NEW_OPERATORS
from .operators.overgrow import STRATALIFE_OT_overgrow
from .operators.pattern_import import STRATALIFE_OT_import_pattern
from .operators.presets import STRATALIFE_OT_new_title
from .operators.surfaces import STRATALIFE_OT_life_on_selected


def _draw_add_menu(self: Menu, context: Context) -> None:
    self.layout.separator()
    self.layout.operator_context = "INVOKE_REGION_WIN"
    for operator in NEW_OPERATORS:
        self.layout.operator(operator.bl_idname, text=operator.world_type.name, icon=operator.interface.icon)
    self.layout.operator(STRATALIFE_OT_new_title.bl_idname, text="Life Title", icon="FONT_DATA")
    self.layout.operator(STRATALIFE_OT_life_on_selected.bl_idname, icon="MESH_MONKEY")
    self.layout.operator(
        STRATALIFE_OT_life_on_selected.bl_idname, text="Life on Selected (Keep My Object)", icon="MESH_MONKEY"
    ).keep_object = True
    self.layout.operator_menu_enum(STRATALIFE_OT_overgrow.bl_idname, "preset", icon="OUTLINER_OB_CURVES")


def _draw_node_menu(self: Menu, context: Context) -> None:
    self.layout.operator_context = "INVOKE_REGION_WIN"
    for operator in (STRATALIFE_OT_add_mask_node, STRATALIFE_OT_add_cells_node):
        if operator.poll(context):
            self.layout.separator()
            self.layout.operator(operator.bl_idname)


def _draw_import_menu(self: Menu, context: Context) -> None:
    self.layout.operator(
        STRATALIFE_OT_import_pattern.bl_idname, text="Life Pattern (.rle, .cells, .lif, .mc, .mcl, .rle3, .vox)"
    )


def _draw_export_menu(self: Menu, context: Context) -> None:
    self.layout.operator(STRATALIFE_OT_export_pattern.bl_idname, text="Life Pattern (.rle, .cells, .rle3, .vox)")
    self.layout.operator(STRATALIFE_OT_export_frame.bl_idname, text="Life Figure as Mesh (.glb, .usdc, .abc, .ply)")


def register() -> None:
    bpy.types.VIEW3D_MT_add.append(_draw_add_menu)
    bpy.types.NODE_MT_add.append(_draw_node_menu)
    bpy.types.TOPBAR_MT_file_import.append(_draw_import_menu)
    bpy.types.TOPBAR_MT_file_export.append(_draw_export_menu)


def unregister() -> None:
    bpy.types.TOPBAR_MT_file_export.remove(_draw_export_menu)
    bpy.types.TOPBAR_MT_file_import.remove(_draw_import_menu)
    bpy.types.NODE_MT_add.remove(_draw_node_menu)
    bpy.types.VIEW3D_MT_add.remove(_draw_add_menu)
