"""Operators that save the present as a pattern or a mesh, and the counts as a table."""

from typing import Any

from ..files import MESHES, check_output, replacing
from ..formats.pattern import Pattern
from ..formats.patterns import save_pattern, storable
from ..formats.rle import write_rle
from ..formats.tables import write_census
from ..recipe.importing import pattern_at
from ..recipe.running import run_of
from ..scene.exporting import export_figures
from ..scene.figure import Figure
from .base import FileOperator, Operator, check_existing_property, path_property
from .context import active_figure


def _rle_suffix(figure: Figure) -> str:
    return ".rle3" if figure.kind == "volume" else ".rle"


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
        self.warn(*save_pattern(self.present(self.figure(context)), path))
        self.report({"INFO"}, f"Wrote {path.name}")


class CopyPattern(_FromPresent):
    bl_idname = "stratalife.copy_pattern"
    bl_label = "Copy Pattern"
    bl_description = "Copy the present to the clipboard as RLE"

    def act(self, context: Any) -> None:
        pattern, warnings = storable(self.present(self.figure(context)), _rle_suffix(self.figure(context)))
        context.window_manager.clipboard = write_rle(pattern)
        self.warn(*warnings)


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


class ExportFrame(FileOperator):
    bl_idname = "stratalife.export_frame"
    bl_label = "Export Frame"
    bl_description = "Save the present as a coloured mesh: .glb, .usdc or .ply"
    bl_options: set[Any] = set()

    filepath: path_property("The mesh to write")  # type: ignore[valid-type]
    check_existing: check_existing_property()  # type: ignore[valid-type]

    def suggested(self, context: Any) -> str:
        return f"generation-{self.figure(context).generation}.glb"

    def act(self, context: Any) -> None:
        check_output(self.path, *MESHES)
        export_figures([self.figure(context)], self.path)
        self.report({"INFO"}, f"Wrote {self.path.name}")
