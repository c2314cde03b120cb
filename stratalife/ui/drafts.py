"""Settings that have been edited in the sidebar, and that the figure has not been run with yet."""

from typing import Any

from ..engine.rule import Rule
from ..errors import StratalifeError
from ..recipe.changes import laws_in_force, without_drawings
from ..recipe.running import rule_of
from ..recipe.schema import Recipe, setting
from ..recipe.sections.run import LAW_KINDS
from ..recipe.worlds import sides_of
from ..scene.figure import Figure

_DRAFT = "stratalife_draft"
LAW_KEYS = [f"run.{name}" for name in LAW_KINDS]


class Draft:
    """It lives on the figure's object, so undo and saving cover it."""

    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        stored = figure.stored
        self._in_force = laws_in_force(stored, figure.generation) | {"world.size": sides_of(stored)}
        kept = figure.object.get(_DRAFT)
        edits = {key: setting(key).read(value) for key, value in (kept.to_dict() if kept else {}).items()}
        self.edits = {key: value for key, value in edits.items() if not self._is_current(key, value)}

    def __getitem__(self, key: str) -> Any:
        return self.edits.get(key, self._current(key))

    def __setitem__(self, key: str, value: Any) -> None:
        self.edits[key] = setting(key).read(value)
        self.figure.object[_DRAFT] = self.edits

    def discard(self, keys: list[str] | None = None) -> None:
        self.figure.object[_DRAFT] = {key: value for key, value in self.edits.items() if keys and key not in keys}

    @property
    def laws(self) -> dict[str, Any]:
        """The edits that Commit can apply from the present on."""
        return {key: value for key, value in self.edits.items() if key in LAW_KEYS}

    @property
    def rule(self) -> Rule:
        """The rule being edited. While its text is not a rule, the one in force."""
        text = self._current("run.rule") if self.rule_fault else self["run.rule"]
        return self._read(text)

    @property
    def rule_fault(self) -> str | None:
        try:
            self.figure.world.check(self._read(self["run.rule"]))
        except StratalifeError as error:
            return str(error)
        return None

    def restarted(self) -> Recipe:
        """The figure's recipe with these edits from generation 0. Its changes stay, where they still have a meaning."""
        recipe = self.figure.stored.updated({**self.edits, "highlight.cells": []})
        renumbered = self.figure.kind == "sphere" and "world.size" in self.edits
        return without_drawings(recipe) if renumbered or "start.kind" in self.edits else recipe

    def reseeded(self, seed: int) -> Recipe:
        return self.restarted().updated({"run.seed": seed})

    def afresh(self, seed: int) -> Recipe:
        """A new start under the laws on show, with no changes."""
        values, start = {key: self[key] for key in LAW_KEYS}, self.edits.get("start.kind", "random")
        return self.restarted().updated({**values, "run.seed": seed, "run.changes": [], "start.kind": start})

    def _current(self, key: str) -> Any:
        return self._in_force[key] if key in self._in_force else self.figure.stored[key]

    def _is_current(self, key: str, value: Any) -> bool:
        try:
            if key == "run.rule":
                return self._read(value) == self._read(self._current(key))
        except StratalifeError:
            return False
        return bool(value == self._current(key))

    def _read(self, text: str) -> Rule:
        return rule_of(text, self.figure.world.dimensions)
