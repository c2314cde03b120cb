"""What a change to a figure does to films: which are taken off before it, and keyed again after."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from bpy.types import Scene

from ...errors import warn_user
from ...recipe.schema.scene_settings import TIMING_NAMES
from ..blender.ownership import is_editable
from ..figure.figure import DEPTH_KEYS, Figure
from ..film.film import Film
from ..film.poses import VIEW_CHANNELS
from ..film.shots import SHOTS_WITH_PICKED_CELL
from .filming import find_film_obstacle, take_film_off

TIMING_KEYS = {f"playback.{name}" for name in TIMING_NAMES}
_FILM_KEYS = {*VIEW_CHANNELS, *DEPTH_KEYS, *TIMING_KEYS, "view.caption_text", "render.fps", "render.resolution"}
"""The settings that a film's keys depend on, besides those of the film and the camera."""


class FilmChange(NamedTuple):
    figure: Figure
    scene: Scene
    shots: Sequence[dict[str, Any]]
    """The figure's, after the change."""
    changed: set[str]
    is_run_changed: bool
    replaces_keys: bool

    def take_off(self, has_film: bool | None) -> list[Figure]:
        """Take off the film that is to be keyed again or removed. `has_film` is as in `change_figure`.

        Return the figure that is to get the film, and then its linked duplicates that are to keep step with it.
        """
        scene = self.scene
        lead = self._find_following_film() if has_film is None else Film(self.figure, scene)
        if lead is None:
            return []
        duplicates = [Film(user, scene) for user in lead.figure.list_mesh_users()[1:] if is_editable(user.object)]
        in_step = [
            film.figure
            for film in duplicates
            if film.is_keyed and not film.is_edited and not _is_filmed_elsewhere(film, scene)
        ]
        rivals = [film.figure for film in lead.list_rival_films()] if has_film else []
        for figure in [lead.figure, *in_step, *rivals]:
            take_film_off(figure, scene)
        return [] if has_film is False else [lead.figure, *in_step]

    def _find_following_film(self) -> Film | None:
        users = self.figure.list_mesh_users()
        films = [
            Film(user, self.scene)
            for user in users
            if user.object.name in self.scene.objects and is_editable(user.object)
        ]
        own = Film(self.figure, self.scene)
        lead = next((film for film in films if film.has_rig or (film.is_keyed and film.rig is None)), None)
        if lead is None and own.is_keyed and self.is_run_changed and not own.is_edited:
            # This is a copy of a filmed figure, and the film goes on to be the original's.
            take_film_off(self.figure, self.scene)
        return lead if lead and self._should_follow(lead) else None

    def _should_follow(self, film: Film) -> bool:
        """Return whether a film is to be keyed again. One that the new run does not allow stays, with a warning."""
        is_own = film.figure.object == self.figure.object
        shots = self.shots if is_own else film.figure.object_settings["film.shots"]
        sections = {key.partition(".")[0] for key in self.changed}
        is_affected = (
            self.is_run_changed
            or ("highlight" in sections and any(entry["shot"] in SHOTS_WITH_PICKED_CELL for entry in shots))
            or (is_own and (self.replaces_keys or sections & {"film", "camera"} or self.changed & _FILM_KEYS))
        )
        if not is_affected or film.is_edited:
            return False
        if obstacle := find_film_obstacle(film, shots):
            warn_user(f"The film stays as it was. {obstacle}")
        return obstacle is None


def _is_filmed_elsewhere(film: Film, scene: Scene) -> bool:
    return any(Film(film.figure, other).has_rig for other in film.figure.object.users_scene if other != scene)
