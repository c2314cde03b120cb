"""The rule editor's properties: the text and the toggles all read and write the draft's rule."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import bpy

from ...engine.rules.neighbourhoods import OFFSETS_3D
from ...engine.rules.non_totalistic import apply_counts, to_totalistic
from ...engine.rules.rule import MAX_STATES
from ...engine.rules.wide import WideRule, merge_intervals
from ...engine.worlds.lattice import MAX_RANGES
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


def _edit_rule(draft: Draft, **fields: Any) -> None:
    """Change the draft's rule in some of the fields of a `TotalisticRule`."""
    edited = replace(to_totalistic(draft.rule), **fields).drop_impossible_counts()
    draft["run.rule"] = apply_counts(draft.rule, edited).to_text(draft.figure.world.dimensions)


def _set_decay(draft: Draft, value: int) -> None:
    if isinstance(draft.rule, WideRule):
        draft["run.rule"] = replace(draft.rule, states=value + 2).to_text(draft.figure.world.dimensions)
    else:
        _edit_rule(draft, states=value + 2)


def _make_toggles_property(label: str, tooltip: str, field: str, members: Sequence[object]) -> Any:
    """Return an array property with a toggle for each possible member of the set in one of the rule's fields."""

    def read(draft: Draft) -> list[bool]:
        chosen = getattr(to_totalistic(draft.rule), field)
        return [member in chosen for member in members]

    def write(draft: Draft, toggles: Sequence[bool]) -> None:
        chosen = frozenset(member for member, is_on in zip(members, toggles, strict=True) if is_on)
        _edit_rule(draft, **{field: chosen})

    accessors = make_draft_accessors(read, write, fallback=[False] * len(members))
    return bpy.props.BoolVectorProperty(name=label, description=tooltip, size=len(members), **accessors)


def _make_wide_accessors(
    read: Callable[[WideRule], Any], edit: Callable[[WideRule, Any], WideRule], fallback: Any
) -> dict[str, Any]:
    def write(draft: Draft, value: Any) -> None:
        if isinstance(draft.rule, WideRule):
            draft["run.rule"] = edit(draft.rule, value).to_text(draft.figure.world.dimensions)

    return make_draft_accessors(
        lambda draft: read(draft.rule) if isinstance(draft.rule, WideRule) else fallback, write, fallback
    )


def _make_interval_property(label: str, tooltip: str, field: str) -> Any:
    """Return a property for the first interval in a wide rule's field. One end pushes the other along."""

    def read(rule: WideRule) -> tuple[int, int]:
        return next(iter(getattr(rule, field)), (0, 0))

    def edit(rule: WideRule, ends: Sequence[int]) -> WideRule:
        low, high = (min(end, rule.size) for end in ends)
        interval = (low, max(low, high)) if low != read(rule)[0] else (min(low, high), high)
        fields: dict[str, Any] = {field: merge_intervals([interval, *getattr(rule, field)[1:]], rule.size)}
        return replace(rule, **fields)

    return bpy.props.IntVectorProperty(
        name=label, description=tooltip, size=2, min=0, **_make_wide_accessors(read, edit, (0, 0))
    )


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
    "survival": _make_toggles_property(
        "Survival", "A living cell with this many living neighbours stays alive", "survival", _NEIGHBOUR_COUNTS
    ),
    "decay": bpy.props.IntProperty(
        name="Decay States",
        description="For this many generations a cell that has died fades, and nothing can be born in its place",
        min=0,
        max=MAX_STATES - 2,
        **make_draft_accessors(lambda draft: draft.rule.states - 2, _set_decay, fallback=0),
    ),
    "range": bpy.props.IntProperty(
        name="Range",
        description="How far a cell sees. The counts change in proportion",
        min=2,
        max=max(MAX_RANGES.values()),
        soft_max=10,
        **_make_wide_accessors(
            lambda rule: rule.range, lambda rule, value: rule.resize(min(value, MAX_RANGES[rule.dimensions])), 2
        ),
    ),
    "birth_interval": _make_interval_property(
        "Birth", "An empty cell comes alive with between so many living neighbours", "birth"
    ),
    "survival_interval": _make_interval_property(
        "Survival", "A living cell stays alive with between so many living neighbours", "survival"
    ),
}
