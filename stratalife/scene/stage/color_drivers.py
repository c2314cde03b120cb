"""Drivers that copy a keyed colour to the stage. They only copy numbers, so they work with scripts off."""

from bpy.types import ID, Object

from ..blender.ownership import Ledger, Notes, name_driver_note, resolve_path


def is_driven_by_us(owner: ID, path: str) -> bool:
    return bool(Notes(owner)[name_driver_note(path)])


def drive_color(owner: ID, path: str, source: Object, source_path: str) -> None:
    """Make a colour follow another. It does so already if it has our drivers, for whichever figure."""
    if is_driven_by_us(owner, path):
        return
    parent, name = resolve_path(owner, path)
    for channel in range(3):
        driver = parent.driver_add(name, channel).driver
        driver.type = "SUM"
        target = driver.variables.new().targets[0]
        target.id = source
        target.data_path = f"{source_path}[{channel}]"
        target.use_fallback_value = True
        target.fallback_value = getattr(parent, name)[channel]
    Notes(owner)[name_driver_note(path)] = True


def remove_color_drivers(owner: ID, path: str) -> None:
    """Remove our drivers from a colour. The value that they left is ours."""
    if is_driven_by_us(owner, path):
        parent, name = resolve_path(owner, path)
        parent.driver_remove(name)
        Notes(owner)[name_driver_note(path)] = None
        Ledger(owner).adopt(path)
