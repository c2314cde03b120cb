"""The one way to change a figure.

An edit only says what the new settings and the new history are. `change_figure` then brings all that follows from them
up to date, so that the figure equals one made afresh from its own recipe, but for what the user has changed by hand.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import bpy
from bpy.types import Collection, Scene

from ...errors import StratalifeError
from ...recipe.run import make_run
from ...recipe.schema.recipe import Recipe, list_settings
from ...recipe.schema.run_settings import CELL_SECTIONS, RUN_SECTIONS
from ...recipe.worlds.registry import get_world_type
from ...tasks import run_task
from ..blender import timeline
from ..blender.linking import choose_collection
from ..blender.ownership import is_editable
from ..figure.figure import DEPTH_KEYS, OBJECT_SETTING_KEYS, Figure
from ..figure.playback import check_fits_timeline
from ..film.film import Film
from ..nodes.builder.duplicates import merge_duplicate_parts
from ..stage.camera import aim_camera
from ..stage.render_settings import apply_render_settings
from ..stage.setup import match_stage_to_look
from ..storage.inputs import PRESENT, check_data_names, find_modifier, list_input_settings
from .artwork import update_artwork
from .binding import update_binding
from .data import FigureData, compute_figure_data
from .film_changes import TIMING_KEYS, FilmChange
from .filming import find_film_obstacle, remove_rigs, write_film
from .fonts import check_captions
from .frame_range import fit_frame_range
from .history import store_highlight, store_history, store_recipe, update_traits
from .masking import update_masks
from .modifier import set_up_modifier
from .playback_keys import continue_their_keys, store_timing, update_keys, write_keys
from .playhead import show_unless_theirs
from .scene_recipe import read_scene_recipe
from .settings import write_settings
from .solid_shading import update_solid_colors
from .updates import follow_frame_rate
from .veins import update_veins


def create_figure(recipe: Recipe | FigureData, collection: Collection | None = None) -> Figure:
    """Add a figure, by default to the active collection, or to the scene's own if that one is hidden or linked."""
    collection = collection or choose_collection()
    data = recipe if isinstance(recipe, FigureData) else run_task(compute_figure_data(recipe))
    check_fits_timeline(bpy.context.scene, data.history.generations, data.recipe.playback.speed)
    check_captions(data.recipe)
    mesh = bpy.data.meshes.new(get_world_type(data.recipe).name)
    store_recipe(mesh, data.recipe)
    figure = Figure(bpy.data.objects.new(mesh.name, mesh))
    collection.objects.link(figure.object)
    change_figure(figure, list_figure_values(data.recipe), data)
    return figure


def list_figure_values(recipe: Recipe) -> dict[str, Any]:
    """Return, by key, all of a recipe's settings that a figure keeps beside its history."""
    inputs = [setting.key for setting in list_input_settings(recipe.world.kind)]
    return {key: recipe[key] for key in [*OBJECT_SETTING_KEYS, *sorted(TIMING_KEYS), *inputs]}


def change_figure(
    figure: Figure,
    settings: Mapping[str, Any] | None = None,
    data: FigureData | None = None,
    *,
    has_film: bool | None = None,
    replaces_keys: bool = False,
    plays_on: bool = False,
    is_running: bool = False,
    may_run: bool = True,
) -> None:
    """Give a figure other settings, by key, and another history. Either may be left out.

    `has_film` keys the shots or removes the film, and with `replaces_keys` the user has agreed to lose their keys on
    Generation. If the figure `plays_on`, those get one more instead. `is_running` is as in `update_keys`, and `may_run`
    as in `update_traits`.
    """
    change = _Change(figure, bpy.context.scene, settings or {}, data, has_film, replaces_keys)
    change.check()
    change.store_history()
    change.take_film_off()
    change.write_settings()
    update_traits(figure, change.list_values("family"), may_run)
    change.update_objects()
    change.write_playback_keys(plays_on, is_running)
    change.set_up_scene()
    change.write_film()
    change.update_duplicates(is_running)
    change.update_timeline(is_running)
    if (change.keys or has_film is not None) and not change.is_new:
        match_stage_to_look(change.scene, figure)
    if data:
        merge_duplicate_parts()


class _Change:
    """The steps of one change. Each does nothing if what it depends on is as it was."""

    def __init__(
        self,
        figure: Figure,
        scene: Scene,
        settings: Mapping[str, Any],
        data: FigureData | None,
        has_film: bool | None,
        replaces_keys: bool,
    ) -> None:
        figure.check_editable()
        self.figure = figure
        self.scene = scene
        self._data = data
        self._has_film = has_film
        self.is_new = data is not None and find_modifier(figure.object) is None
        """Whether the figure has no modifier yet, or has lost it."""
        self._before = data.recipe if data and self.is_new else self._read_recipe(settings)
        history = {section: getattr(data.recipe, section) for section in RUN_SECTIONS} if data else {}
        self._after = replace(self._before, **history).updated(settings)
        differing = {setting.key for setting in self._after.differences(self._before)}
        if data:
            differing -= {setting.key for setting in list_settings(self._after.world.kind, *RUN_SECTIONS)}
        self._changed = differing
        self.keys = {*differing, *settings}
        self._replaces_keys = replaces_keys or self.is_new

        self._old_run = (figure.stored_recipe, None if self.is_new else figure.generations)
        self._old_end = None if self.is_new else Film(figure, scene).last_frame
        self._old_present = None if self.is_new else float(figure.inputs[PRESENT])
        self._filmed: list[Figure] = []
        """The figure that is to get the film, and then its linked duplicates that are to keep step with it."""

    def list_values(self, section: str) -> dict[str, Any]:
        """Return the changed settings of one section, by key."""
        return {key: self._after[key] for key in self._changed if key.startswith(f"{section}.")}

    def check(self) -> None:
        after = self._after
        check_data_names(after)
        check_captions(after, self._before)
        generations = self._data.history.generations if self._data else self.figure.generations
        if self._data or self._changed & TIMING_KEYS or self._replaces_keys:
            check_fits_timeline(self.scene, generations, after.playback.speed)
        if self.list_values("family"):
            # This raises an error if the settings do not fit together.
            make_run(after)
        if self._has_film and (obstacle := find_film_obstacle(Film(self.figure, self.scene), after.film.shots)):
            raise StratalifeError(obstacle)

    def store_history(self) -> None:
        figure = self.figure
        if self._data is None:
            if values := self.list_values("highlight"):
                store_highlight(figure, values)
            return
        if self._after.world.kind != figure.kind:
            self._leave_world()
        if self.is_new or self._after.world.kind != figure.kind:
            set_up_modifier(figure.object, self._after)
        store_history(figure, self._data)

    def take_film_off(self) -> None:
        shots = self._after.film.shots
        change = FilmChange(self.figure, self.scene, shots, self._changed, self._is_run_changed, self._replaces_keys)
        self._filmed = change.take_off(self._has_film)

    def write_settings(self) -> None:
        if self.keys or self.is_new:
            write_settings(self.figure, self._after, self.keys)
            update_solid_colors(self.figure)

    def update_objects(self) -> None:
        """Bring up to date what ties the figure to the user's objects."""
        for user in self.figure.list_mesh_users() if self._data else [self.figure]:
            if self._data or "view.source" in self._changed:
                update_binding(user, is_new_source="view.source" in self._changed and user.object == self.figure.object)
            if is_editable(user.object):
                update_masks(user)
                update_veins(user)
                update_artwork(user)

    def write_playback_keys(self, plays_on: bool, is_running: bool) -> None:
        figure = self.figure
        is_timed_anew = bool(self._changed & TIMING_KEYS)
        if self._replaces_keys or (is_timed_anew and not Film(figure, self.scene).is_keyed):
            write_keys(figure, self.scene, self._after.playback)
        elif is_timed_anew:
            store_timing(figure, self._after.playback)
        elif not figure.playback.is_edited:
            if self._is_run_changed or plays_on or self._changed & {*DEPTH_KEYS}:
                update_keys(figure, self.scene, is_running)
        elif plays_on and not Film(figure, self.scene).is_keyed:
            continue_their_keys(figure, self.scene, is_running)

    def set_up_scene(self) -> None:
        if values := self.list_values("render"):
            apply_render_settings(self.scene, **{key.partition(".")[2]: value for key, value in values.items()})
            follow_frame_rate(self.scene)
        if self.list_values("camera"):
            aim_camera(self.scene, [self.figure], self._after.camera)

    def write_film(self) -> None:
        if self._filmed and self._filmed[0].object_settings["film.shots"]:
            write_film(self._filmed[0], self.scene, self._filmed[1:])
        elif self._filmed or self._has_film is False:
            remove_rigs((self._filmed or [self.figure])[0])

    def update_duplicates(self, is_running: bool) -> None:
        """Bring our keys up to date on each object that has the mesh. A film may have added generations."""
        for user in self.figure.list_mesh_users() if self._is_run_changed else ():
            is_done = user.object == self.figure.object and not self._filmed
            if not is_done and is_editable(user.object) and not user.playback.is_edited:
                scenes = user.object.users_scene
                scene = self.scene if self.scene in scenes or not scenes else scenes[0]
                update_keys(user, scene, is_running)
                if scene != self.scene:
                    fit_frame_range(scene)

    def update_timeline(self, is_running: bool) -> None:
        """Fit the frame range, and keep the generation that was on display."""
        figure = self.figure
        film = Film(figure, self.scene)
        end = film.last_frame
        if end is not None and (end != self._old_end or self._filmed or self._has_film is not None):
            fit_frame_range(self.scene, may_shrink=not (self.is_new or is_running))
            if end != self._old_end or self._has_film:
                timeline.warn_if_past_end(self.scene, "film" if film.is_keyed else "run", end)

        if self._filmed and Film(self._filmed[0], self.scene).is_keyed:
            frame = self.scene.frame_start if self._has_film else min(self.scene.frame_float, self.scene.frame_end)
            timeline.move_playhead_unless_theirs(self.scene, frame)
        elif self._has_film is not None:
            if end != self._old_end:
                show_unless_theirs(figure, figure.last_generation)
        elif self._old_present is not None and not figure.playback.is_edited:
            (shown,) = figure.playback.list_values(self.scene, [self.scene.frame_float])
            wanted = min(max(self._old_present, figure.first_generation), figure.last_generation)
            has_moved = (
                end != self._old_end or self._is_run_changed or self._replaces_keys or self._changed & TIMING_KEYS
            )
            if has_moved and abs(shown - wanted) > 0.01 and not (is_running and wanted != self._old_present):
                show_unless_theirs(figure, wanted)

    @property
    def _is_run_changed(self) -> bool:
        """Whether the cells or the span are other than they were. A film's own generations count."""
        recipe, generations = self._old_run
        now = self.figure.stored_recipe
        return generations != self.figure.generations or any(
            getattr(recipe, name) != getattr(now, name) for name in CELL_SECTIONS
        )

    def _read_recipe(self, settings: Mapping[str, Any]) -> Recipe:
        """Measuring the camera takes time, so that is left out unless an edit needs it."""
        if any(key.startswith(("camera.", "render.")) for key in settings):
            return read_scene_recipe(self.figure, self.scene)
        return self.figure.recipe.updated(Film(self.figure, self.scene).rest)

    def _leave_world(self) -> None:
        """Part a figure that gets another kind of world from its linked duplicates, and from the old world's name."""
        figure = self.figure
        if figure.mesh.users > 1:
            figure.object.data = figure.mesh.copy()
        for block in (figure.object, figure.mesh):
            # A name that the user has given stays.
            if block.name.partition(".")[0] == figure.world_type.name:
                block.name = get_world_type(self._after).name
