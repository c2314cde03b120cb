"""Making Blender properties from the schema's settings, and connecting them to a figure's draft."""

import textwrap
from collections.abc import Callable
from typing import Any, cast

import bpy
from bpy.types import Object, PropertyGroup

from ...errors import StratalifeError, warn_user
from ...recipe.schema import value_types
from ...recipe.schema.recipe import Setting
from ...scene.editing.change import change_figure
from ...scene.figure.figure import Figure
from ...scene.migrations import migrate_file
from .draft import Draft

_PERCENTAGE_KEYS = {"run.spontaneous"}
_OPTION_LABELS = {
    "picture": "Image",
    "net": "Saved Cells",
    "bpm": "BPM",
    "ping-pong": "Ping-Pong",
    "in-and-out": "In and Out",
}
_SOFT_MAXIMA = {
    "run.spontaneous": 2,
    "run.generations": 1000,
    "run.keep": 1000,
    "playback.speed": 30,
    "start.region": 100,
    "start.scale": 2,
    "playback.duration": 60,
    **dict.fromkeys(["playback.lead_in", "playback.hold", "playback.lead_out"], 16),
    "playback.hold_start": 10,
    "playback.hold_end": 10,
    "playback.per_beat": 16,
    "print.size": 300,
    "print.wire": 5,
    "print.generations": 60,
}


def get_property_name(key: str) -> str:
    return key.replace(".", "_")


def get_display_scale(key: str) -> int:
    """Return what the sidebar multiplies a setting's value by: 100 for a percentage, or else 1."""
    return 100 if key in _PERCENTAGE_KEYS else 1


def make_setting_property(setting: Setting, **options: Any) -> Any:
    """Return a Blender property with a setting's label, tooltip, range and default."""
    value_type = setting.value_type
    options |= {"name": setting.label, "description": setting.tooltip}
    if isinstance(value_type, value_types.Choice):
        return bpy.props.EnumProperty(
            items=[
                (option, _OPTION_LABELS.get(option, option.replace("-", " ").title()), "")
                for option in value_type.options
            ],
            **options,
        )

    assert isinstance(value_type, value_types.Number | value_types.Integer)
    scale = get_display_scale(setting.key)
    options |= {"default": setting.default * scale, "min": value_type.low * scale, "max": value_type.high * scale}
    options["soft_max"] = _SOFT_MAXIMA.get(setting.key, options["max"])
    if isinstance(value_type, value_types.Integer):
        return bpy.props.IntProperty(**options)

    if setting.key in _PERCENTAGE_KEYS:
        options["subtype"] = "PERCENTAGE"
    elif (value_type.low, value_type.high) == (0, 1):
        options["subtype"] = "FACTOR"
    return bpy.props.FloatProperty(precision=2, **options)


def make_draft_accessors(
    read: Callable[[Draft], Any], write: Callable[[Draft, Any], None], fallback: Any
) -> dict[str, Any]:
    """Return the `bpy.props` arguments for a property that stores nothing, and reads and writes through the draft.

    On an object that is not a figure, the property reads as `fallback`.
    """

    def get_draft(group: PropertyGroup) -> Draft:
        return Draft(Figure(cast(Object, group.id_data)))

    def get_value(group: PropertyGroup) -> Any:
        try:
            return read(get_draft(group))
        except StratalifeError:
            return fallback

    def set_value(group: PropertyGroup, value: Any) -> None:
        migrate_file()
        write(get_draft(group), value)

    # Empty options leave out ANIMATABLE, which Blender sets by default.
    return {"get": get_value, "set": set_value, "options": set()}


def apply_settings(draft: Draft, values: dict[str, Any]) -> None:
    try:
        # In a window, a long run would freeze it. The handlers then begin that as a task that can be cancelled.
        change_figure(draft.figure, values, may_run=bpy.app.background)
    except StratalifeError as error:
        _show_error(str(error))


def _show_error(message: str) -> None:
    """Say in a popup why an edit was not made, since a property cannot report an error."""

    def draw(menu: Any, _context: Any) -> None:
        for line in textwrap.wrap(message, 70):
            menu.layout.label(text=line, translate=False)

    if bpy.app.background:
        warn_user(message)
    else:
        bpy.context.window_manager.popup_menu(draw, title="Not Changed", icon="ERROR")
