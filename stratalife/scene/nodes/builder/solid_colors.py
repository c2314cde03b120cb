"""Our materials' colours in Solid shading, which cannot read attributes. Each follows one colour of a figure's look."""

from collections.abc import Callable
from typing import Any

import bpy
from bpy.types import Material, NodeTree

from ...blender.ownership import Notes, is_editable
from ...storage.marks import MARK

_NOTE = "solid color"


def follow_setting(material: Material, key: str) -> None:
    """Note which setting a material that has just been built follows."""
    Notes(material)[_NOTE] = {"key": key, "built": material.diffuse_color[:], "given": material.diffuse_color[:]}


def note_finish(tree: NodeTree, finish: str, material: Material) -> None:
    """Note that a figure's tree uses a material in this finish."""
    Notes(tree)[finish] = sorted({*(Notes(tree)[finish] or ()), material[MARK]})


def read_unfollowed_color(material: Material) -> tuple[float, ...]:
    """Return the colour that a material was built with, or else the one that the user has given it."""
    note = _read_note(material)
    return tuple(note["built"] if note else material.diffuse_color)


def set_solid_colors(tree: NodeTree, finish: str, choose_color: Callable[[str, list[float]], list[float]]) -> None:
    """Colour a finish's materials. `choose_color` gets the setting's key and the RGB that a material was built with."""
    marks = Notes(tree)[finish] or ()
    for material in bpy.data.materials:
        if material.get(MARK) in marks and is_editable(material) and (note := _read_note(material)):
            color = [*choose_color(note["key"], note["built"][:3]), note["built"][3]]
            if any(abs(new - old) > 1e-4 for new, old in zip(color, note["given"], strict=True)):
                material.diffuse_color = color
                Notes(material)[_NOTE] = note | {"given": material.diffuse_color[:]}


def _read_note(material: Material) -> dict[str, Any] | None:
    """A material whose colour the user has changed follows nothing."""
    note: dict[str, Any] | None = Notes(material)[_NOTE]
    return note if note and tuple(note["given"]) == material.diffuse_color[:] else None
