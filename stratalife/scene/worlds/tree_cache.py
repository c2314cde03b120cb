"""Getting a world's tree: from the open file, or else from the cache, or else by building it."""

import sys
from contextlib import suppress
from pathlib import Path

import bpy
from bpy.types import NodeTree

from ...scratch_folders import use_scratch_folder
from ...tasks import Progress, Task, run_task
from ..blender.second_blender import SecondBlenderError, call_in_second_blender
from ..nodes.builder.groups import find_geometry_group, is_current, to_data_name
from ..nodes.builder.parts import Fingerprints
from ..nodes.tree_files import append_tree, get_tree_path, write_tree
from .registry import get_display

_MAX_BUILD_SECONDS = 300


def ensure_tree(world: str) -> NodeTree:
    """Return a world's node group, and add it first if the file lacks it."""
    tree_type = get_display(world).tree
    name = tree_type.world_type.name
    fingerprints = Fingerprints()
    if tree := find_geometry_group(name, fingerprints):
        return tree
    run_task(fill_cache(world))
    append_tree(get_tree_path(world), to_data_name(name), fingerprints)
    return find_geometry_group(name, fingerprints) or tree_type.build()


def fill_cache(world: str) -> Task[None]:
    """Return a task that puts a world's tree in the cache, unless it is there or the cache cannot be written.

    A second Blender builds it, so that nothing of the open file gets into others.
    """
    path = get_tree_path(world)
    name = get_display(world).tree.world_type.name
    with suppress(OSError, SecondBlenderError):
        if path.exists() or any(is_current(tree, name) for tree in bpy.data.node_groups):
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        with use_scratch_folder(path.parent):
            print(f"stratalife: building the {world}'s nodes, which is needed only once", file=sys.stderr)
            progress = Progress("Building nodes, only this once", 0, 1)
            yield from call_in_second_blender(
                _build_tree_file, world, str(path), progress=progress, seconds=_MAX_BUILD_SECONDS
            )


def _build_tree_file(world: str, path: str) -> None:
    write_tree(get_display(world).tree.build(), Path(path))
