"""Describing a highlight in words, for the sidebar."""

from ...engine.arrays import Flags
from ...engine.history import History
from ...engine.lineage import describe_record, find_latest_generation

_MAX_NAMED_PARENTS = 3


def describe_highlight(history: History, records: list[int], mode: str, lit: Flags) -> list[tuple[str, str]]:
    """Return (label, value) rows that describe the record picked last, and then the whole highlight."""
    if not records:
        return []
    cell, generation, born, age, parents, ancestors, founders = describe_record(history, records[-1])
    if len(parents) <= _MAX_NAMED_PARENTS:
        parent_names = " ".join(str(parent).replace(" ", "") for parent in parents)
    else:
        parent_names = f"{len(parents)} cells"
    first = history.first_generation
    is_older = 0 < first == born
    earliest_count = int(history.trace_ancestry(records[-1])[history.get_records(first)].sum()) if first else 0
    rows = [
        (f"Cell {cell}", f"generation {generation:,}"),
        ("Born in generation", f"{born:,} or earlier" if is_older else f"{born:,}"),
        ("Age", f"{age:,} or more" if is_older else f"{age:,}"),
        ("Parents", parent_names or ("not kept" if is_older else "none")),
        ("Ancestors", f"{ancestors:,}"),
        ("Ancestors with no parents", f"{founders - earliest_count:,}"),
    ]
    if earliest_count:
        rows.append(("Goes back at least to", f"generation {first:,}"))

    last = find_latest_generation(history, lit)
    if mode == "descendants":
        rows += [("Descendants", f"{lit.sum() - len(records):,}"), ("Seen until generation", f"{last:,}")]
    elif mode == "shared" and len(records) > 1:
        never = f"not since {first:,}" if first else "never"
        meeting = never if last is None else f"generation {last:,}"
        rows += [(f"The {len(records)} lines meet", meeting), ("Shared ancestors", f"{lit.sum():,}")]
    return rows
