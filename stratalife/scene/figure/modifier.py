"""Adding a figure's Geometry Nodes modifier, and updating its tree."""

from typing import cast

from bpy.types import FCurve, Modifier, NodesModifier, Object

from ...recipe.schema.recipe import Recipe
from .. import compat
from ..keyframes import move_fcurves
from ..nodes.builder.groups import is_ours
from ..worlds.lookup import get_display
from .inputs import CAMERA_INPUTS, HISTORY_INPUTS, PRESENT, ModifierInputs, list_input_settings

_MODIFIER_NAME = "Stratalife"


def find_modifier(owner: Object) -> NodesModifier | None:
    """Return the object's Stratalife modifier, whatever it is named."""
    for modifier in owner.modifiers:
        if isinstance(modifier, NodesModifier) and is_ours(modifier.node_group):
            return modifier
    return None


def set_up_modifier(owner: Object, recipe: Recipe) -> None:
    """Give the object a modifier with this version's tree.

    Inputs that it already had keep their values and keys. The others get the recipe's values.
    """
    settings = list_input_settings(recipe.world.kind)
    values = {setting: recipe[setting.key] for setting in settings}
    keys_by_old_path = {}
    if modifier := find_modifier(owner):
        old_inputs = ModifierInputs(modifier)
        values |= {
            setting: old_inputs[setting] for setting in [PRESENT, *HISTORY_INPUTS, *settings] if setting in old_inputs
        }
        keys_by_old_path = {
            compat.get_input_path(modifier, identifier): key for key, identifier in old_inputs.identifiers.items()
        }
    else:
        modifier = _add_modifier(owner)

    # Blender would carry values over by the inputs' numbers, which mean other things in another tree.
    modifier.node_group = None
    modifier.node_group = get_display(recipe.world.kind).tree.ensure()
    # With the modifier off in Edit Mode, the user can select records there.
    modifier.show_in_editmode = False

    new_inputs = ModifierInputs(modifier)
    for setting, value in values.items():
        new_inputs[setting] = value
    new_paths = {key: compat.get_input_path(modifier, identifier) for key, identifier in new_inputs.identifiers.items()}
    move_fcurves(owner, {path: new_paths.get(key) for path, key in keys_by_old_path.items()})


def _add_modifier(owner: Object) -> NodesModifier:
    """Add a modifier at the top of the stack, since it reads the history. Reuse one that has lost its tree."""
    existing: Modifier | None = owner.modifiers.get(_MODIFIER_NAME)
    if isinstance(existing, NodesModifier) and existing.node_group is None:
        return existing
    modifier = cast(NodesModifier, owner.modifiers.new(_MODIFIER_NAME, "NODES"))
    owner.modifiers.move(len(owner.modifiers) - 1, 0)
    return modifier


def add_camera_drivers(owner: Object, inputs: ModifierInputs) -> None:
    """Drive the inputs that keep captions in the picture's corners.

    The drivers only copy a number, so they work when Python scripts are turned off.
    """
    for path, setting in CAMERA_INPUTS.items():
        driver = cast(FCurve, owner.driver_add(inputs.get_path(setting))).driver
        driver.type = "SUM"
        variable = driver.variables[0] if driver.variables else driver.variables.new()
        variable.type = "CONTEXT_PROP"
        target = variable.targets[0]
        target.context_property = "ACTIVE_SCENE"
        target.data_path = path
        target.use_fallback_value = True
        target.fallback_value = setting.default
