"""Operators that start from a pattern: a file, a drop on the viewport, the clipboard or the library."""

from pathlib import Path
from typing import Any

import bpy

from ..errors import naming
from ..formats.pattern import Pattern
from ..formats.patterns import load_pattern, read_pattern
from ..recipe.importing import as_it_asks, starting_from, world_for
from ..scene.computing import Computed, computing
from ..scene.output import reported
from ..work import Work
from .base import path_property
from .context import active_figure
from .creating import add_figure, restart
from .drafts import Draft
from .library import chosen_pattern, pattern_property
from .working import LongOperator

_SUFFIXES = [".rle", ".rle3", ".cells", ".lif", ".life", ".mc", ".gz"]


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


class _FromPattern(LongOperator):
    """Subclasses write `read`."""

    needs_figure = False

    def read(self, context: Any) -> tuple[Pattern, str]:
        """The pattern, and what to call it in a message."""
        raise NotImplementedError

    def work(self, context: Any) -> Work[Computed]:
        pattern, source = self.read(context)
        figure, target = active_figure(context), self.properties.target
        self._into_active = target == "ACTIVE" or (target == "AUTO" and figure and figure.kind == world_for(pattern))
        if self._into_active:
            self.figure(context).check_editable()
        base = Draft(self.figure(context)).restarted() if self._into_active else as_it_asks(pattern)
        with naming(source):
            recipe, warnings = starting_from(base.updated({"run.changes": []}), pattern)
        self.warn(*warnings)
        return computing(recipe)

    def conclude(self, context: Any, result: Computed) -> None:
        if self._into_active:
            restart(context, self.figure(context), result)
        else:
            add_figure(self, context, result)


class ImportPattern(_FromPattern):
    bl_idname = "stratalife.import_pattern"
    bl_label = "Import Pattern"
    bl_description = "Start from a pattern file: RLE, plaintext, Life 1.05 or 1.06, macrocell or RLE3, gzipped or not"

    filepath: path_property("The pattern file")  # type: ignore[valid-type]
    target: _target_property()  # type: ignore[valid-type]
    chosen: bpy.props.BoolProperty(  # type: ignore[valid-type]
        name="Chosen", description="The file browser has been shown", options={"SKIP_SAVE", "HIDDEN"}
    )

    def invoke(self, context: Any, event: Any) -> Any:
        if self.filepath:
            return super().invoke(context, event)
        self.chosen = True
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def execute(self, context: Any) -> Any:
        if not self.chosen:
            return super().execute(context)
        # The file browser ends its operator when this returns, so the long work needs one of its own.
        operators: Any = bpy.ops
        try:
            outcome = operators.stratalife.import_pattern(
                "INVOKE_DEFAULT", True, filepath=self.filepath, target=self.target
            )
        except RuntimeError as error:
            self.report({"ERROR"}, reported(error))
            return {"CANCELLED"}
        return outcome if outcome == {"FINISHED"} else {"CANCELLED"}

    def read(self, context: Any) -> tuple[Pattern, str]:
        path = Path(bpy.path.abspath(self.filepath))
        return load_pattern(path), path.name


class PastePattern(_FromPattern):
    bl_idname = "stratalife.paste_pattern"
    bl_label = "Paste Pattern"
    bl_description = "Start from the pattern on the clipboard"

    target: _target_property()  # type: ignore[valid-type]

    def read(self, context: Any) -> tuple[Pattern, str]:
        with naming("The clipboard"):
            return read_pattern(context.window_manager.clipboard), "The clipboard"


class StartFromLibrary(_FromPattern):
    bl_idname = "stratalife.start_from_library"
    bl_label = "Start From It"
    bl_description = "Start again with only this pattern, under the rule that it is made for"

    pattern: pattern_property()  # type: ignore[valid-type]
    target: _target_property()  # type: ignore[valid-type]

    def read(self, context: Any) -> tuple[Pattern, str]:
        return chosen_pattern(context, self.pattern), "The library's pattern"


class PatternDrop(bpy.types.FileHandler):
    bl_idname = "STRATALIFE_FH_pattern"
    bl_label = "Life Pattern"
    bl_import_operator = ImportPattern.bl_idname
    bl_file_extensions = ";".join(_SUFFIXES)

    @classmethod
    def poll_drop(cls, context: Any) -> bool:
        return context.area is not None and context.area.type == "VIEW_3D"
