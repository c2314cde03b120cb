"""Operators that save the present as a pattern or a mesh, and the counts as a table."""

from collections.abc import Sequence

from bpy.types import Context, Object

from ...files import MESH_SUFFIXES, check_output
from ...formats.patterns.pattern import Pattern
from ...formats.patterns.pattern_files import reduce_to_format, save_pattern
from ...formats.patterns.rle import write_rle
from ...formats.tables import HISTORY_SUFFIXES, list_history_files, save_census, save_history
from ...recipe.starts.patterns import generation_to_pattern, list_pattern_suffixes
from ...scene.export.export import ExportRequest, export_objects
from ...scene.figure.figure import Figure
from ...scene.figure.rendered import shows_figure
from ...tasks import run_task
from ..context import get_active_figure
from .base import BaseOperator, OperatorResult
from .file_browser import ExportOperator, filepath_property, filter_glob_property, to_absolute_path

_PATTERN_SUFFIXES = (".rle", ".cells", ".rle3", ".vox")


def _make_present_pattern(figure: Figure) -> Pattern:
    figure.check_present_held()
    return generation_to_pattern(figure.stored_recipe, figure.read_history(), figure.generation)


def _add_packed(suffixes: Sequence[str]) -> tuple[str, ...]:
    return (*suffixes, *(f"{suffix}.gz" for suffix in suffixes))


class STRATALIFE_OT_export_pattern(ExportOperator):
    bl_idname = "stratalife.export_pattern"
    bl_label = "Export Pattern"
    bl_description = "Save the present cells to start from again: .rle or .cells, or for a volume .rle3 or .vox"

    filepath: filepath_property("The pattern file")  # type: ignore[valid-type]
    filter_glob: filter_glob_property(*_add_packed(_PATTERN_SUFFIXES))  # type: ignore[valid-type]

    def get_default_stem(self, context: Context) -> str:
        return f"generation-{self.get_figure(context).generation}"

    def get_suffixes(self, context: Context) -> tuple[str, ...]:
        figure = get_active_figure(context)
        return _add_packed(list_pattern_suffixes(figure.world) if figure else _PATTERN_SUFFIXES)

    def execute(self, context: Context) -> OperatorResult:
        path = to_absolute_path(self.filepath)
        warnings = save_pattern(_make_present_pattern(self.get_figure(context)), path)
        self.report({"INFO"}, f"Wrote {path.name}")
        self.report_warnings(*warnings)
        return {"FINISHED"}


class STRATALIFE_OT_copy_pattern(BaseOperator):
    bl_idname = "stratalife.copy_pattern"
    bl_label = "Copy Pattern"
    bl_description = "Copy the present cells to the clipboard as RLE"
    bl_options = set()

    def execute(self, context: Context) -> OperatorResult:
        figure = self.get_figure(context)
        pattern, warnings = reduce_to_format(_make_present_pattern(figure), list_pattern_suffixes(figure.world)[0])
        context.window_manager.clipboard = write_rle(pattern)
        self.report_warnings(*warnings)
        return {"FINISHED"}


class STRATALIFE_OT_export_census(ExportOperator):
    bl_idname = "stratalife.export_census"
    bl_label = "Export Counts"
    bl_description = "Save the counts of every generation as CSV"
    suffixes = (".csv",)

    filepath: filepath_property("The .csv file")  # type: ignore[valid-type]
    filter_glob: filter_glob_property(*suffixes)  # type: ignore[valid-type]

    def get_default_stem(self, context: Context) -> str:
        return "counts"

    def execute(self, context: Context) -> OperatorResult:
        path = to_absolute_path(self.filepath)
        save_census(self.get_figure(context).read_history(), path)
        self.report({"INFO"}, f"Wrote {path.name}")
        return {"FINISHED"}


class STRATALIFE_OT_export_history(ExportOperator):
    bl_idname = "stratalife.export_history"
    bl_label = "Export Lineage"
    bl_description = "Save all cells and links as .csv tables, a .graphml graph or .npz arrays"
    suffixes = (".csv", *(suffix for suffix in HISTORY_SUFFIXES if suffix != ".csv"))

    filepath: filepath_property("The file to write")  # type: ignore[valid-type]
    filter_glob: filter_glob_property(*suffixes)  # type: ignore[valid-type]

    def get_default_stem(self, context: Context) -> str:
        return "lineage"

    def execute(self, context: Context) -> OperatorResult:
        path = to_absolute_path(self.filepath)
        save_history(self.get_figure(context).read_history(), path)
        self.report({"INFO"}, f"Wrote {' and '.join(each.name for each in list_history_files(path))}")
        return {"FINISHED"}


class STRATALIFE_OT_export_frame(ExportOperator):
    bl_idname = "stratalife.export_frame"
    bl_label = "Export Frame"
    bl_description = "Save this frame as a coloured mesh: .glb, .usdc, .abc or .ply. An .stl is the printable solid"
    needs_figure = False
    suffixes = MESH_SUFFIXES

    filepath: filepath_property("The mesh to write")  # type: ignore[valid-type]
    filter_glob: filter_glob_property(*suffixes)  # type: ignore[valid-type]

    @classmethod
    def poll(cls, context: Context) -> bool:
        if not shows_figure(_get_exported_object(context)):
            cls.poll_message_set("Select a Stratalife figure, or an instance of a collection that has one")
            return False
        return super().poll(context)

    def get_default_stem(self, context: Context) -> str:
        figure = get_active_figure(context)
        return f"generation-{figure.generation}" if figure else "figure"

    def execute(self, context: Context) -> OperatorResult:
        _export_active(self, context)
        return {"FINISHED"}


class STRATALIFE_OT_export_solid(ExportOperator):
    bl_idname = "stratalife.export_solid"
    bl_label = "Export Solid"
    bl_description = "Save the printable solid as an .stl, in millimetres"
    suffixes = (".stl",)

    filepath: filepath_property("The .stl file")  # type: ignore[valid-type]
    filter_glob: filter_glob_property(*suffixes)  # type: ignore[valid-type]

    def get_default_stem(self, context: Context) -> str:
        return "solid"

    def execute(self, context: Context) -> OperatorResult:
        _export_active(self, context)
        return {"FINISHED"}


def _get_exported_object(context: Context) -> Object:
    figure = get_active_figure(context)
    return figure.object if figure else context.view_layer.objects.active


def _export_active(operator: ExportOperator, context: Context) -> None:
    path = to_absolute_path(operator.properties.filepath)
    check_output(path, *operator.suffixes)
    notes: list[str] = []
    run_task(export_objects([_get_exported_object(context)], ExportRequest(path), notes.append))
    operator.report({"INFO"}, " ".join([f"Wrote {path.name}.", *notes]))


CLASSES = (
    STRATALIFE_OT_export_pattern,
    STRATALIFE_OT_copy_pattern,
    STRATALIFE_OT_export_census,
    STRATALIFE_OT_export_history,
    STRATALIFE_OT_export_frame,
    STRATALIFE_OT_export_solid,
)
