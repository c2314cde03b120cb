"""Keeping up with changes that the user makes in Blender's own editors."""

from contextlib import suppress

from bpy.types import Scene

from ..errors import StratalifeError
from .figure.figure import find_figures
from .film.film import Film
from .ownership import is_editable
from .stage.backdrop import follow_keyed_background


def follow_scene(scene: Scene) -> None:
    """Retime our keys to the frame rate, and make the stage follow a keyed background. This evaluates nothing."""
    for figure in find_figures(filter(is_editable, scene.objects)):
        # A damaged figure has its own message.
        with suppress(StratalifeError):
            follow_keyed_background(scene, figure)
            # Scenes that share a figure share its keys, and may have different frame rates.
            if len(figure.object.users_scene) > 1:
                continue
            film = Film(figure, scene)
            if film.is_keyed:
                film.follow_frame_rate()
            else:
                figure.playback.follow_frame_rate(scene, figure.generations)
