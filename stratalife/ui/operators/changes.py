"""Operators that change a run from the present on, keeping its past."""

from typing import Any

from ...errors import StratalifeError
from ...formats.rules import MAX_RULE_LENGTH
from ...recipe.changes import add_settings_change
from ...scene.figure.data import FigureData
from ...tasks import Task
from ..context import redraw_regions
from ..properties.draft import STEP_SETTING_KEYS, Draft
from .base import BaseOperator
from .tasks import TaskOperator


class ChangeOperator(TaskOperator):
    """Subclasses' work is a `Figure.compute_change`."""

    def conclude(self, context: Any, result: FigureData) -> None:
        self.figure(context).replace_history(result)
        redraw_regions(context)


class STRATALIFE_OT_commit(ChangeOperator):
    bl_idname = "stratalife.commit"
    bl_label = "Commit"
    bl_description = (
        "Apply the edited rule and additions from the present on. The past is kept and the future is run again"
    )

    def work(self, context: Any) -> Task[FigureData]:
        figure = self.figure(context)
        draft, at = Draft(figure), figure.generation
        if draft.rule_fault:
            raise StratalifeError(draft.rule_fault)
        return figure.compute_change(add_settings_change(figure.stored_recipe, at, draft.laws), at + 1)

    def conclude(self, context: Any, result: FigureData) -> None:
        super().conclude(context, result)
        draft = Draft(self.figure(context))
        draft.discard(STEP_SETTING_KEYS)
        if any(key.startswith("world.") for key in draft.edits):
            self.warn("The world keeps its size and edges until you press Restart")


class STRATALIFE_OT_forget_changes(ChangeOperator):
    bl_idname = "stratalife.forget_changes"
    bl_label = "Forget Changes"
    bl_description = "Run again without the committed changes and the cells drawn by hand"

    def work(self, context: Any) -> Task[FigureData]:
        figure = self.figure(context)
        return figure.compute_change(figure.stored_recipe.updated({"run.changes": []}), 0)


class STRATALIFE_OT_revert(BaseOperator):
    bl_idname = "stratalife.revert"
    bl_label = "Revert"
    bl_description = "Drop the edits that have not been applied"

    def act(self, context: Any) -> None:
        Draft(self.figure(context)).discard()


class STRATALIFE_OT_copy_rule(BaseOperator):
    bl_idname = "stratalife.copy_rule"
    bl_label = "Copy Rule"
    bl_description = "Copy the rule's text to the clipboard"
    bl_options = set()

    def act(self, context: Any) -> None:
        context.window_manager.clipboard = self.figure(context).object.stratalife.rule


class STRATALIFE_OT_paste_rule(BaseOperator):
    bl_idname = "stratalife.paste_rule"
    bl_label = "Paste Rule"
    bl_description = "Put the rule on the clipboard into the editor"

    def act(self, context: Any) -> None:
        self.figure(context).object.stratalife.rule = context.window_manager.clipboard.strip()[:MAX_RULE_LENGTH]
