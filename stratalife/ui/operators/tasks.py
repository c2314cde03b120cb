"""Long work in the interface: it runs in slices, shows its progress and can be cancelled."""

import time
from typing import Any

import bpy

from ...scene.figure.data import FigureData
from ...session import SESSION
from ...tasks import Progress, Task, run_task
from ..context import redraw_regions
from .base import BaseOperator

_SLICE = 0.1
_NAVIGATION = {"MIDDLEMOUSE", "WHEELUPMOUSE", "WHEELDOWNMOUSE", "TRACKPADPAN", "TRACKPADZOOM", "NDOF_MOTION"}


class TaskOperator(BaseOperator):
    """Subclasses write `work`, which must not touch Blender's data once started, and `conclude`, which may.

    From a script it runs in one go. From the interface it runs in slices, and Esc cancels it.
    """

    def work(self, context: Any) -> Task[Any]:
        raise NotImplementedError

    def conclude(self, context: Any, result: Any) -> None:
        raise NotImplementedError

    def act(self, context: Any) -> None:
        self._end(context, run_task(self.work(context)))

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
        if isinstance(result, FigureData) and result.warning:
            self.warn(result.warning)

    def _advance(self, context: Any) -> Any:
        try:
            show_progress(context, advance_task(self._work, _SLICE))
        except StopIteration as stop:
            self._end(context, stop.value)
            return None
        return {"RUNNING_MODAL"}


def advance_task(work: Task[Any], seconds: float) -> Progress:
    """Raises StopIteration, with the result, if the work ends in that time."""
    deadline = time.monotonic() + seconds
    progress = next(work)
    while time.monotonic() < deadline:
        progress = next(work)
    return progress


def show_progress(context: Any, progress: Progress | None) -> None:
    SESSION.progress = progress
    text = f"{progress.label}: {progress.done / progress.total:.0%}. Esc cancels" if progress else None
    context.workspace.status_text_set(text)
    redraw_regions(context)
