"""Settings that have been edited in the sidebar, and that the figure has not been run with yet."""

from typing import Any

from ...engine.rules.rule import Rule
from ...errors import StratalifeError
from ...recipe.changes import get_step_values_at, remove_drawings
from ...recipe.run import parse_rule_setting
from ...recipe.schema.recipe import Recipe, get_setting
from ...recipe.schema.run_settings import STEP_SETTING_TYPES
from ...recipe.worlds.registry import get_sides
from ...scene.figure.figure import Figure

_DRAFT = "stratalife_draft"
STEP_SETTING_KEYS = [f"run.{name}" for name in STEP_SETTING_TYPES]


class Draft:
    """It lives on the figure's object, so undo and saving cover it."""

    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        stored = figure.stored_recipe
        self._in_force = get_step_values_at(stored, figure.generation) | {"world.size": get_sides(stored)}
        kept = figure.object.get(_DRAFT)
        edits = {key: get_setting(key).read(value) for key, value in (kept.to_dict() if kept else {}).items()}
        self.edits = {key: value for key, value in edits.items() if not self._is_current(key, value)}

    def __getitem__(self, key: str) -> Any:
        return self.edits.get(key, self._current(key))

    def __setitem__(self, key: str, value: Any) -> None:
        self.edits[key] = get_setting(key).read(value)
        self.figure.object[_DRAFT] = self.edits

    def discard(self, keys: list[str] | None = None) -> None:
        self.figure.object[_DRAFT] = {key: value for key, value in self.edits.items() if keys and key not in keys}

    @property
    def laws(self) -> dict[str, Any]:
        """The edits that Commit can apply from the present on."""
        return {key: value for key, value in self.edits.items() if key in STEP_SETTING_KEYS}

    @property
    def rule(self) -> Rule:
        """The rule being edited. While its text is not a rule, the one in force."""
        text = self._current("run.rule") if self.rule_fault else self["run.rule"]
        return self._read(text)

    @property
    def rule_fault(self) -> str | None:
        try:
            self.figure.world.check_rule(self._read(self["run.rule"]))
        except StratalifeError as error:
            return str(error)
        return None

    def restarted(self) -> Recipe:
        """The figure's recipe with these edits from generation 0. Its changes stay, where they still have a meaning."""
        recipe = self.figure.stored_recipe.updated({**self.edits, "highlight.cells": []})
        renumbered = not self.figure.world.has_coordinates and "world.size" in self.edits
        return remove_drawings(recipe) if renumbered or "start.kind" in self.edits else recipe

    def reseeded(self, seed: int) -> Recipe:
        return self.restarted().updated({"run.seed": seed})

    def afresh(self, seed: int) -> Recipe:
        """A new start under the laws on show, with no changes."""
        values, start = {key: self[key] for key in STEP_SETTING_KEYS}, self.edits.get("start.kind", "random")
        return self.restarted().updated({**values, "run.seed": seed, "run.changes": [], "start.kind": start})

    def _current(self, key: str) -> Any:
        return self._in_force[key] if key in self._in_force else self.figure.stored_recipe[key]

    def _is_current(self, key: str, value: Any) -> bool:
        try:
            if key == "run.rule":
                return self._read(value) == self._read(self._current(key))
        except StratalifeError:
            return False
        return bool(value == self._current(key))

    def _read(self, text: str) -> Rule:
        return parse_rule_setting(text, self.figure.world.dimensions)
