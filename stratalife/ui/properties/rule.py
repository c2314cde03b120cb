"""The rule editor's properties: the text and the switches are views of one rule."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import bpy

from ...engine.rules.neighbourhoods import OFFSETS_3D
from ...engine.rules.rule import MAX_STATES
from ...engine.rules.totalistic import TotalisticRule, require_totalistic
from ...errors import StratalifeError
from ...formats.bounds import split_bounds
from ...recipe.worlds.world_type import Feature
from .draft import Draft
from .fields import make_draft_accessors

_COUNTS = range(len(OFFSETS_3D) + 1)


def _rule_text(draft: Draft) -> str:
    return str(draft["run.rule"]) if draft.rule_fault else draft.rule.to_text(draft.figure.world.dimensions)


def _set_rule_text(draft: Draft, text: str) -> None:
    """Bounds in a pasted rule go to the World settings, which is where they are kept."""
    try:
        rule, bounds = split_bounds(text)
    except StratalifeError:
        rule, bounds = text, None
    if bounds and draft.figure.world_type.has(Feature.RULE_BOUNDS):
        draft["world.size"], draft["world.edges"] = bounds.size, bounds.edges.name
        text = rule
    draft["run.rule"] = text


def _of_rule(
    get: Callable[[TotalisticRule], Any], changed: Callable[[Any], dict[str, Any]], blank: Any
) -> dict[str, Any]:
    def put(draft: Draft, value: Any) -> None:
        rule = replace(require_totalistic(draft.rule), **changed(value)).drop_impossible_counts()
        draft["run.rule"] = rule.to_text(draft.figure.world.dimensions)

    return make_draft_accessors(lambda draft: get(require_totalistic(draft.rule)), put, blank)


def _switches(label: str, tooltip: str, field: str, members: Any, inverted: bool = False) -> Any:
    """One switch for each possible member of a rule's set."""
    view = _of_rule(
        lambda rule: [(member in getattr(rule, field)) != inverted for member in members],
        lambda values: {field: frozenset(m for m, on in zip(members, values, strict=True) if on != inverted)},
        [False] * len(members),
    )
    return bpy.props.BoolVectorProperty(name=label, description=tooltip, size=len(members), **view)


RULE_FIELDS = {
    "rule": bpy.props.StringProperty(
        name="Rule",
        description="The rule as text, to copy, paste and share",
        **make_draft_accessors(_rule_text, _set_rule_text, ""),
    ),
    "neighbourhood": _switches("Neighbour", "Count the cell at this place", "neighbourhood", OFFSETS_3D),
    "birth": _switches("Birth", "An empty cell with this many living neighbours comes alive", "birth", _COUNTS),
    "death": _switches("Death", "A living cell with this many living neighbours dies", "survival", _COUNTS, True),
    "decay": bpy.props.IntProperty(
        name="Decay States",
        description="For this many generations a cell that has died fades, and nothing can be born in its place",
        min=0,
        max=MAX_STATES - 2,
        **_of_rule(lambda rule: rule.states - 2, lambda value: {"states": value + 2}, 0),
    ),
}
