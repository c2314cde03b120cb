"""The add-on's preferences."""

from typing import Any

import bpy
from bpy.types import Context

from ..recipe.spans import DEFAULT_BUDGET, MEGABYTE


class Preferences(bpy.types.AddonPreferences):
    # In an extension this module is bl_ext.<repository>.stratalife.stratalife.ui.preferences.
    bl_idname = __name__.rsplit(".", 3)[0]

    memory_budget: bpy.props.IntProperty(  # type: ignore[valid-type]
        name="Memory Budget (MB)",
        description=(
            "When a figure's history grows past this, Run lets the oldest generations go. They can be computed again. "
            "A larger budget holds a longer past, and makes Run pause for longer"
        ),
        default=DEFAULT_BUDGET // MEGABYTE,
        min=1,
        soft_max=1000,
    )

    starts_playing: bpy.props.BoolProperty(  # type: ignore[valid-type]
        name="Play New Figures",
        description=(
            "In a fresh scene, the first figure switches the viewport to Material Preview, starts growing, "
            "and takes up the Trace Ancestry tool. A new 3D figure runs in any scene"
        ),
        default=True,
    )

    def draw(self, context: Context) -> None:
        self.layout.use_property_split = True
        self.layout.prop(self, "starts_playing")
        self.layout.prop(self, "memory_budget")


def get_memory_budget(context: Context) -> int:
    """Return the budget in bytes. Outside an extension there are no preferences, and it is the default."""
    addon: Any = context.preferences.addons.get(Preferences.bl_idname)
    return addon.preferences.memory_budget * MEGABYTE if addon else DEFAULT_BUDGET


def should_play_new_figures(context: Context) -> bool:
    addon: Any = context.preferences.addons.get(Preferences.bl_idname)
    return bool(addon and addon.preferences.starts_playing) and not bpy.app.background
