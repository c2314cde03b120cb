"""The rule editor's properties: the text and the toggles all read and write the draft's rule."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import bpy

from ...engine.rules.neighbourhoods import OFFSETS_3D
from ...engine.rules.non_totalistic import apply_counts, to_totalistic
from ...engine.rules.rule import MAX_STATES
from ...engine.rules.totalistic import TotalisticRule
from ...errors import StratalifeError
from ...formats.bounds import split_bounds
from ...recipe.run import list_bounds_settings
from ...recipe.schema.features import Feature
from .draft import Draft
from .fields import make_draft_accessors

_NEIGHBOUR_COUNTS = range(len(OFFSETS_3D) + 1)


def _get_rule_text(draft: Draft) -> str:
    """Return the rule in its standard notation, or the text as typed if that is not a valid rule."""
    return str(draft["run.rule"]) if draft.rule_error else draft.rule.to_text(draft.figure.world.dimensions)


def _set_rule_text(draft: Draft, text: str) -> None:
    """Store the text as the draft's rule. Bounds in it, such as :T20,20, become the world's size and edges."""
    try:
        rule, bounds = split_bounds(text)
    except StratalifeError:
        # Invalid text is stored too, so that the panel can say what is wrong with it.
        draft["run.rule"] = text
        return
    if bounds and draft.figure.world_type.has(Feature.RULE_BOUNDS):
        for key, value in list_bounds_settings(bounds, draft["world.size"]).items():
            draft[key] = value
        text = rule
    draft["run.rule"] = text


def _make_rule_accessors(
    read: Callable[[TotalisticRule], Any], to_fields: Callable[[Any], dict[str, Any]], fallback: Any
) -> dict[str, Any]:
    """Return the accessors for a part of the rule. `to_fields` turns a new value into the rule's changed fields."""

    def write(draft: Draft, value: Any) -> None:
        edited = replace(to_totalistic(draft.rule), **to_fields(value)).drop_impossible_counts()
        draft["run.rule"] = apply_counts(draft.rule, edited).to_text(draft.figure.world.dimensions)

    return make_draft_accessors(lambda draft: read(to_totalistic(draft.rule)), write, fallback)


def _make_toggles_property(
    label: str, tooltip: str, field: str, members: Sequence[object], inverted: bool = False
) -> Any:
    """Return an array property with a toggle for each possible member of the set in one of the rule's fields.

    A toggle is on if its member is in the set, or, with `inverted`, if it is not.
    """

    def read(rule: TotalisticRule) -> list[bool]:
        return [(member in getattr(rule, field)) != inverted for member in members]

    def to_fields(toggles: Sequence[bool]) -> dict[str, Any]:
        return {field: frozenset(member for member, is_on in zip(members, toggles, strict=True) if is_on != inverted)}

    accessors = _make_rule_accessors(read, to_fields, fallback=[False] * len(members))
    return bpy.props.BoolVectorProperty(name=label, description=tooltip, size=len(members), **accessors)


RULE_PROPERTIES = {
    "rule": bpy.props.StringProperty(
        name="Rule",
        description="The rule's name, such as HighLife, or its text, such as B36/S23",
        **make_draft_accessors(_get_rule_text, _set_rule_text, fallback=""),
    ),
    "neighbourhood": _make_toggles_property("Neighbour", "Count the cell at this place", "neighbourhood", OFFSETS_3D),
    "birth": _make_toggles_property(
        "Birth", "An empty cell with this many living neighbours comes alive", "birth", _NEIGHBOUR_COUNTS
    ),
    "death": _make_toggles_property(
        "Death", "A living cell with this many living neighbours dies", "survival", _NEIGHBOUR_COUNTS, inverted=True
    ),
    "decay": bpy.props.IntProperty(
        name="Decay States",
        description="For this many generations a cell that has died fades, and nothing can be born in its place",
        min=0,
        max=MAX_STATES - 2,
        **_make_rule_accessors(lambda rule: rule.states - 2, lambda value: {"states": value + 2}, fallback=0),
    ),
}
