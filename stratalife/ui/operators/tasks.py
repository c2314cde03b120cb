"""The base class of operators whose work takes long: it runs in slices, shows its progress and can be cancelled."""

import time
from typing import Any

import bpy
from bpy.types import Context, Event, Timer

from ...scene.editing.data import FigureData
from ...tasks import Progress, Task, run_task
from ..context import redraw_regions
from ..session import SESSION
from .base import BaseOperator, OperatorResult

_SLICE_SECONDS = 0.1
_NAVIGATION_EVENTS = {"MIDDLEMOUSE", "WHEELUPMOUSE", "WHEELDOWNMOUSE", "TRACKPADPAN", "TRACKPADZOOM", "NDOF_MOTION"}


class TaskOperator(BaseOperator):
    """Runs a task, then applies its result. Subclasses implement `make_task` and `apply_result`.

    From a script the task runs in one go. From the interface it runs in slices, and Esc cancels it.
    """

    _timer: Timer | None = None

    def make_task(self, context: Context) -> Task[Any]:
        """Return the task. Between its steps, Blender's data must be as it found it."""
        raise NotImplementedError

    def apply_result(self, context: Context, result: Any) -> None:
        """Write the task's result to Blender's data."""
        raise NotImplementedError

    def execute(self, context: Context) -> OperatorResult:
        self._finish_task(context, run_task(self.make_task(context)))
        return {"FINISHED"}

    def invoke(self, context: Context, event: Event) -> OperatorResult:
        if bpy.app.background:
            return self.execute(context)
        status = self.start_task(context)
        if status == {"RUNNING_MODAL"}:
            context.window_manager.modal_handler_add(self)
        return status

    def modal(self, context: Context, event: Event) -> OperatorResult:
        if event.type in _NAVIGATION_EVENTS:
            return {"PASS_THROUGH"}
        if event.type not in ("ESC", "TIMER"):
            # Other events are swallowed, because they could change or undo the figure that the task is working on.
            return {"RUNNING_MODAL"}

        status: OperatorResult = {"CANCELLED"}
        try:
            if event.type == "TIMER":
                status = self.call_and_report_errors(self._run_slice, context)
            else:
                self.report({"INFO"}, "Cancelled: nothing has changed")
        finally:
            if status != {"RUNNING_MODAL"}:
                self.cancel(context)
        return status

    def cancel(self, context: Context) -> None:
        # Blender also calls this when a dialog or the file browser is dismissed, before any task has started.
        if self._timer is not None:
            context.window_manager.event_timer_remove(self._timer)
            show_progress(context, None)

    def start_task(self, context: Context) -> OperatorResult:
        """Run the task's first slice. If there is more to do, start the timer on which `modal` runs the rest."""
        self._task = self.make_task(context)
        status = self._run_slice(context)
        if status == {"RUNNING_MODAL"}:
            self._timer = context.window_manager.event_timer_add(0.01, window=context.window)
        return status

    def _run_slice(self, context: Context) -> OperatorResult:
        try:
            show_progress(context, advance_task(self._task, _SLICE_SECONDS))
        except StopIteration as stop:
            self._finish_task(context, stop.value)
            return {"FINISHED"}
        return {"RUNNING_MODAL"}

    def _finish_task(self, context: Context, result: Any) -> None:
        self.apply_result(context, result)
        if isinstance(result, FigureData) and result.warning:
            self.report_warnings(result.warning)


def advance_task(task: Task[Any], seconds: float) -> Progress:
    """Run the task for about that long and return its progress. If it ends, raise `StopIteration` with its result."""
    deadline = time.monotonic() + seconds
    progress = next(task)
    while time.monotonic() < deadline:
        progress = next(task)
    return progress


def show_progress(context: Context, progress: Progress | None) -> None:
    """Show the progress in the sidebar and the status bar. None clears both."""
    SESSION.progress = progress
    text = f"{progress.label}: {progress.done / progress.total:.0%}. Esc cancels" if progress else None
    context.workspace.status_text_set(text)
    redraw_regions(context, "UI")
