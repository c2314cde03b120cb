"""Operators that start from a pattern: a file, a drop on the viewport, the clipboard or the library."""

from pathlib import Path
from typing import Any

import bpy
from bpy.types import Context, Event

from ...errors import prefix_errors
from ...formats.patterns.pattern import Pattern
from ...formats.patterns.pattern_files import load_pattern, parse_pattern
from ...recipe.starts.patterns import find_world_for_pattern, recipe_from_pattern, start_from_pattern
from ...scene.blender.errors import extract_error_message
from ...scene.editing.data import FigureData, compute_figure_data
from ...tasks import Task
from ..context import get_active_figure
from ..previews.patterns import get_chosen_pattern, make_pattern_property
from ..properties.draft import Draft
from .base import OperatorResult
from .file_browser import (
    ImportOperator,
    filepath_property,
    filter_glob_property,
)
from .new_figure import add_figure, restart_figure
from .tasks import TaskOperator

_SUFFIXES = [".rle", ".rle3", ".cells", ".lif", ".life", ".mc", ".mcl", ".vox", ".txt", ".csv", ".gz"]


def _target_property() -> Any:
    return bpy.props.EnumProperty(
        name="Into",
        description="Which figure starts from the pattern",
        items=[
            ("AUTO", "Automatic", "The active figure if it is the pattern's kind of world, and otherwise a new one"),
            ("NEW", "New Figure", "A new figure, with the rule and the bounds that the pattern asks for"),
            ("ACTIVE", "Active Figure", "The active figure, even if it is a sphere"),
        ],
        options={"SKIP_SAVE"},
    )


class _StartFromPatternOperator(TaskOperator):
    """Starts the active figure, or a new one, from the pattern that `read_pattern` returns."""

    needs_figure = False

    def read_pattern(self, context: Context) -> tuple[Pattern, str]:
        """Return the pattern, and the name of its source for error messages."""
        raise NotImplementedError

    def make_task(self, context: Context) -> Task[FigureData]:
        pattern, source = self.read_pattern(context)
        self._into_active = self._should_use_active_figure(context, pattern)
        if self._into_active:
            figure = self.get_figure(context)
            figure.check_editable()
            base = Draft(figure).make_restart_recipe()
        else:
            base = recipe_from_pattern(pattern)

        with prefix_errors(source):
            recipe, warnings = start_from_pattern(base.updated({"run.changes": []}), pattern)
        self.report_warnings(*warnings)
        return compute_figure_data(recipe)

    def apply_result(self, context: Context, result: FigureData) -> None:
        if self._into_active:
            restart_figure(self.get_figure(context), result)
        else:
            add_figure(self, context, result)

    def _should_use_active_figure(self, context: Context, pattern: Pattern) -> bool:
        if self.properties.target == "AUTO":
            figure = get_active_figure(context)
            return figure is not None and figure.world_type is find_world_for_pattern(pattern)
        return bool(self.properties.target == "ACTIVE")


class STRATALIFE_OT_import_pattern(_StartFromPatternOperator, ImportOperator):  # type: ignore[misc]
    bl_idname = "stratalife.import_pattern"
    bl_label = "Import Pattern"
    bl_description = "Start from a pattern file: RLE, a grid of cells, or a Life, macrocell, MCell or .vox file"

    filepath: filepath_property("The pattern file")  # type: ignore[valid-type]
    filter_glob: filter_glob_property(*_SUFFIXES)  # type: ignore[valid-type]
    target: _target_property()  # type: ignore[valid-type]
    chosen: bpy.props.BoolProperty(  # type: ignore[valid-type]
        name="Chosen", description="The file browser has been shown", options={"SKIP_SAVE", "HIDDEN"}
    )

    def invoke(self, context: Context, event: Event) -> OperatorResult:  # type: ignore[override]
        if self.filepath:
            # A file that was dropped on the viewport, or chosen in the browser.
            return TaskOperator.invoke(self, context, event)
        self.chosen = True
        return ImportOperator.invoke(self, context, event)

    def execute(self, context: Context) -> OperatorResult:
        if not self.chosen:
            return super().execute(context)
        # The file browser ends this operator when `execute` returns, so a second one runs the task in slices.
        operators: Any = bpy.ops
        try:
            status = operators.stratalife.import_pattern(
                "INVOKE_DEFAULT", True, filepath=self.filepath, target=self.target
            )
        except RuntimeError as error:
            self.report({"ERROR"}, extract_error_message(error))
            return {"CANCELLED"}
        return {"FINISHED"} if status == {"FINISHED"} else {"CANCELLED"}

    def read_pattern(self, context: Context) -> tuple[Pattern, str]:
        path = Path(bpy.path.abspath(self.filepath))
        return load_pattern(path), path.name


class STRATALIFE_OT_paste_pattern(_StartFromPatternOperator):
    bl_idname = "stratalife.paste_pattern"
    bl_label = "Paste Pattern"
    bl_description = "Start from the pattern on the clipboard"

    target: _target_property()  # type: ignore[valid-type]

    def read_pattern(self, context: Context) -> tuple[Pattern, str]:
        with prefix_errors("The clipboard"):
            return parse_pattern(context.window_manager.clipboard), "The clipboard"


class STRATALIFE_OT_start_from_library(_StartFromPatternOperator):
    bl_idname = "stratalife.start_from_library"
    bl_label = "Start From This"
    bl_description = "Start again with only this pattern, under the rule that it is made for"

    pattern: make_pattern_property()  # type: ignore[valid-type]
    target: _target_property()  # type: ignore[valid-type]

    def read_pattern(self, context: Context) -> tuple[Pattern, str]:
        return get_chosen_pattern(context, self.pattern), "The library's pattern"


class STRATALIFE_FH_pattern(bpy.types.FileHandler):
    """Imports a pattern file that is dropped on the 3D viewport."""

    bl_idname = "STRATALIFE_FH_pattern"
    bl_label = "Life Pattern"
    bl_import_operator = STRATALIFE_OT_import_pattern.bl_idname
    bl_file_extensions = ";".join(suffix for suffix in _SUFFIXES if suffix not in (".txt", ".csv"))

    @classmethod
    def poll_drop(cls, context: Context) -> bool:
        return context.area is not None and context.area.type == "VIEW_3D"


CLASSES = (
    STRATALIFE_OT_import_pattern,
    STRATALIFE_OT_paste_pattern,
    STRATALIFE_OT_start_from_library,
    STRATALIFE_FH_pattern,
)
