"""Adding a figure's Geometry Nodes modifier, and updating its tree."""

from typing import cast

from bpy.types import FCurve, Modifier, NodesModifier, NodeTree, Object

from ...errors import warn_user
from ...recipe.schema.recipe import Recipe
from ...recipe.schema.value_types import Color, DataName
from ..blender import compat
from ..blender.keyframes import find_driver, find_fcurve, move_fcurves
from ..blender.ownership import is_editable
from ..blender.untyped import get_animation_data
from ..nodes.builder.parts import Fingerprints
from ..storage.inputs import (
    CAMERA_INPUTS,
    CUE_INPUTS,
    HIDDEN_INPUTS,
    HISTORY_INPUTS,
    OBJECT_INPUTS,
    PACE,
    PRESENT,
    SHOT_INPUTS,
    ModifierInputs,
    find_modifier,
    list_input_settings,
)
from ..worlds.registry import get_display
from ..worlds.tree_cache import ensure_tree

_MODIFIER_NAME = "Stratalife"


def set_up_modifier(owner: Object, recipe: Recipe) -> None:
    """Give the object a modifier with this version's tree. One that it has already stays, with the user's edits.

    Inputs that it already had keep their values and keys. The others get the recipe's values.
    """
    tree_type = get_display(recipe.world.kind).tree
    modifier = find_modifier(owner)
    if modifier and tree_type.can_draw_with(modifier.node_group):
        return
    tree = ensure_tree(recipe.world.kind)

    settings = list_input_settings(recipe.world.kind)
    # Blender 5 remembers values by the inputs' numbers even without a tree, so every input is set.
    values = {setting: setting.default for setting in [PRESENT, *HIDDEN_INPUTS]}
    values |= {setting: recipe[setting.key] for setting in settings}
    values[PACE] = recipe.playback.speed * (-1 if recipe.playback.mode == "reverse" else 1)
    exact_values = {}
    keys_by_old_path = {}
    if modifier:
        old_inputs = ModifierInputs(modifier)
        for setting in filter(
            old_inputs.__contains__, [PRESENT, *HISTORY_INPUTS, *SHOT_INPUTS, *CUE_INPUTS, *OBJECT_INPUTS, *settings]
        ):
            values[setting] = old_inputs[setting]
            # A name can belong to a linked and a local data-block, and a hex code rounds a colour.
            if isinstance(setting.value_type, DataName | Color):
                value = compat.get_input(modifier, old_inputs.identifiers[setting.key])
                exact_values[setting.key] = tuple(value) if isinstance(setting.value_type, Color) else value
        keys_by_old_path = {
            compat.get_input_path(modifier, identifier): key for key, identifier in old_inputs.identifiers.items()
        }
        _keep_if_edited(modifier.node_group)
    else:
        modifier = _add_modifier(owner)

    # Blender would carry values over by the inputs' numbers, which mean other things in another tree.
    modifier.node_group = None
    modifier.node_group = tree

    new_inputs = ModifierInputs(modifier)
    for setting, value in values.items():
        if setting in new_inputs:
            new_inputs[setting] = value
    for key, value in exact_values.items():
        if key in new_inputs.identifiers:
            compat.set_input(modifier, new_inputs.identifiers[key], value)
    new_paths = {key: compat.get_input_path(modifier, identifier) for key, identifier in new_inputs.identifiers.items()}
    move_fcurves(owner, {path: new_paths.get(key) for path, key in keys_by_old_path.items()})
    if has_camera_drivers(owner, new_inputs):
        add_camera_drivers(owner, new_inputs)


def _keep_if_edited(tree: NodeTree) -> None:
    """Keep a tree that is being replaced in the file, if the user has edited it."""
    if is_editable(tree) and Fingerprints().is_edited(tree):
        tree.use_fake_user = True
        warn_user(f"The figure has new nodes. The ones that you edited stay in the file, as {tree.name}.")


def _add_modifier(owner: Object) -> NodesModifier:
    """Add a modifier at the top of the stack, since it reads the history. Reuse one that has lost its tree."""
    existing: Modifier | None = owner.modifiers.get(_MODIFIER_NAME)
    if isinstance(existing, NodesModifier) and existing.node_group is None:
        return existing
    modifier = cast(NodesModifier, owner.modifiers.new(_MODIFIER_NAME, "NODES"))
    # With the modifier off in Edit Mode, the user can select records there.
    modifier.show_in_editmode = False
    owner.modifiers.move(len(owner.modifiers) - 1, 0)
    return modifier


def has_camera_drivers(owner: Object, inputs: ModifierInputs) -> bool:
    lens = CAMERA_INPUTS["camera.data.lens"]
    return lens in inputs and find_driver(owner, inputs.get_path(lens)) is not None


def add_camera_drivers(owner: Object, inputs: ModifierInputs) -> None:
    """Drive the inputs that keep captions in the picture's corners, except those that are driven or keyed already.

    The drivers only copy a number, so they work when Python scripts are turned off.
    """
    for path, setting in CAMERA_INPUTS.items():
        if setting not in inputs:
            continue
        input_path = inputs.get_path(setting)
        animation = get_animation_data(owner)
        if animation and (animation.drivers.find(input_path) or find_fcurve(owner, input_path)):
            continue
        driver = cast(FCurve, owner.driver_add(input_path)).driver
        driver.type = "SUM"
        variable = driver.variables.new()
        variable.type = "CONTEXT_PROP"
        target = variable.targets[0]
        target.context_property = "ACTIVE_SCENE"
        target.data_path = path
        target.use_fallback_value = True
        target.fallback_value = setting.default
