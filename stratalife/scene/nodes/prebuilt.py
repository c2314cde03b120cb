"""Each world's tree, ready built in a .blend file. Appending one takes a tenth of the time that building it does."""

import hashlib
import json
from functools import cache
from pathlib import Path
from typing import Any

import bpy

from ..ownership import Ledger
from .builder.duplicates import merge_duplicate_parts
from .builder.parts import Fingerprints, is_ours

_FOLDER = Path(__file__).with_name("trees")
STAMP_PATH = _FOLDER / "stamp.json"
"""Holds the digest of the sources that the trees were built from, and the trees' fingerprints."""

_PACKAGE = Path(__file__).parents[2]
_SOURCES = [
    "scene/nodes/**/*.py",
    "scene/worlds/**/*.py",
    "scene/figure/input*.py",
    "scene/compat.py",
    "recipe/worlds/*.py",
    "recipe/schema/display_settings.py",
    "recipe/schema/looks.py",
]


def compute_source_digest() -> str:
    """Return a digest of all that decides what the trees hold."""
    texts = sorted(path.read_text(encoding="utf-8") for pattern in _SOURCES for path in _PACKAGE.glob(pattern))
    return hashlib.sha1("".join(texts).encode()).hexdigest()


@cache
def are_trees_current() -> bool:
    """Return whether the files have what the code would build. They have not while somebody works on the trees."""
    return bool(json.loads(STAMP_PATH.read_text(encoding="utf-8"))["sources"] == compute_source_digest())


def get_tree_path(world: str) -> Path:
    return _FOLDER / f"{world}.blend"


def append_tree(world: str, name: str, fingerprints: Fingerprints) -> None:
    """Append a world's tree, and let it share the groups and materials that the file has already."""
    data: Any = bpy.data
    earlier = {*data.node_groups, *data.materials, *data.libraries}
    with data.libraries.load(str(get_tree_path(world))) as (_, wanted):
        wanted.node_groups = [name]
    for part in filter(is_ours, {*data.node_groups, *data.materials} - earlier):
        fingerprints.record(part)
        Ledger(part).adopt("name")
    data.batch_remove(set(data.libraries) - earlier)
    merge_duplicate_parts(fingerprints=fingerprints)
