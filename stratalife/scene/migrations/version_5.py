"""What 0.2.0 stored, with versions 3 to 5 of the node trees."""

import json
from itertools import chain
from typing import Any

import bpy

from ..blender.ownership import Ledger, Notes, get_role, is_editable
from ..blender.timeline import PLAYHEAD_NOTE, get_frame_rate
from ..figure.figure import Figure
from ..figure.playback import PLAYBACK_PROPERTY
from ..storage.history_mesh import WHOLE_LINEAGE

_WORLD_DRIVER = 'driver of node_tree.nodes["Background Color"].outputs[0].default_value'


def move_notes() -> None:
    """Move the notes that ledgers had among their fingerprints."""
    for scene in filter(is_editable, bpy.data.scenes):
        _move_note(Ledger(scene, "stage"), Notes(scene), "earlier camera")
        ledger = Ledger(scene)
        if markers := ledger.get_fingerprint("markers"):
            Notes(scene)["markers"] = json.loads(markers)
            ledger.forget("markers")
        if "frame_current" in ledger:
            Notes(scene)[PLAYHEAD_NOTE] = True
            ledger.forget("frame_current")
    for owner in chain[Any](bpy.data.objects, bpy.data.worlds):
        if get_role(owner) and is_editable(owner):
            for name in ("still camera", "parent's name", "driver of color", _WORLD_DRIVER):
                _move_note(Ledger(owner), Notes(owner), name)


def note_lineage_and_rate(figure: Figure) -> None:
    """A span had its whole lineage only while it was coloured by family, and keys before 0.2.0 had no frame rate."""
    if figure.mesh.get(WHOLE_LINEAGE) is None:
        figure.mesh[WHOLE_LINEAGE] = not figure.first_generation or figure.inputs["look.color_by"] == "family"
    if figure.playback.frame_rate is None and figure.object.users_scene and figure.object.get(PLAYBACK_PROPERTY):
        figure.object[PLAYBACK_PROPERTY]["fps"] = get_frame_rate(figure.object.users_scene[0])


def _move_note(ledger: Ledger, notes: Notes, name: str) -> None:
    if name in ledger:
        notes[name] = ledger.get_fingerprint(name) or None
        ledger.forget(name)
