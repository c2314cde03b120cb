"""Drivers that copy a keyed colour to the stage. They only copy numbers, so they work with scripts off."""

from typing import Any

from bpy.types import ID, Object

from ..ownership import Ledger


def is_driven_by_us(owner: ID, path: str) -> bool:
    return f"driver of {path}" in Ledger(owner)


def drive_color(owner: ID, path: str, source: Object, source_path: str) -> None:
    """Make a colour follow another. It does so already if it has our drivers, for whichever figure."""
    if is_driven_by_us(owner, path):
        return
    parent, name = _resolve(owner, path)
    for channel in range(3):
        driver = parent.driver_add(name, channel).driver
        driver.type = "SUM"
        target = driver.variables.new().targets[0]
        target.id = source
        target.data_path = f"{source_path}[{channel}]"
        target.use_fallback_value = True
        target.fallback_value = getattr(parent, name)[channel]
    Ledger(owner).record(f"driver of {path}", source_path)


def release_color(owner: ID, path: str) -> None:
    """Remove our drivers from a colour. The value that they left is ours."""
    if is_driven_by_us(owner, path):
        parent, name = _resolve(owner, path)
        parent.driver_remove(name)
        Ledger(owner).forget(f"driver of {path}")
        Ledger(owner).adopt(path)


def _resolve(owner: ID, path: str) -> tuple[Any, str]:
    parent, _, name = path.rpartition(".")
    return (owner.path_resolve(parent) if parent else owner), name
