"""Patterns in and out: files, drops on the viewport, the clipboard and the library."""

from pathlib import Path
from typing import Any

import bpy

from ..errors import naming
from ..files import replacing
from ..formats.pattern import Pattern
from ..formats.patterns import load_pattern, read_pattern, save_pattern, storable
from ..formats.rle import write_rle
from ..formats.tables import write_census
from ..recipe.importing import as_it_asks, pattern_at, starting_from, world_for
from ..recipe.running import run_of
from ..scene.computing import Computed, computing
from ..scene.figure import Figure
from ..scene.output import reported
from ..work import Work
from .base import FileOperator, LongOperator, Operator, active_figure, check_existing_property, path_property
from .creating import add_figure, restart
from .drafts import Draft
from .library import chosen_pattern, pattern_property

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


def _rle_suffix(figure: Figure) -> str:
    return ".rle3" if figure.kind == "volume" else ".rle"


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
        for warning in warnings:
            self.report({"WARNING"}, warning)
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


class _FromPresent(Operator):
    bl_options: set[Any] = set()

    @classmethod
    def poll(cls, context: Any) -> bool:
        if not super().poll(context):
            return False
        if getattr(active_figure(context), "kind", "") == "sphere":
            cls.poll_message_set("No pattern format can hold a sphere")
            return False
        return True

    @staticmethod
    def present(figure: Figure) -> Pattern:
        return pattern_at(run_of(figure.stored), figure.history(), figure.generation)


class ExportPattern(_FromPresent, FileOperator):
    bl_idname = "stratalife.export_pattern"
    bl_label = "Export Pattern"
    bl_description = "Save the present as RLE (.rle) or plaintext (.cells), or a volume's as RLE3 (.rle3)"

    filepath: path_property("The pattern file")  # type: ignore[valid-type]
    check_existing: check_existing_property()  # type: ignore[valid-type]

    def suggested(self, context: Any) -> str:
        figure = self.figure(context)
        return f"generation-{figure.generation}{_rle_suffix(figure)}"

    def act(self, context: Any) -> None:
        path = self.path
        for warning in save_pattern(self.present(self.figure(context)), path):
            self.report({"WARNING"}, warning)
        self.report({"INFO"}, f"Wrote {path.name}")


class CopyPattern(_FromPresent):
    bl_idname = "stratalife.copy_pattern"
    bl_label = "Copy Pattern"
    bl_description = "Copy the present to the clipboard as RLE"

    def act(self, context: Any) -> None:
        pattern, warnings = storable(self.present(self.figure(context)), _rle_suffix(self.figure(context)))
        context.window_manager.clipboard = write_rle(pattern)
        for warning in warnings:
            self.report({"WARNING"}, warning)


class ExportCensus(FileOperator):
    bl_idname = "stratalife.export_census"
    bl_label = "Export Counts"
    bl_description = "Save the counts of every generation as CSV"
    bl_options: set[Any] = set()

    filepath: path_property("The .csv file")  # type: ignore[valid-type]
    check_existing: check_existing_property()  # type: ignore[valid-type]

    def suggested(self, context: Any) -> str:
        return "counts.csv"

    def act(self, context: Any) -> None:
        with replacing(self.path) as partial:
            write_census(self.figure(context).history(), partial)
        self.report({"INFO"}, f"Wrote {self.path.name}")


class PatternDrop(bpy.types.FileHandler):
    bl_idname = "STRATALIFE_FH_pattern"
    bl_label = "Life Pattern"
    bl_import_operator = ImportPattern.bl_idname
    bl_file_extensions = ";".join(_SUFFIXES)

    @classmethod
    def poll_drop(cls, context: Any) -> bool:
        return context.area is not None and context.area.type == "VIEW_3D"
