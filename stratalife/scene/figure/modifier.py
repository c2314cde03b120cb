"""Giving a figure's object its modifier, or a newer tree in the one that it has."""

from typing import Any

from ...recipe.schema.recipe import Recipe
from .. import compat
from ..keyframes import move_fcurves
from ..nodes.builder.groups import is_ours
from ..worlds.lookup import get_display
from .inputs import CAMERA_INPUTS, HISTORY_INPUTS, PRESENT, ModifierInputs, list_input_settings

_NAME = "Stratalife"


def find_modifier(owner: Any) -> Any:
    return next((each for each in owner.modifiers if each.type == "NODES" and is_ours(each.node_group)), None)


def set_up_modifier(owner: Any, recipe: Recipe) -> None:
    """Put today's tree on the object. Inputs that it had keep their values and keys; the rest get the recipe's."""
    settings = list_input_settings(recipe.world.kind)
    values, paths = {declared: recipe[declared.key] for declared in settings}, {}
    if modifier := find_modifier(owner):
        old = ModifierInputs(modifier)
        values |= {declared: old[declared] for declared in [PRESENT, *HISTORY_INPUTS, *settings] if declared in old}
        paths = {compat.get_input_path(modifier, identifier): key for key, identifier in old.identifiers.items()}
    else:
        modifier = _new_modifier(owner)
    # Blender would carry values over by the inputs' numbers, which mean other things in another tree.
    modifier.node_group = None
    modifier.node_group = get_display(recipe.world.kind).tree.ensure()
    # In Edit Mode the records can then be selected.
    modifier.show_in_editmode = False
    new = ModifierInputs(modifier)
    for declared, value in values.items():
        new[declared] = value
    moved = {key: compat.get_input_path(modifier, identifier) for key, identifier in new.identifiers.items()}
    move_fcurves(owner, {path: moved.get(key) for path, key in paths.items()})


def _new_modifier(owner: Any) -> Any:
    """First in the stack, since it reads the history. One that has lost its tree is used again."""
    emptied = owner.modifiers.get(_NAME)
    if emptied and emptied.type == "NODES" and emptied.node_group is None:
        return emptied
    modifier = owner.modifiers.new(_NAME, "NODES")
    owner.modifiers.move(len(owner.modifiers) - 1, 0)
    return modifier


def add_camera_drivers(owner: Any, inputs: ModifierInputs) -> None:
    """Keep captions in the picture's corners. These drivers only copy a number, so they work with scripts off."""
    for path, fact in CAMERA_INPUTS.items():
        driver = owner.driver_add(inputs.path(fact)).driver
        driver.type = "SUM"
        variable = driver.variables[0] if driver.variables else driver.variables.new()
        variable.type = "CONTEXT_PROP"
        target = variable.targets[0]
        target.context_property, target.data_path = "ACTIVE_SCENE", path
        target.use_fallback_value, target.fallback_value = True, fact.default
