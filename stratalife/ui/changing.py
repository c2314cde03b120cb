"""Operators that change a run from the present on, keeping its past."""

from typing import Any

from ..errors import StratalifeError
from ..formats.rules import LONGEST_RULE
from ..recipe.changes import with_laws
from ..scene.computing import Computed
from ..work import Work
from .base import Operator
from .context import redraw
from .drafts import LAW_KEYS, Draft
from .working import LongOperator


class Change(LongOperator):
    """Subclasses' work is a `Figure.changing`."""

    def conclude(self, context: Any, result: Computed) -> None:
        self.figure(context).replace(result)
        redraw(context)


class Commit(Change):
    bl_idname = "stratalife.commit"
    bl_label = "Commit"
    bl_description = (
        "Apply the edited rule and additions from the present on. The past is kept and the future is run again"
    )

    def work(self, context: Any) -> Work[Computed]:
        figure = self.figure(context)
        draft, at = Draft(figure), figure.generation
        if draft.rule_fault:
            raise StratalifeError(draft.rule_fault)
        return figure.changing(with_laws(figure.stored, at, draft.laws), at + 1)

    def conclude(self, context: Any, result: Computed) -> None:
        super().conclude(context, result)
        draft = Draft(self.figure(context))
        draft.discard(LAW_KEYS)
        if any(key.startswith("world.") for key in draft.edits):
            self.warn("The world keeps its size and edges until you press Restart")


class ForgetChanges(Change):
    bl_idname = "stratalife.forget_changes"
    bl_label = "Forget Changes"
    bl_description = "Run again without the committed changes and the cells drawn by hand"

    def work(self, context: Any) -> Work[Computed]:
        figure = self.figure(context)
        return figure.changing(figure.stored.updated({"run.changes": []}), 0)


class Revert(Operator):
    bl_idname = "stratalife.revert"
    bl_label = "Revert"
    bl_description = "Drop the edits that have not been applied"

    def act(self, context: Any) -> None:
        Draft(self.figure(context)).discard()


class CopyRule(Operator):
    bl_idname = "stratalife.copy_rule"
    bl_label = "Copy Rule"
    bl_description = "Copy the rule's text to the clipboard"
    bl_options = set()

    def act(self, context: Any) -> None:
        context.window_manager.clipboard = self.figure(context).object.stratalife.rule


class PasteRule(Operator):
    bl_idname = "stratalife.paste_rule"
    bl_label = "Paste Rule"
    bl_description = "Put the rule on the clipboard into the editor"

    def act(self, context: Any) -> None:
        self.figure(context).object.stratalife.rule = context.window_manager.clipboard.strip()[:LONGEST_RULE]
