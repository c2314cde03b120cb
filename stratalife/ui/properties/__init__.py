"""The properties that the sidebar edits."""

from typing import Any, cast

from bpy.types import Object, WindowManager


def get_properties(owner: Object | WindowManager) -> Any:
    """Return an object's `FigureProperties`, or the window manager's `WindowManagerProperties`."""
    # The attribute is added when the extension is registered, so the stubs lack it.
    return cast(Any, owner).stratalife
