"""Adding changes to a recipe: new laws, and cells drawn or erased, from one generation on."""

from typing import Any

from ..engine.arrays import Ints
from .schema.recipe import Recipe
from .schema.run_settings import STEP_SETTING_TYPES
from .worlds.registry import make_world


def get_step_values_at(recipe: Recipe, generation: int) -> dict[str, Any]:
    """By setting key, the values that lead from this generation to the next."""
    values = {name: recipe[f"run.{name}"] for name in STEP_SETTING_TYPES}
    for change in sorted(recipe.run.changes, key=lambda change: change["generation"]):
        if change["generation"] <= generation:
            values |= {name: change[name] for name in STEP_SETTING_TYPES if name in change}
    return {f"run.{name}": value for name, value in values.items()}


def add_settings_change(recipe: Recipe, generation: int, values: dict[str, Any]) -> Recipe:
    """These values hold from the generation on, so later changes of the same settings go."""
    named = {key.removeprefix("run."): value for key, value in values.items()}
    kept = [
        {name: value for name, value in change.items() if name not in named or change["generation"] < generation}
        for change in recipe.run.changes
    ]
    if generation == 0:
        return _with_changes(recipe.updated(values), kept)
    return _with_changes(recipe, [*kept, {"generation": generation, **named}])


def add_drawing(recipe: Recipe, generation: int, cells: Ints, erase: bool = False) -> Recipe:
    change = {"generation": generation, "erased" if erase else "drawn": make_world(recipe).get_cell_names(cells)}
    return _with_changes(recipe, [*recipe.run.changes, change])


def remove_drawings(recipe: Recipe) -> Recipe:
    laws = [{name: each[name] for name in each if name not in ("drawn", "erased")} for each in recipe.run.changes]
    return _with_changes(recipe, laws)


def _with_changes(recipe: Recipe, changes: list[dict[str, Any]]) -> Recipe:
    """One change for each generation, in order, with later strokes over earlier ones."""
    merged: dict[int, dict[str, Any]] = {}
    for change in changes:
        earlier = merged.get(change["generation"], {})
        touched = {*change.get("drawn", ()), *change.get("erased", ())}
        cells = {
            name: [*(cell for cell in earlier.get(name, ()) if cell not in touched), *change.get(name, ())]
            for name in ("drawn", "erased")
        }
        merged[change["generation"]] = {
            name: value for name, value in (earlier | change | cells).items() if value != []
        }
    return recipe.updated({"run.changes": [merged[at] for at in sorted(merged) if len(merged[at]) > 1]})
