"""Keeping up with changes that the user makes in Blender's own editors. Only `follow_objects` evaluates the scene."""

from collections.abc import Iterable
from contextlib import suppress

from bpy.types import Object, Scene

from ...errors import StratalifeError
from ..blender.ownership import is_editable
from ..blender.timeline import get_frame_rate
from ..figure.figure import Figure, find_figures
from ..film.film import STATE_PROPERTY, Film
from ..influences.links import forget_deleted_sources
from ..stage.backdrop import follow_keyed_background
from .artwork import update_artwork
from .binding import restore_unbound_objects, update_binding
from .filming import stretch_film
from .frame_range import fit_frame_range
from .masking import remove_orphaned_masks, update_masks
from .playback_keys import update_keys
from .veins import update_veins


def follow_scene(scene: Scene) -> None:
    """Retime our keys to the frame rate, follow a keyed background, and clear up after deleted figures."""
    remove_orphaned_masks()
    forget_deleted_sources()
    restore_unbound_objects()
    for figure in find_figures(filter(is_editable, scene.objects)):
        # A damaged figure has its own message.
        with suppress(StratalifeError):
            follow_keyed_background(scene, figure)
    follow_frame_rate(scene)


def follow_objects(objects: Iterable[Object]) -> None:
    """Bring the figures' bindings, masks and veins up to date with their inputs and with the user's materials."""
    for figure in find_figures(filter(is_editable, objects)):
        with suppress(StratalifeError):
            update_binding(figure)
            update_masks(figure)
            update_veins(figure)
            update_artwork(figure)


def follow_frame_rate(scene: Scene) -> None:
    """Retime our keys, so that generations, holds and shots keep their seconds. Edited keys stay."""
    figures = list_figures_at_other_rates(scene)
    for figure in figures:
        film = Film(figure, scene)
        with suppress(StratalifeError):
            if film.is_keyed:
                stretch_film(film, scene)
            else:
                update_keys(figure, scene)
    if figures:
        fit_frame_range(scene)


def list_figures_at_other_rates(scene: Scene) -> list[Figure]:
    """Return the figures whose keys are ours, and were written for another frame rate than the scene has."""
    figures = []
    # Scenes that share a figure share its keys, and may have different frame rates.
    for figure in find_figures(each for each in scene.objects if is_editable(each)):
        with suppress(StratalifeError):
            film = Film(figure, scene)
            rate = figure.object[STATE_PROPERTY].get("fps") if film.is_keyed else figure.playback.frame_rate
            is_behind = rate not in (None, get_frame_rate(scene)) and len(figure.object.users_scene) == 1
            if is_behind and not (film.is_edited if film.is_keyed else figure.playback.is_edited):
                figures.append(figure)
    return figures
