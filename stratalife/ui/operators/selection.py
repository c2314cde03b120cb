"""Operators that convert between a highlight and Blender's own selection."""

import bpy
from bpy.types import Context, Object

from ...errors import StratalifeError
from ...scene.blender.ownership import Ledger
from ...scene.editing.highlights import trace_selection
from ...scene.lineage.selection import copy_records, find_source_figure, read_lit_records
from ...scene.storage import history_mesh
from ..context import activate_object, pause_on_generation
from .base import BaseOperator, OperatorResult

_SELECT_MODE = "tool_settings.mesh_select_mode"


def _enter_vertex_edit_mode(context: Context, obj: Object) -> None:
    activate_object(context, obj)
    if not context.tool_settings.mesh_select_mode[0]:
        Ledger(context.scene).write(_SELECT_MODE, (True, False, False))
    bpy.ops.object.mode_set(mode="EDIT")


class STRATALIFE_OT_select_records(BaseOperator):
    bl_idname = "stratalife.select_records"
    bl_label = "Select Cells"
    bl_description = (
        "Open a copy in Edit Mode, with a vertex for each cell of each generation. Highlighted ones start selected"
    )

    def execute(self, context: Context) -> OperatorResult:
        figure = self.get_figure(context)
        pause_on_generation(context, figure)
        _enter_vertex_edit_mode(context, copy_records(figure))
        return {"FINISHED"}


class STRATALIFE_OT_trace_selection(BaseOperator):
    bl_idname = "stratalife.trace_selection"
    bl_label = "Trace Selection"
    bl_description = "Trace the ancestry of the cells whose vertices are selected"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return (
            context.mode in ("OBJECT", "EDIT_MESH")
            and find_source_figure(context.view_layer.objects.active) is not None
        )

    def execute(self, context: Context) -> OperatorResult:
        # In Edit Mode a mesh's attributes read as empty.
        mode = context.view_layer.objects.active.mode
        bpy.ops.object.mode_set(mode="OBJECT")
        try:
            activate_object(context, trace_selection(context.view_layer.objects.active).object)
        except StratalifeError:
            bpy.ops.object.mode_set(mode=mode)
            raise
        Ledger(context.scene).restore(_SELECT_MODE)
        return {"FINISHED"}


class STRATALIFE_OT_select_highlight(BaseOperator):
    bl_idname = "stratalife.select_highlight"
    bl_label = "Select Highlight"
    bl_description = "Select the highlighted cells in the figure's own mesh, where all generations lie on the surface"

    def execute(self, context: Context) -> OperatorResult:
        figure = self.get_figure(context)
        figure.check_editable()
        history_mesh.write_selection(figure.mesh, read_lit_records(figure))
        _enter_vertex_edit_mode(context, figure.object)
        return {"FINISHED"}


class STRATALIFE_OT_separate_highlight(BaseOperator):
    bl_idname = "stratalife.separate_highlight"
    bl_label = "Highlight to Mesh"
    bl_description = "Copy the highlighted cells and links into a new mesh object"

    def execute(self, context: Context) -> OperatorResult:
        figure = self.get_figure(context)
        activate_object(context, copy_records(figure, read_lit_records(figure)))
        return {"FINISHED"}


CLASSES = (
    STRATALIFE_OT_select_records,
    STRATALIFE_OT_trace_selection,
    STRATALIFE_OT_select_highlight,
    STRATALIFE_OT_separate_highlight,
)
