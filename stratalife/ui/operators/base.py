"""The base class of all operators, and a menu that asks the user to choose."""

from collections.abc import Callable
from typing import Any, Literal

import bpy
from bpy.types import Context, Event, UIPopupMenu

from ...errors import StratalifeError, send_warnings_to
from ...scene.figure.figure import Figure
from ...scene.migrations import migrate_file
from ..context import get_active_figure, require_active_figure
from ..session import SESSION

OperatorResult = set[Literal["RUNNING_MODAL", "CANCELLED", "FINISHED", "PASS_THROUGH", "INTERFACE"]]


class BaseOperator(bpy.types.Operator):
    """An operator for Object Mode. A `StratalifeError` in `execute` or `invoke` is reported, and cancels it."""

    bl_options = {"UNDO"}
    needs_figure = True

    def __init_subclass__(cls) -> None:
        """Wrap the subclass's `execute` and `invoke` in `call_and_report_errors`."""
        super().__init_subclass__()
        # Blender counts a callback's parameters, so one wrapper with *args cannot serve both.
        if plain_execute := vars(cls).get("execute"):

            def execute(self: BaseOperator, context: Context) -> OperatorResult:
                return self.call_and_report_errors(_act, plain_execute, self, context)

            cls.execute = execute  # type: ignore[method-assign,assignment]

        if plain_invoke := vars(cls).get("invoke"):

            def invoke(self: BaseOperator, context: Context, event: Event) -> OperatorResult:
                return self.call_and_report_errors(_act, plain_invoke, self, context, event)

            cls.invoke = invoke  # type: ignore[method-assign,assignment]

    @classmethod
    def poll(cls, context: Context) -> bool:
        if context.mode != "OBJECT":
            cls.poll_message_set("Go to Object Mode first")
            return False
        if cls.needs_figure and get_active_figure(context) is None:
            cls.poll_message_set("Select a Stratalife figure first")
            return False
        return True

    def call_and_report_errors(self, function: Callable[..., OperatorResult], *args: Any) -> OperatorResult:
        """Return the function's result, or report its `StratalifeError` and cancel, which makes no undo step."""
        try:
            with send_warnings_to(self.report_warnings):
                return function(*args)
        except StratalifeError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}

    def report_warnings(self, *warnings: str) -> None:
        for warning in warnings:
            self.report({"WARNING"}, warning)

    @staticmethod
    def get_figure(context: Context) -> Figure:
        """Return the active figure. Raise `StratalifeError` if it is damaged."""
        figure = require_active_figure(context)
        figure.check()
        return figure


def _act(function: Callable[..., OperatorResult], *args: Any) -> OperatorResult:
    """Do what the user has asked for. The file gets the present form first, and Run's last message has been read."""
    migrate_file()
    SESSION.run_message = ""
    return function(*args)


def show_choice_menu(context: Context, title: str, operator_id: str, choices: dict[str, dict[str, Any]]) -> None:
    """Pop up a menu that calls an operator. `choices` maps each entry's text to the properties that it passes."""

    def draw(menu: UIPopupMenu, context: Context) -> None:
        menu.layout.operator_context = "EXEC_DEFAULT"
        for text, properties in choices.items():
            entry = menu.layout.operator(operator_id, text=text, translate=False)
            for name, value in properties.items():
                setattr(entry, name, value)

    context.window_manager.popup_menu(draw, title=title, icon="QUESTION")
