"""Merging the duplicates of our groups and materials that come with each appended figure."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any

import bpy
from bpy.types import ID, NodeTree

from ...blender.ownership import Notes, is_editable
from ...storage.marks import MARK, is_ours
from .parts import Fingerprints, list_used_parts

_COMPARED = "compared with"
"""Comparing is slow, so the first of several parts that must stay apart notes which they were."""


def merge_duplicate_parts(spared: Collection[ID] = ()) -> None:
    """Replace each unedited duplicate with the part that the file had first. Those in `spared` stay.

    A copy that the user has made stays too. It differs from an appended duplicate in that it uses the same inner
    groups as its original, or nothing at all.
    """
    parts_by_mark: dict[str, list[ID]] = defaultdict(list)
    for part in [*bpy.data.node_groups, *bpy.data.materials]:
        if is_ours(part) and is_editable(part):
            parts_by_mark[part[MARK]].append(part)
    namesakes = [parts for parts in parts_by_mark.values() if len(parts) > 1 and not _were_compared(parts)]
    if not namesakes:
        return

    families = _find_families(part for parts in parts_by_mark.values() for part in parts)
    fingerprints = Fingerprints()
    originals: dict[ID, ID] = {}
    for parts in namesakes:
        candidates = _sort_candidates(part for part in parts if len(families[part]) > 1)
        for index, part in enumerate(candidates):
            if part in spared or part.use_fake_user:
                continue
            strangers = (each for each in candidates[:index] if each not in originals and each not in families[part])
            original = next((each for each in strangers if fingerprints[each] == fingerprints[part]), None)
            if original and not fingerprints.is_edited(part):
                originals[part] = original

    for duplicate, original in originals.items():
        if fingerprints.is_unedited(duplicate):
            fingerprints.record(original)
    for parts in namesakes:
        remaining = [part for part in parts if part not in originals]
        if len(remaining) > 1:
            Notes(remaining[0])[_COMPARED] = _identify(remaining)
    _replace_parts(originals)


def find_originals(parts: Iterable[ID], earlier: Iterable[ID], fingerprints: Fingerprints) -> dict[ID, ID]:
    """Return, for each of these parts that has one, an earlier part that does the same."""
    candidates = _sort_candidates(each for each in earlier if is_ours(each) and is_editable(each))
    originals: dict[ID, ID] = {}
    for part in filter(is_ours, parts):
        for each in candidates:
            if each[MARK] == part[MARK] and fingerprints[each] == fingerprints[part]:
                originals.setdefault(part, each)
    return originals


def _sort_candidates(parts: Iterable[ID]) -> list[ID]:
    """Return the parts that others may be merged into, best first. One that the user has renamed is theirs."""
    named = [part for part in parts if part.name.startswith("Stratalife ")]
    return sorted(named, key=lambda part: ("." in part.name, part.session_uid))


def merge_equal_inner_groups(tree: NodeTree) -> None:
    """Keep one of the equal groups that `in_own_group` made for several calls. Each would slow the tree's appending."""
    fingerprints = Fingerprints()
    inner = sorted((each for each in _list_inner_parts(tree) if not is_ours(each)), key=lambda each: each.name)
    originals: dict[str, ID] = {}
    for fingerprint, group in [(fingerprints[each], each) for each in inner]:
        if (original := originals.setdefault(fingerprint, group)) != group:
            group.user_remap(original)
            bpy.data.batch_remove([group])


def _were_compared(parts: list[ID]) -> bool:
    return bool(Notes(parts[0])[_COMPARED] == _identify(parts))


def _identify(parts: list[ID]) -> str:
    return " ".join(str(part.session_uid) for part in parts)


def _find_families(parts: Iterable[ID]) -> dict[ID, set[ID]]:
    """Return, for each part, all those that it is connected to by using them or being used."""
    families = {part: {part} for part in parts}
    for part in list(families):
        for used in _list_inner_parts(part):
            if used in families and used not in families[part]:
                joined = families[part] | families[used]
                families |= dict.fromkeys(joined, joined)
    return families


def _list_inner_parts(part: ID) -> set[ID]:
    """Return what a part uses, itself or through the unmarked groups that belong to it alone."""
    used = set(list_used_parts(part))
    return used.union(*(_list_inner_parts(each) for each in used if not is_ours(each)))


def _replace_parts(originals: dict[ID, ID]) -> None:
    """Remove the keys, with their unmarked inner groups, and give whatever else uses one its value instead."""
    if not originals:
        return
    unmarked = {each for part in originals for each in _list_inner_parts(part) if not is_ours(each)}
    data: Any = bpy.data
    users = data.user_map(subset=[*originals, *unmarked])
    removed = {*originals, *(each for each in unmarked if is_editable(each) and not each.use_fake_user)}
    while still_used := {each for each in removed - originals.keys() if users[each] - removed}:
        removed -= still_used
    for duplicate, original in originals.items():
        # Remapping goes over the whole file, so it is skipped where it would change nothing that stays.
        if users[duplicate] - removed:
            duplicate.user_remap(original)
    bpy.data.batch_remove(list(removed))
