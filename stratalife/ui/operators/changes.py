"""Operators that change a run from the present on, keeping its past."""

from bpy.types import Context

from ...errors import StratalifeError
from ...formats.rules import MAX_RULE_LENGTH
from ...recipe.changes import add_settings_change
from ...scene.editing.change import change_figure
from ...scene.editing.data import FigureData
from ...scene.editing.runs import compute_again, compute_change
from ...tasks import Task
from ..context import redraw_regions
from ..properties import get_properties
from ..properties.draft import STEP_SETTING_KEYS, Draft
from .base import BaseOperator, OperatorResult
from .tasks import TaskOperator


class ChangeOperator(TaskOperator):
    """Replaces the figure's history with the result of `compute_change`, which `make_task` returns."""

    def apply_result(self, context: Context, result: FigureData) -> None:
        change_figure(self.get_figure(context), data=result)
        redraw_regions(context)


class STRATALIFE_OT_commit(ChangeOperator):
    bl_idname = "stratalife.commit"
    bl_label = "Commit"
    bl_description = "Apply the edited rule and limits from this generation on. Earlier generations stay as they were"

    def make_task(self, context: Context) -> Task[FigureData]:
        figure = self.get_figure(context)
        figure.check_present_held()
        draft = Draft(figure)
        generation = figure.generation
        if draft.rule_error:
            raise StratalifeError(draft.rule_error)
        return compute_change(
            figure, add_settings_change(figure.stored_recipe, generation, draft.step_edits), generation + 1
        )

    def apply_result(self, context: Context, result: FigureData) -> None:
        super().apply_result(context, result)
        draft = Draft(self.get_figure(context))
        draft.discard(STEP_SETTING_KEYS)
        if any(key.startswith("world.") for key in draft.edits):
            self.report_warnings("The world keeps its size and edges until you press Restart")


class STRATALIFE_OT_forget_changes(ChangeOperator):
    bl_idname = "stratalife.forget_changes"
    bl_label = "Remove Changes"
    bl_description = "Run again without the committed changes and the cells drawn by hand"

    def make_task(self, context: Context) -> Task[FigureData]:
        figure = self.get_figure(context)
        return compute_change(figure, figure.stored_recipe.updated({"run.changes": []}), 0)


class STRATALIFE_OT_inherit(ChangeOperator):
    bl_idname = "stratalife.inherit"
    bl_label = "Inherit From the Start"
    bl_description = (
        "Run the generations that are no longer in memory again, for the colours and ages that they pass on"
    )

    def make_task(self, context: Context) -> Task[FigureData]:
        figure = self.get_figure(context)
        return compute_again(figure, figure.stored_recipe)


class STRATALIFE_OT_revert(BaseOperator):
    bl_idname = "stratalife.revert"
    bl_label = "Revert"
    bl_description = "Drop the edits that have not been applied"

    def execute(self, context: Context) -> OperatorResult:
        Draft(self.get_figure(context)).discard()
        return {"FINISHED"}


class STRATALIFE_OT_copy_rule(BaseOperator):
    bl_idname = "stratalife.copy_rule"
    bl_label = "Copy Rule"
    bl_description = "Copy the rule's text to the clipboard"
    bl_options = set()

    def execute(self, context: Context) -> OperatorResult:
        context.window_manager.clipboard = get_properties(self.get_figure(context).object).rule
        return {"FINISHED"}


class STRATALIFE_OT_paste_rule(BaseOperator):
    bl_idname = "stratalife.paste_rule"
    bl_label = "Paste Rule"
    bl_description = "Put the rule on the clipboard into the editor"

    def execute(self, context: Context) -> OperatorResult:
        get_properties(self.get_figure(context).object).rule = context.window_manager.clipboard.strip()[
            :MAX_RULE_LENGTH
        ]
        return {"FINISHED"}


CLASSES = (
    STRATALIFE_OT_commit,
    STRATALIFE_OT_forget_changes,
    STRATALIFE_OT_inherit,
    STRATALIFE_OT_revert,
    STRATALIFE_OT_copy_rule,
    STRATALIFE_OT_paste_rule,
)
