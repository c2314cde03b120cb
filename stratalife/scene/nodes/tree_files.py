"""The files in the user's cache that each hold a world's tree. Appending one takes a tenth of the time of a build."""

import hashlib
import os
import sys
import time
from contextlib import suppress
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

import bpy
from bpy.types import NodeTree

from ...scratch_folders import use_scratch_folder
from ..blender.ownership import Ledger
from ..storage.marks import is_ours
from .builder.duplicates import find_originals
from .builder.parts import Fingerprints, replace_used_parts

_PACKAGE = Path(__file__).parents[2]
_SOURCES = [
    "scene/nodes/**/*.py",
    "scene/worlds/**/*.py",
    "scene/storage/*.py",
    "scene/blender/compat.py",
    "recipe/worlds/*.py",
    "recipe/schema/display_settings.py",
    "recipe/schema/features.py",
    "recipe/schema/looks.py",
    "recipe/schema/mask_settings.py",
]
_KEPT_SECONDS = 30 * 24 * 3600
"""Another installation may still use a tree that this one has replaced."""


def get_tree_path(world: str) -> Path:
    """Return where a world's tree is kept, as this code builds it in this Blender."""
    return _get_cache_folder() / f"{world}-{'.'.join(map(str, bpy.app.version))}-{_compute_source_digest()}.blend"


def write_tree(tree: NodeTree, path: Path) -> None:
    """Save the open file, which has only this tree. Processes that do so at once each put a whole file there."""
    tree.use_fake_user = True
    with use_scratch_folder(path.parent) as folder:
        bpy.ops.wm.save_as_mainfile(filepath=str(folder / path.name), compress=True, copy=True)
        # Windows cannot replace the file while another process reads it, and that one is as good.
        with suppress(PermissionError):
            (folder / path.name).replace(path)
    for other in path.parent.glob(f"{path.name.rpartition('-')[0]}-*.blend"):
        with suppress(OSError):
            if other.stat().st_mtime < time.time() - _KEPT_SECONDS:
                other.unlink()


def append_tree(path: Path, name: str, fingerprints: Fingerprints) -> None:
    """Append a tree, and let it share the groups and materials that the file has already. A damaged file is deleted."""
    data: Any = bpy.data
    earlier = {*data.node_groups, *data.materials, *data.fonts, *data.libraries}
    try:
        # Blender's own Append would store the cache's path, and so the user's name, on each part.
        with data.libraries.load(str(path), link=True) as (_, wanted):
            wanted.node_groups = [name]
    except OSError:
        with suppress(OSError):
            path.unlink()
        return
    parts = {*data.node_groups, *data.materials, *data.fonts} - earlier
    # From Blender 5 on, only what has a local user is made local.
    holder = data.node_groups.new("Holder", "GeometryNodeTree")
    holder.nodes.new("GeometryNodeGroup").node_tree = wanted.node_groups[0]
    # Making a part local goes over the whole file, so those that the file has already are passed over.
    originals = find_originals(parts, earlier, fingerprints)
    users = data.user_map(subset=parts)
    added: set[Any] = set()
    for part in TopologicalSorter(users).static_order():
        if part in parts and part not in originals and users[part] & {holder, *added}:
            added.add(part.make_local())
    for original in originals.values():
        fingerprints.record(original)
    for part in added:
        replace_used_parts(part, originals)
    for part in filter(is_ours, added):
        fingerprints.record(part)
        Ledger(part).adopt("name")
    data.batch_remove([holder, *(parts - added), *(set(data.libraries) - earlier)])


def _get_cache_folder() -> Path:
    if override := os.environ.get("STRATALIFE_CACHE"):
        return Path(override).absolute()
    if sys.platform == "darwin":
        return Path.home() / "Library" / "Caches" / "stratalife"
    variable = "LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME"
    return Path(os.environ.get(variable) or Path.home() / ".cache", "stratalife")


@cache
def _compute_source_digest() -> str:
    """Return a digest of all that decides what the trees hold."""
    texts = sorted(path.read_bytes() for pattern in _SOURCES for path in _PACKAGE.glob(pattern))
    return hashlib.sha1(b"".join(texts)).hexdigest()[:12]
