"""The rule editor's properties: the text and the switches are views of one rule."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import bpy

from ..engine.rule import BLOCK, MOST_STATES, Rule
from ..errors import StratalifeError
from ..formats.bounds import split_bounds
from ..formats.rules import write_rule
from .drafts import Draft
from .fields import draft_view

_COUNTS = range(len(BLOCK) + 1)


def _rule_text(draft: Draft) -> str:
    return str(draft["run.rule"]) if draft.rule_fault else write_rule(draft.rule, draft.figure.world.dimensions)


def _set_rule_text(draft: Draft, text: str) -> None:
    """Bounds in a pasted rule go to the World settings, which is where they are kept."""
    try:
        rule, bounds = split_bounds(text)
    except StratalifeError:
        rule, bounds = text, None
    if bounds and draft.figure.kind == "plane":
        draft["world.size"], draft["world.edges"] = bounds.size, "wrapped" if bounds.wrapped else "dead"
        text = rule
    draft["run.rule"] = text


def _of_rule(get: Callable[[Rule], Any], changed: Callable[[Any], dict[str, Any]], blank: Any) -> dict[str, Any]:
    def put(draft: Draft, value: Any) -> None:
        rule = replace(draft.rule, **changed(value)).trimmed()
        draft["run.rule"] = write_rule(rule, draft.figure.world.dimensions)

    return draft_view(lambda draft: get(draft.rule), put, blank)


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
        **draft_view(_rule_text, _set_rule_text, ""),
    ),
    "neighbourhood": _switches("Neighbour", "Count the cell at this place", "neighbourhood", BLOCK),
    "birth": _switches("Birth", "An empty cell with this many living neighbours comes alive", "birth", _COUNTS),
    "death": _switches("Death", "A living cell with this many living neighbours dies", "survival", _COUNTS, True),
    "decay": bpy.props.IntProperty(
        name="Decay States",
        description="For this many generations a cell that has died fades, and nothing can be born in its place",
        min=0,
        max=MOST_STATES - 2,
        **_of_rule(lambda rule: rule.states - 2, lambda value: {"states": value + 2}, 0),
    ),
}
