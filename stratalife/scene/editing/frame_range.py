"""Ending a frame range of ours where the figures' keys do."""

from contextlib import suppress

from bpy.types import Scene

from ...errors import StratalifeError
from ..blender import timeline
from ..figure.figure import find_figures
from ..film.film import Film
from ..stage.startup import has_their_objects


def fit_frame_range(scene: Scene, may_shrink: bool = True) -> None:
    """A film, and the timing of a figure that is alone, get just their frames, since more would spoil a loop.

    Otherwise a scene that has the user's objects keeps at least Blender's first range, which those may be keyed in.
    """
    figures = find_figures(scene.objects)
    ends = []
    exact_ends = []
    for figure in figures:
        # A damaged figure has no keys that play.
        with suppress(StratalifeError):
            film = Film(figure, scene)
            if (end := film.last_frame) is not None:
                ends.append(end)
                if film.has_rig or (len(figures) == 1 and figure.playback.is_timed):
                    exact_ends.append(end)
    if ends:
        least = timeline.FACTORY_END * has_their_objects(scene) if may_shrink else scene.frame_end
        timeline.set_end_unless_theirs(scene, max(exact_ends or [least, *ends]))
