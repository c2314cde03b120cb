"""Stand-ins for the inputs that hold a material, an object or the like. Blender labels an empty input "ID"."""

from typing import Any

import bpy
from bpy.types import Context

from ...recipe.schema.recipe import SETTINGS, Setting
from ...recipe.schema.value_types import DataName
from ...scene.figure.figure import Figure
from .fields import get_property_name


def _make_slot_property(setting: Setting, kind: str) -> Any:
    """Return a property that hands what is chosen in it on to the input, and is then empty again."""
    name = get_property_name(setting.key)

    def hand_on(self: Any, context: Context) -> None:
        if chosen := getattr(self, name):
            setattr(self, name, None)
            Figure(self.id_data).inputs.set_object(setting, chosen)
            self.id_data.update_tag()

    return bpy.props.PointerProperty(
        type=getattr(bpy.types, kind.title()), name=setting.label, description=setting.tooltip, update=hand_on
    )


SLOT_PROPERTIES = {
    get_property_name(key): _make_slot_property(setting, setting.value_type.of)
    for key, setting in SETTINGS.items()
    if isinstance(setting.value_type, DataName)
}
