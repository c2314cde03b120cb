"""Adding changes to a recipe: new step settings, and cells drawn or erased, from one generation on."""

from collections.abc import Container
from typing import Any

from ..engine.arrays import Ints
from .schema.recipe import Recipe
from .schema.run_settings import STEP_SETTING_TYPES
from .worlds.registry import make_world

_DRAWING_KEYS = ("drawn", "erased")


def get_step_values_at(recipe: Recipe, generation: int) -> dict[str, Any]:
    """Return the step settings that lead from this generation to the next, by setting key."""
    values = {name: recipe[f"run.{name}"] for name in STEP_SETTING_TYPES}
    for change in sorted(recipe.run.changes, key=lambda change: change["generation"]):
        if change["generation"] <= generation:
            values |= {name: change[name] for name in STEP_SETTING_TYPES if name in change}
    return {f"run.{name}": value for name, value in values.items()}


def add_settings_change(recipe: Recipe, generation: int, values: dict[str, Any]) -> Recipe:
    """Return a recipe in which these values hold from a generation on. Later changes to them are removed."""
    values_by_name = {key.removeprefix("run."): value for key, value in values.items()}
    changes = [
        change if change["generation"] < generation else _omit_keys(change, values_by_name)
        for change in recipe.run.changes
    ]
    if generation == 0:
        return _replace_changes(recipe.updated(values), changes)
    return _replace_changes(recipe, [*changes, {"generation": generation, **values_by_name}])


def add_drawing(recipe: Recipe, generation: int, cells: Ints, erase: bool = False) -> Recipe:
    """Return a recipe in which these cells are drawn, or erased, in a generation."""
    change = {"generation": generation, "erased" if erase else "drawn": make_world(recipe).get_cell_names(cells)}
    return _replace_changes(recipe, [*recipe.run.changes, change])


def remove_drawings(recipe: Recipe) -> Recipe:
    """Return a recipe with no drawn or erased cells. Its changes of settings stay."""
    return _replace_changes(recipe, [_omit_keys(change, _DRAWING_KEYS) for change in recipe.run.changes])


def remove_rule_changes(recipe: Recipe) -> Recipe:
    """Return a recipe whose first rule holds throughout. Its drawings and its other changes stay."""
    return _replace_changes(recipe, [_omit_keys(change, ["rule"]) for change in recipe.run.changes])


def _omit_keys(change: dict[str, Any], keys: Container[str]) -> dict[str, Any]:
    return {key: value for key, value in change.items() if key not in keys}


def _replace_changes(recipe: Recipe, changes: list[dict[str, Any]]) -> Recipe:
    """Return a recipe with these changes, merged into one for each generation and sorted."""
    merged: dict[int, dict[str, Any]] = {}
    for change in changes:
        generation = change["generation"]
        merged[generation] = _merge_changes(merged.get(generation, {}), change)
    # A change that holds only its generation does nothing, so it is left out.
    return recipe.updated({"run.changes": [change for _, change in sorted(merged.items()) if len(change) > 1]})


def _merge_changes(earlier: dict[str, Any], later: dict[str, Any]) -> dict[str, Any]:
    """Return two changes of the same generation as one. The later wins for each setting and each cell."""
    later_cells = {*later.get("drawn", ()), *later.get("erased", ())}
    merged = earlier | later
    for key in _DRAWING_KEYS:
        earlier_cells = [cell for cell in earlier.get(key, ()) if cell not in later_cells]
        merged[key] = [*earlier_cells, *later.get(key, ())]
    return {key: value for key, value in merged.items() if value != []}
