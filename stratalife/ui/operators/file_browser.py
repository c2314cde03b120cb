"""Base classes and properties for operators that ask for a file in Blender's file browser."""

from pathlib import Path
from typing import Any, ClassVar

import bpy
from bpy.types import Context, Event
from bpy_extras.io_utils import ExportHelper, ImportHelper

from .base import BaseOperator, OperatorResult


def filepath_property(description: str) -> Any:
    """Return a `filepath` that Blender does not remember, because an operator that has one skips the browser."""
    return bpy.props.StringProperty(name="File", description=description, subtype="FILE_PATH", options={"SKIP_SAVE"})


def filter_glob_property(*suffixes: str) -> Any:
    return bpy.props.StringProperty(
        name="Filter",
        description="The files that the browser lists",
        default=";".join(f"*{suffix}" for suffix in suffixes),
        options={"SKIP_SAVE", "HIDDEN"},
    )


def filter_type_property(file_type: str) -> Any:
    """Return a switch such as `filter_image` or `filter_folder`, which makes the browser list that type of file."""
    return bpy.props.BoolProperty(
        name=f"Filter {file_type.title()}",
        description=f"List {file_type} in the browser",
        default=True,
        options={"SKIP_SAVE", "HIDDEN"},
    )


def to_absolute_path(filepath: str) -> Path:
    """Return the path in full. It may be relative to the .blend file (`//`) or to the working folder."""
    return Path(bpy.path.abspath(filepath)).absolute()


# The stubs give the helpers' `invoke` and `check` no result, so mypy finds them at odds with those of `Operator`.
class ImportOperator(BaseOperator, ImportHelper):  # type: ignore[misc]
    """Opens the file browser, unless the caller has given a `filepath`."""

    def invoke(self, context: Context, event: Event) -> OperatorResult:  # type: ignore[override]
        if self.properties.filepath:
            return self.execute(context)
        ImportHelper.invoke(self, context, event)
        return {"RUNNING_MODAL"}


class ExportOperator(BaseOperator, ExportHelper):
    """Opens the file browser with a default name, unless the caller has given a `filepath`.

    The browser completes the suffix of a typed name. A `filepath` from a script is used as it is.
    """

    bl_options = set()
    suffixes: ClassVar[tuple[str, ...]]
    """The suffixes that the operator can write. The first is the default."""

    def get_default_stem(self, context: Context) -> str:
        """Return the name that the browser starts with, without its suffix."""
        raise NotImplementedError

    def get_suffixes(self, context: Context) -> tuple[str, ...]:
        return self.suffixes

    def invoke(self, context: Context, event: Event) -> OperatorResult:  # type: ignore[override]
        if self.properties.filepath:
            return self.execute(context)
        self.properties.filepath = self.get_default_stem(context) + self.get_suffixes(context)[0]
        ExportHelper.invoke(self, context, event)
        return {"RUNNING_MODAL"}

    def check(self, context: Context) -> bool:  # type: ignore[override]
        """Give the typed name the default suffix, unless it has a valid one. `ExportHelper` knows only one suffix."""
        suffixes = self.get_suffixes(context)
        if self.properties.filepath.lower().endswith(suffixes):
            return False
        self.filename_ext = suffixes[0]
        return bool(ExportHelper.check(self, context))
