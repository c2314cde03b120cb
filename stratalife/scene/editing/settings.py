"""Writing the settings that a figure keeps on its object and in its modifier."""

from collections.abc import Collection

from ...recipe.schema.recipe import Recipe, get_setting
from ...recipe.schema.toml import write_recipe
from ..blender.ownership import Ledger
from ..figure.figure import OBJECT_SETTING_KEYS, OBJECT_SETTINGS, Figure
from ..storage.inputs import CAPTION_KEYS, list_input_settings
from .fonts import set_font
from .modifier import add_camera_drivers, set_up_modifier


def write_settings(figure: Figure, recipe: Recipe, keys: Collection[str]) -> None:
    """Give the figure the recipe's values of these inputs, all its object settings, and what follows from them."""
    inputs = figure.inputs
    changed = [
        each for each in list_input_settings(figure.kind) if each.key in keys and inputs[each] != recipe[each.key]
    ]
    has_captions = any(recipe[key] for key in CAPTION_KEYS)
    # An outdated figure keeps its picture, unless it is given a setting that its tree lacks.
    if not all(setting in inputs for setting in changed):
        set_up_modifier(figure.object, recipe)
        inputs = figure.inputs
    for setting in changed:
        inputs[setting] = recipe[setting.key]

    figure.object[OBJECT_SETTINGS] = write_recipe(recipe, map(get_setting, OBJECT_SETTING_KEYS))
    casts_shadow = recipe.look.finish == "lit" or (recipe.look.finish == "glow" and "look.body" in inputs)
    Ledger(figure.object).write_unless_theirs("visible_shadow", casts_shadow, True)
    set_font(inputs.modifier, recipe.film.font)
    if has_captions:
        add_camera_drivers(figure.object, inputs)
