"""Settings that have been edited in the sidebar, but not yet applied to the figure."""

from typing import Any

from ...engine.rules.rule import Rule
from ...errors import StratalifeError
from ...formats.touches import NO_TOUCHES
from ...recipe.changes import get_step_values_at, remove_drawings
from ...recipe.run import parse_rule_setting
from ...recipe.schema.features import Feature
from ...recipe.schema.recipe import Recipe, get_setting
from ...recipe.schema.run_settings import STEP_SETTING_TYPES
from ...recipe.worlds.registry import get_sides
from ...scene.editing.presets import get_figure_preset
from ...scene.editing.runs import with_color_by
from ...scene.figure.figure import Figure
from ...scene.film.playing import get_unextended_values

_DRAFT_PROPERTY = "stratalife_draft"
STEP_SETTING_KEYS = [f"run.{name}" for name in STEP_SETTING_TYPES]


class Draft:
    """A figure's pending edits. Indexing by a setting's key gives the edited value, or else the current one.

    The edits are stored on the figure's object, so undo and saving cover them.
    """

    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        recipe = figure.stored_recipe
        self._current_values = get_step_values_at(recipe, figure.generation) | {"world.size": get_sides(recipe)}
        self._current_values |= get_unextended_values(figure)
        stored = figure.object.get(_DRAFT_PROPERTY)
        stored_edits = stored.to_dict() if stored else {}
        edits = {key: get_setting(key).read(value) for key, value in stored_edits.items()}
        self.edits = {key: value for key, value in edits.items() if not self._is_current(key, value)}

    def __getitem__(self, key: str) -> Any:
        return self.edits.get(key, self._get_current_value(key))

    def __setitem__(self, key: str, value: Any) -> None:
        self.edits[key] = get_setting(key).read(value)
        self.figure.object[_DRAFT_PROPERTY] = self.edits

    def discard(self, keys: list[str] | None = None) -> None:
        """Remove the stored edits of these settings, or all of them if none is given."""
        remaining = {key: value for key, value in self.edits.items() if key not in keys} if keys else {}
        self.figure.object[_DRAFT_PROPERTY] = remaining

    @property
    def step_edits(self) -> dict[str, Any]:
        """The edits that Commit can apply from the current generation on, without a restart."""
        return {key: value for key, value in self.edits.items() if key in STEP_SETTING_KEYS}

    @property
    def rule(self) -> Rule:
        """The edited rule, or the current rule while the edited text is invalid."""
        text = self._get_current_value("run.rule") if self.rule_error else self["run.rule"]
        return self._parse_rule(text)

    @property
    def rule_error(self) -> str | None:
        """Why the edited text is not a rule that the figure's world can run, or None if it is one."""
        try:
            self.figure.world.check_rule(self._parse_rule(self["run.rule"]))
        except StratalifeError as error:
            return str(error)
        return None

    def make_restart_recipe(self) -> Recipe:
        """Return the figure's recipe with the edits applied from generation 0, and with no picked cells.

        The changes at later generations stay. Drawn and erased cells are dropped if they have lost their meaning,
        because the cells are numbered differently or the kind of start is another.
        """
        figure = self.figure
        recipe = with_color_by(figure, figure.stored_recipe).updated(
            {**get_unextended_values(figure), **self.edits, "highlight.cells": []}
        )
        if figure.first_generation and not recipe.run.keep and "run.generations" not in self.edits:
            # Run has gone farther than fits in memory.
            recipe = recipe.updated({"run.generations": get_figure_preset(figure)[1].run.generations})
        is_resized = any(key.startswith("world.") for key in self.edits)
        is_renumbered = is_resized and not self.figure.world.has_coordinates
        if is_renumbered and recipe.start.kind == "net" and self.figure.world_type.has(Feature.FACES):
            # A surface's net lists faces by their numbers, so it cannot be stretched as a sphere's is.
            recipe = recipe.updated({"start.kind": "random", "start.pattern": ""})
        if is_resized:
            # Their cells have other numbers now. Update bakes them again.
            recipe = recipe.updated(
                {"run.influences": [table | {"cells": NO_TOUCHES} for table in recipe.run.influences]}
            )
        return remove_drawings(recipe) if is_renumbered or "start.kind" in self.edits else recipe

    def make_reseeded_recipe(self, seed: int) -> Recipe:
        """Return the recipe for a restart, with another seed."""
        return self.make_restart_recipe().updated({"run.seed": seed})

    def _get_current_value(self, key: str) -> Any:
        """Return the value that applies at the figure's generation, ignoring the edits."""
        return self._current_values[key] if key in self._current_values else self.figure.stored_recipe[key]

    def _is_current(self, key: str, value: Any) -> bool:
        if key != "run.rule":
            return bool(value == self._get_current_value(key))
        # One rule can be written in several ways, so compare the rules and not their texts.
        try:
            return self._parse_rule(value) == self._parse_rule(self._get_current_value(key))
        except StratalifeError:
            return False

    def _parse_rule(self, text: str) -> Rule:
        return parse_rule_setting(text, self.figure.world)
