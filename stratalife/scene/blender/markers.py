"""Timeline markers. Those that we make are listed in the scene's notes, and one that the user changes is theirs."""

from collections.abc import Iterable
from typing import NamedTuple

from bpy.types import Object, Scene, TimelineMarker

from .ownership import Notes

_NOTE = "markers"


class Marker(NamedTuple):
    name: str
    frame: int
    camera: Object | None = None


def list_our_markers(scene: Scene) -> list[TimelineMarker]:
    recorded = Notes(scene)[_NOTE] or []
    # Of markers that are alike, ours is the last one made.
    by_place = {(marker.name, marker.frame): marker for marker in scene.timeline_markers}
    return [by_place[name, frame] for name, frame in recorded if (name, frame) in by_place]


def list_their_markers(scene: Scene) -> list[TimelineMarker]:
    ours = list_our_markers(scene)
    return [marker for marker in scene.timeline_markers if marker not in ours]


def replace_markers(scene: Scene, markers: Iterable[Marker]) -> None:
    """Remove our markers, and add these."""
    for old in list_our_markers(scene):
        scene.timeline_markers.remove(old)
    by_place = {(marker.name, marker.frame): marker for marker in markers}
    for name, frame, camera in by_place.values():
        scene.timeline_markers.new(name, frame=frame).camera = camera
    Notes(scene)[_NOTE] = list(by_place) or None
