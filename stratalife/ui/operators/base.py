"""What all operators share: plain reports, and asking for a file or a choice."""

from pathlib import Path
from typing import Any

import bpy

from ...errors import StratalifeError
from ...scene.figure.figure import Figure
from ..context import get_active_figure


class BaseOperator(bpy.types.Operator):
    """Subclasses write `act`. A `StratalifeError` becomes a report, and no undo step."""

    bl_options = {"UNDO"}
    needs_figure = True

    def __init_subclass__(cls) -> None:
        """Errors on the way to a dialog or a click are reported as those of `act` are."""
        super().__init_subclass__()
        if own := vars(cls).get("invoke"):

            def invoke(self: BaseOperator, context: Any, event: Any) -> Any:
                return self.reporting(own, self, context, event)

            cls.invoke = invoke  # type: ignore[method-assign,assignment]

    @classmethod
    def poll(cls, context: Any) -> bool:
        if context.mode != "OBJECT":
            cls.poll_message_set("Go to Object Mode first")
            return False
        if cls.needs_figure and get_active_figure(context) is None:
            cls.poll_message_set("Select a Stratalife figure first")
            return False
        return True

    def execute(self, context: Any) -> Any:
        return self.reporting(self.act, context)

    def act(self, context: Any) -> Any:
        raise NotImplementedError

    def reporting(self, action: Any, *arguments: Any) -> Any:
        try:
            return action(*arguments) or {"FINISHED"}
        except StratalifeError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}

    def warn(self, *warnings: str) -> None:
        for warning in warnings:
            self.report({"WARNING"}, warning)

    @staticmethod
    def figure(context: Any) -> Figure:
        """The active one, if it is in good order."""
        figure = Figure(context.view_layer.objects.active)
        figure.check()
        return figure


class FileOperator(BaseOperator):
    """Asks for its file in the file browser, unless it is given one."""

    @property
    def path(self) -> Path:
        return Path(bpy.path.abspath(self.properties.filepath)).absolute()

    def suggested(self, context: Any) -> str:
        return ""

    def invoke(self, context: Any, event: Any) -> Any:
        if self.properties.filepath:
            return self.execute(context)
        self.properties.filepath = self.suggested(context)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}


def path_property(about: str) -> Any:
    return bpy.props.StringProperty(name="File", description=about, subtype="FILE_PATH", options={"SKIP_SAVE"})


def check_existing_property() -> Any:
    """Blender's file browser looks for a property named `check_existing`."""
    return bpy.props.BoolProperty(
        name="Check Existing", description="Warn before replacing a file", default=True, options={"HIDDEN"}
    )


def offer_choice(context: Any, title: str, operator: str, choices: dict[str, dict[str, Any]]) -> None:
    """A small menu whose entries call an operator, each with its own properties."""

    def draw(menu: Any, _: Any) -> None:
        menu.layout.operator_context = "EXEC_DEFAULT"
        for text, properties in choices.items():
            entry = menu.layout.operator(operator, text=text, translate=False)
            for name, value in properties.items():
                setattr(entry, name, value)

    context.window_manager.popup_menu(draw, title=title, icon="QUESTION")
