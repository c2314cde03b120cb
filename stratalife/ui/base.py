"""What all operators share: plain reports, and long work that shows progress and can be cancelled."""

import time
from pathlib import Path
from typing import Any

import bpy
from bpy_extras import view3d_utils
from mathutils import Vector

from ..errors import StratalifeError
from ..scene.computing import Computed
from ..scene.figure import Figure, is_figure
from ..work import Progress, Work, finish

_SLICE = 0.1
_NAVIGATION = {"MIDDLEMOUSE", "WHEELUPMOUSE", "WHEELDOWNMOUSE", "TRACKPADPAN", "TRACKPADZOOM", "NDOF_MOTION"}


def active_figure(context: Any) -> Figure | None:
    owner = context.view_layer.objects.active
    return Figure(owner) if is_figure(owner) else None


def activate(context: Any, owner: Any) -> None:
    if context.view_layer.objects.active != owner:
        for each in context.selected_objects:
            each.select_set(False)
        owner.select_set(True)
        context.view_layer.objects.active = owner


def is_playing(context: Any) -> bool:
    return context.screen is not None and bool(context.screen.is_animation_playing)


def pause(context: Any) -> None:
    if is_playing(context):
        bpy.ops.screen.animation_cancel(restore_frame=False)


def settle(context: Any, figure: Figure) -> None:
    """Stop on the nearest whole generation."""
    pause(context)
    figure.show(round(figure.present))


def mouse_ray(context: Any, pixel: Any) -> tuple[Vector, Vector]:
    """The origin and the direction, in world space, of the line of sight through a pixel of the viewport."""
    view = (context.region, context.region_data, pixel)
    # An orthographic ray starts at the far clip distance behind the viewer, too far for single precision.
    origin = view3d_utils.region_2d_to_origin_3d(*view, clamp=max(100, 10 * context.region_data.view_distance))
    return origin, view3d_utils.region_2d_to_vector_3d(*view)


def redraw(context: Any, only: str | None = None) -> None:
    """Every region, or only those of one type."""
    for window in context.window_manager.windows:
        for region in (region for area in window.screen.areas for region in area.regions):
            if only in (None, region.type):
                region.tag_redraw()


class Operator(bpy.types.Operator):
    """Subclasses write `act`. A `StratalifeError` becomes a report, and no undo step."""

    bl_options = {"UNDO"}
    needs_figure = True

    def __init_subclass__(cls) -> None:
        """Errors on the way to a dialog or a click are reported as those of `act` are."""
        super().__init_subclass__()
        if own := vars(cls).get("invoke"):

            def invoke(self: Operator, context: Any, event: Any) -> Any:
                return self.reporting(own, self, context, event)

            cls.invoke = invoke  # type: ignore[method-assign,assignment]

    @classmethod
    def poll(cls, context: Any) -> bool:
        if context.mode != "OBJECT":
            cls.poll_message_set("Go to Object Mode first")
            return False
        if cls.needs_figure and active_figure(context) is None:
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

    @staticmethod
    def figure(context: Any) -> Figure:
        """The active one, if it is in good order."""
        figure = Figure(context.view_layer.objects.active)
        figure.check()
        return figure


class FileOperator(Operator):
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


class LongOperator(Operator):
    """Subclasses write `work`, which must not touch Blender's data once started, and `conclude`, which may.

    From a script it runs in one go. From the interface it runs in slices, and Esc cancels it.
    """

    def work(self, context: Any) -> Work[Any]:
        raise NotImplementedError

    def conclude(self, context: Any, result: Any) -> None:
        raise NotImplementedError

    def act(self, context: Any) -> None:
        self._end(context, finish(self.work(context)))

    def invoke(self, context: Any, event: Any) -> Any:
        return self.execute(context) if bpy.app.background else self.start(context)

    def modal(self, context: Any, event: Any) -> Any:
        if event.type not in ("ESC", "TIMER"):
            # Anything else could change or undo the figure under the work.
            return {"PASS_THROUGH" if event.type in _NAVIGATION else "RUNNING_MODAL"}
        outcome = {"CANCELLED"}
        try:
            if event.type == "TIMER":
                outcome = self.reporting(self._advance, context)
            else:
                self.report({"INFO"}, "Cancelled: nothing has changed")
        finally:
            if outcome != {"RUNNING_MODAL"}:
                self.cancel(context)
        return outcome

    def cancel(self, context: Any) -> None:
        context.window_manager.event_timer_remove(self._timer)
        show_progress(context, None)

    def start(self, context: Any, become_modal: bool = True) -> Any:
        self._work = self.work(context)
        outcome = self._advance(context)
        if outcome:
            self._timer = context.window_manager.event_timer_add(0.01, window=context.window)
            if become_modal:
                context.window_manager.modal_handler_add(self)
        return outcome

    def _end(self, context: Any, result: Any) -> None:
        self.conclude(context, result)
        if isinstance(result, Computed) and result.warning:
            self.report({"WARNING"}, result.warning)

    def _advance(self, context: Any) -> Any:
        try:
            show_progress(context, work_for(self._work, _SLICE))
        except StopIteration as stop:
            self._end(context, stop.value)
            return None
        return {"RUNNING_MODAL"}


def work_for(work: Work[Any], seconds: float) -> Progress:
    """Raises StopIteration, with the result, if the work ends in that time."""
    deadline = time.monotonic() + seconds
    progress = next(work)
    while time.monotonic() < deadline:
        progress = next(work)
    return progress


progress_shown: list[Progress] = []
"""What the sidebar's progress bar shows: one item, or none."""


def show_progress(context: Any, progress: Progress | None) -> None:
    progress_shown[:] = [progress] if progress else []
    text = f"{progress.label}: {progress.done / progress.total:.0%}. Esc cancels" if progress else None
    context.workspace.status_text_set(text)
    redraw(context)
