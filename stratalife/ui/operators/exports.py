"""Operators that save the present as a pattern or a mesh, and the counts as a table."""

from typing import Any

from ...files import MESH_SUFFIXES, check_output, replace_atomically
from ...formats.patterns.pattern import Pattern
from ...formats.patterns.pattern_files import reduce_to_format, save_pattern
from ...formats.patterns.rle import write_rle
from ...formats.tables import write_census_csv
from ...recipe.run import make_run
from ...recipe.starts.patterns import generation_to_pattern
from ...recipe.worlds.world_type import Feature
from ...scene.figure.figure import Figure
from ...scene.output.mesh_export import export_figures
from ..context import get_active_figure
from .base import BaseOperator, FileOperator, check_existing_property, path_property


def _rle_suffix(figure: Figure) -> str:
    return ".rle3" if figure.world.dimensions == 3 else ".rle"


class _FromPresent(BaseOperator):
    bl_options: set[Any] = set()

    @classmethod
    def poll(cls, context: Any) -> bool:
        if not super().poll(context):
            return False
        figure = get_active_figure(context)
        if figure and not figure.world_type.has(Feature.PATTERNS):
            cls.poll_message_set(f"No pattern format can hold a {figure.kind}")
            return False
        return True

    @staticmethod
    def present(figure: Figure) -> Pattern:
        return generation_to_pattern(make_run(figure.stored_recipe), figure.history(), figure.generation)


class STRATALIFE_OT_export_pattern(_FromPresent, FileOperator):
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


class STRATALIFE_OT_copy_pattern(_FromPresent):
    bl_idname = "stratalife.copy_pattern"
    bl_label = "Copy Pattern"
    bl_description = "Copy the present to the clipboard as RLE"

    def act(self, context: Any) -> None:
        pattern, warnings = reduce_to_format(self.present(self.figure(context)), _rle_suffix(self.figure(context)))
        context.window_manager.clipboard = write_rle(pattern)
        self.warn(*warnings)


class STRATALIFE_OT_export_census(FileOperator):
    bl_idname = "stratalife.export_census"
    bl_label = "Export Counts"
    bl_description = "Save the counts of every generation as CSV"
    bl_options: set[Any] = set()

    filepath: path_property("The .csv file")  # type: ignore[valid-type]
    check_existing: check_existing_property()  # type: ignore[valid-type]

    def suggested(self, context: Any) -> str:
        return "counts.csv"

    def act(self, context: Any) -> None:
        with replace_atomically(self.path) as partial:
            write_census_csv(self.figure(context).history(), partial)
        self.report({"INFO"}, f"Wrote {self.path.name}")


class STRATALIFE_OT_export_frame(FileOperator):
    bl_idname = "stratalife.export_frame"
    bl_label = "Export Frame"
    bl_description = "Save the present as a coloured mesh: .glb, .usdc or .ply"
    bl_options: set[Any] = set()

    filepath: path_property("The mesh to write")  # type: ignore[valid-type]
    check_existing: check_existing_property()  # type: ignore[valid-type]

    def suggested(self, context: Any) -> str:
        return f"generation-{self.figure(context).generation}.glb"

    def act(self, context: Any) -> None:
        check_output(self.path, *MESH_SUFFIXES)
        export_figures([self.figure(context)], self.path)
        self.report({"INFO"}, f"Wrote {self.path.name}")
