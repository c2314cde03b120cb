"""The operator that repairs a damaged figure, or brings an outdated one up to date."""

from bpy.types import Context

from ...scene.editing.data import FigureData
from ...scene.editing.repair import compute_repair, rebuild_figure
from ...tasks import Task
from ..context import require_active_figure
from .base import BaseOperator, OperatorResult
from .tasks import TaskOperator


class STRATALIFE_OT_rebuild(TaskOperator):
    bl_idname = "stratalife.rebuild"
    bl_label = "Rebuild"
    bl_description = (
        "Repair the figure, or bring an outdated one up to date. "
        "Its settings and keyframes stay, as do your modifiers, vertex groups, attributes and edits to its nodes"
    )

    def make_task(self, context: Context) -> Task[FigureData]:
        return compute_repair(require_active_figure(context))

    def apply_result(self, context: Context, result: FigureData) -> None:
        rebuild_figure(require_active_figure(context), result)


class STRATALIFE_OT_update_file(BaseOperator):
    bl_idname = "stratalife.update_file"
    bl_label = "Update"
    bl_description = "Bring what Stratalife keeps in this file into its present form. Figures look and play as they did"
    needs_figure = False

    def execute(self, context: Context) -> OperatorResult:
        """Every operator begins by doing that."""
        return {"FINISHED"}


CLASSES = (STRATALIFE_OT_rebuild, STRATALIFE_OT_update_file)
