"""A highlight in words, for the sidebar."""

from ...engine.arrays import Flags
from ...engine.history import History
from ...engine.lineage import describe_record, find_latest_generation

_MOST_NAMED = 3


def describe_highlight(history: History, records: list[int], mode: str, lit: Flags) -> list[tuple[str, str]]:
    """Labels and values: of the record that was picked last, and then of all that is lit."""
    if not records:
        return []
    cell, generation, born, age, parents, ancestors, founders = describe_record(history, records[-1])
    named = (
        " ".join(str(each).replace(" ", "") for each in parents)
        if len(parents) <= _MOST_NAMED
        else f"{len(parents)} cells"
    )
    rows = [
        (f"Cell {cell}", f"generation {generation:,}"),
        ("Born in generation", f"{born:,}"),
        ("Age", f"{age:,}"),
        ("Parents", named or "none: a founder"),
        ("Ancestors", f"{ancestors:,}"),
        ("Founders", f"{founders:,}"),
    ]
    last = find_latest_generation(history, lit)
    if mode == "descendants":
        rows += [("Descendants", f"{lit.sum() - len(records):,}"), ("Seen until generation", f"{last:,}")]
    elif mode == "shared" and len(records) > 1:
        met = "never" if last is None else f"generation {last:,}"
        rows += [(f"The {len(records)} lines meet", met), ("Shared ancestors", f"{lit.sum():,}")]
    return rows
