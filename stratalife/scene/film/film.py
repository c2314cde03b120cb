"""Writing a film as ordinary keyframes, on the figure's modifier and on a camera rig."""

from collections.abc import Sequence
from typing import Any

import bpy
from bpy.types import FCurve, Object, Scene

from ...errors import StratalifeError, warn_user
from ...recipe.schema.recipe import Setting, get_setting
from ...recipe.schema.scene_settings import MAX_FRAME, CameraSettings
from .. import keyframes, released_animation, timeline
from ..figure.figure import Figure, find_figures
from ..figure.fonts import check_captions
from ..figure.inputs import PRESENT, SHOT_INPUTS, SHOT_TEXTS
from ..figure.modifier import add_camera_drivers, find_modifier, set_up_modifier
from ..figure.playback import compute_last_frame, get_frame_rate
from ..keyframes import Key
from ..lineage.suggestion import suggest_cell
from ..markers import Marker, list_our_markers, replace_markers
from ..ownership import Ledger, is_editable
from ..stage.backdrop import is_staged
from ..stage.camera import DEFAULT_VIEW, angles_to_rotation, get_aspect_ratio, measure_view
from ..stage.setup import match_stage_to_look, set_up_stage
from ..untyped import has_custom_property
from ..worlds.lookup import get_placement
from .captions import plan_captions
from .clock import Clock, is_loop
from .playing import Player, extend_run, get_unextended_values, remove_extension
from .poses import CAMERA_CHANNELS, VIEW_CHANNELS, Pose
from .rig import Rig, find_rigs
from .shots import SHOTS_WITH_PICKED_CELL, ShotPlanner, get_shot_length, list_shot_starts
from .subject import Subject

_STATE_PROPERTY = "stratalife_film"
"""On the figure's object: what `Film.clear` restores."""
_FIGURE_CHANNELS = {"present": PRESENT} | {key: get_setting(key) for key in VIEW_CHANNELS}
_CAPTION_CHANNELS = {setting.name: setting for setting in SHOT_INPUTS if setting is not SHOT_TEXTS}


class Film:
    """The keys that play a figure's shots. The figure stores the values that the keys override."""

    def __init__(self, figure: Figure, scene: Scene) -> None:
        self._figure = figure
        self._scene = scene

    @property
    def is_keyed(self) -> bool:
        """Whether the figure's shots are written as keys."""
        return has_custom_property(self._figure.object, _STATE_PROPERTY)

    @property
    def is_edited(self) -> bool:
        """Whether the user has made or changed keys on what a film animates."""
        figure = self._figure
        curves = self._find_figure_curves()
        if not self.is_keyed:
            return figure.playback.is_edited or any(curve for channel, curve in curves.items() if channel != "present")
        rig = self._rig
        if figure.playback.is_driven or (rig is not None and rig.is_edited):
            return True
        if released_animation.has_film_summary(figure.object):
            return not released_animation.is_film_unedited(figure.object, self._list_curves())
        return not all(
            keyframes.is_curve_as_recorded(figure.object, f"film {channel}", curve) for channel, curve in curves.items()
        )

    @property
    def replaces_edits(self) -> bool:
        """Whether writing the shots would replace the user's keys, in this film or in one that makes way for it."""
        rig = self._rig
        is_rig_edited = rig is not None and rig.is_edited
        return is_rig_edited or any(film.is_edited for film in [self, *self._list_rival_films()])

    @property
    def rest(self) -> dict[str, Any]:
        """The values that the settings which the film overrides have without it, by key."""
        if not self.is_keyed:
            return {}
        highlight: dict[str, Any] = {"highlight.cells": []} if self._has_own_highlight else {}
        return self._read_rest_inputs() | highlight | get_unextended_values(self._figure)

    @property
    def view(self) -> CameraSettings:
        """The angles and the zoom at which the still camera sees the figure without the film."""
        if self.is_keyed:
            return CameraSettings(*self._figure.object[_STATE_PROPERTY]["view"])
        camera = self.still_camera
        is_usable = is_staged(self._scene) and camera is not None and camera.type == "CAMERA"
        return measure_view(camera, self._figure, self._scene) if is_usable else DEFAULT_VIEW

    @property
    def still_camera(self) -> Object | None:
        """The scene's camera, or the one that it had before the film's."""
        rig = self._rig
        return rig.find_still_camera(self._scene) if rig else self._scene.camera

    @property
    def last_frame(self) -> int | None:
        """The frame at which the film's keys end, or without a film the run's. None if there are no keys."""
        if not self.is_keyed:
            return self._figure.playback.get_last_frame(self._scene)
        if not self._list_curves():
            return None
        last_frame = timeline.round_up_frame(timeline.time_to_frame(self._scene, self._measure_keys()[1]))
        return last_frame - is_loop(self._figure.object_settings["film.shots"])

    def write_keys(self, shots: Sequence[Any] | None = None) -> None:
        """Replace the keys with those of `shots`, by default the figure's own. A frame range of ours follows them."""
        figure = self._figure
        scene = self._scene
        figure.check_editable()
        shots = figure.object_settings["film.shots"] if shots is None else get_setting("film.shots").read(shots)
        if not shots:
            self.clear()
            figure.adjust({"film.shots": shots})
            return

        self._check_shots(shots)
        check_captions(figure.recipe.updated({"film.shots": shots}), figure.recipe)
        with timeline.visit_frame(scene, self._find_still_frame()):
            if get_placement(figure).scale < 1e-9:
                raise StratalifeError(f"{figure.object.name} has a scale of 0, so there is nothing to film.")
            for film in [self, *self._list_rival_films()]:
                film.clear_figure()
            figure.adjust({"film.shots": shots})
            if any(entry.get("caption") for entry in shots):
                set_up_modifier(figure.object, figure.recipe)
                figure.adjust({})
                add_camera_drivers(figure.object, figure.inputs)
            self._write_shots(shots)
        match_stage_to_look(scene, figure)
        timeline.move_playhead_unless_theirs(scene, scene.frame_start)
        timeline.warn_if_past_end(scene, "film", self.last_frame)
        if figure.playback.is_driven:
            warn_user("Generation has a driver, which overrides the film's keyframes.")

    def clear(self) -> None:
        """Remove the film: play the generations at a steady speed again, and restore the scene's earlier camera.

        The figure's keys are the same in every scene that has it, so each of them loses the film.
        """
        figure = self._figure
        was_keyed = self.is_keyed
        rigs = [rig for rig in find_rigs(bpy.data.objects) if rig.figure_object == figure.object]
        scenes = {scene for rig in rigs for scene in rig.pivot.users_scene} | ({self._scene} if was_keyed else set())
        self.clear_figure()
        for scene in scenes:
            replace_markers(scene, [])
        for rig in rigs:
            rig.remove()
        if was_keyed:
            figure.playback.show_unless_theirs(self._scene, figure.last_generation)
        for scene in scenes:
            match_stage_to_look(scene, figure)

    def clear_figure(self) -> None:
        """Remove the film's keys from the figure, and put back the values that they overrode.

        The rig stays, for `write_keys` to key again.
        """
        if not self.is_keyed:
            return
        figure = self._figure
        figure.check_editable()
        rig = self._rig
        # A duplicate has its original's keys, but the frame range is not its own.
        if rig is None or rig.figure_object in (None, figure.object):
            timeline.set_end_unless_theirs(self._scene, figure.object[_STATE_PROPERTY]["frame_end"])

        if self._has_own_highlight:
            figure.clear_highlight()
        remove_extension(figure)
        rest = self._read_rest_inputs()
        for key, value in rest.items():
            keyframes.remove_keys(figure.object, figure.inputs.get_path(key))
            figure.inputs[key] = value
        for setting in filter(figure.inputs.__contains__, SHOT_INPUTS):
            keyframes.remove_keys(figure.object, figure.inputs.get_path(setting))
            figure.inputs[setting] = setting.default
        for channel in ["present", *rest, *_CAPTION_CHANNELS]:
            Ledger(figure.object).forget(f"film {channel}")
        del figure.object[_STATE_PROPERTY]
        figure.playback.write_keys(self._scene, figure.generations, figure.playback.timing, warn=False)

    def reframe(self) -> None:
        """Key a flat board's film again for the picture's shape, unless it is edited. Other films fit any shape."""
        if self.is_keyed and not self.replaces_edits and Subject(self._figure).is_flat:
            self.write_keys()

    def follow_frame_rate(self) -> None:
        """Stretch the keys if the frame rate has changed, so that the film keeps its seconds. Edited keys stay.

        This evaluates nothing, so a handler may call it.
        """
        figure = self._figure
        scene = self._scene
        state = figure.object[_STATE_PROPERTY]
        fps = get_frame_rate(scene)
        if state.get("fps", fps) == fps or self.is_edited:
            return
        shots = figure.object_settings["film.shots"]
        start, end = self._measure_keys()
        factor = Clock(scene, shots).length / (end - start)
        for channel, curve in self._find_figure_curves().items():
            if curve:
                stretched = keyframes.stretch_curve(figure.object, curve, start, factor)
                keyframes.record_curve(figure.object, f"film {channel}", stretched)
        if rig := self._rig:
            rig.stretch_keys(start, factor)
        first = timeline.time_to_frame(scene, start)
        markers = [
            Marker(each.name, round(first + (each.frame - first) * factor), each.camera)
            for each in list_our_markers(scene)
        ]
        replace_markers(scene, markers)
        state["fps"] = fps
        timeline.set_end_unless_theirs(scene, self.last_frame)

    @property
    def _has_own_highlight(self) -> bool:
        """Whether the film chose the highlight for itself, so that it is not one of the user's settings."""
        return bool(
            self._figure.object[_STATE_PROPERTY]["suggested"] == str(self._figure.stored_recipe.highlight.cells)
        )

    def _read_rest_inputs(self) -> dict[str, Any]:
        stored = self._figure.object[_STATE_PROPERTY]["rest"]
        return {key: bool(value) if key in ("view.turn", "view.spin") else value for key, value in stored.items()}

    def _measure_keys(self) -> tuple[float, float]:
        """Return the times of the film's first key and its last."""
        times = [time for curve in self._list_curves() for time in curve.range()[:]]
        return min(times), max(times)

    def _check_shots(self, shots: Sequence[dict[str, Any]]) -> None:
        scene = self._scene
        names = {entry["shot"] for entry in shots}
        length = timeline.time_to_frame(scene, sum(map(get_shot_length, shots)) * get_frame_rate(scene))
        if scene.frame_start + length > MAX_FRAME:
            raise StratalifeError("The film would end past Blender's last frame. Shorten it.")
        if names & SHOTS_WITH_PICKED_CELL and not len(self._figure.read_history().cell):
            raise StratalifeError("No cell ever lives in this run, so there is no birth or ancestry to show.")
        if "birth" in names and self._figure.stored_recipe.highlight.mode != "ancestors":
            raise StratalifeError("A birth shot lights a cell's parents. Set Trace to Ancestors.")

    def _find_still_frame(self) -> float:
        """Return the frame that shows the last generation without the film. The figure is measured there."""
        playback = self._figure.playback
        last = self._figure.last_generation
        frame = None if self.is_keyed else playback.find_frame(self._scene, last)
        return compute_last_frame(self._scene, self._figure.generations, playback.speed) if frame is None else frame

    def _write_shots(self, shots: Sequence[dict[str, Any]]) -> None:
        """Plan the shots for the figure as it is now, without a film, and key them."""
        figure = self._figure
        scene = self._scene
        bpy.context.evaluated_depsgraph_get()
        figure.inputs[PRESENT] = figure.last_generation
        if self.still_camera is None and scene.camera is None:
            set_up_stage(scene, [figure])
        view = self.view
        names = [entry["shot"] for entry in shots]
        needs_pick = SHOTS_WITH_PICKED_CELL.intersection(names) and not figure.stored_recipe.highlight.cells
        suggested = self._highlight_suggested_cell(view) if needs_pick else ""

        clock = Clock(scene, shots)
        rest, keys = self._plan_keys(shots, view, clock)
        size = 2 * get_placement(figure).scale
        rig = self._rig or Rig.create(scene, size)
        rig.attach(scene, figure.object, size)
        rig.write_keys({channel: keys[channel] for channel in CAMERA_CHANNELS})
        for channel in ["present", *rest]:
            self._write_channel(channel, _FIGURE_CHANNELS[channel], keys[channel])
        self._write_captions(shots, clock)
        self._write_markers(shots, clock, rig)

        state = {"rest": rest, "view": list(vars(view).values()), "frame_end": scene.frame_end, "suggested": suggested}
        figure.object[_STATE_PROPERTY] = state | {"fps": get_frame_rate(scene)}
        last_frame = timeline.round_up_frame(timeline.time_to_frame(scene, clock.start + clock.length))
        timeline.set_end_unless_theirs(scene, last_frame - is_loop(shots))

    def _plan_keys(
        self, shots: Sequence[dict[str, Any]], view: CameraSettings, clock: Clock
    ) -> tuple[Pose, dict[str, list[Key]]]:
        """Return the rest values of the settings that the film changes, and each channel's keys."""
        figure = self._figure
        last = figure.last_generation
        names = [entry["shot"] for entry in shots]
        player = Player(figure)
        planner = ShotPlanner(figure, view, names, last, get_aspect_ratio(self._scene))
        poses = planner.plan_poses(shots, player)
        if player.last_needed > last:
            extend_run(figure, player.last_needed)
            # A dive has farther to go now.
            planner = ShotPlanner(figure, view, names, last, get_aspect_ratio(self._scene))
            poses = planner.plan_poses(shots, player)
        if player.notice:
            warn_user(player.notice)

        keys: dict[str, list[Key]] = {}
        for second, pose in poses:
            for channel, value in pose.items():
                is_steady = second in player.steady_times if channel == "present" else is_loop(shots)
                key = Key(clock.to_time(second), value, "LINEAR" if is_steady else "BEZIER")
                keys.setdefault(channel, []).append(key)
        keys = {channel: each if len({key.value for key in each}) > 1 else each[:1] for channel, each in keys.items()}
        return {
            name: value for name, value in planner.rest.items() if any(key.value != value for key in keys[name])
        }, keys

    def _write_channel(self, channel: str, setting: Setting, keys: Sequence[Key]) -> None:
        figure = self._figure
        converted = [key._replace(value=figure.inputs.to_keyframe_value(setting, key.value)) for key in keys]
        curve = keyframes.replace_keys(figure.object, figure.inputs.get_path(setting), converted)
        keyframes.record_curve(figure.object, f"film {channel}", curve)

    def _write_captions(self, shots: Sequence[dict[str, Any]], clock: Clock) -> None:
        figure = self._figure
        text, keys = plan_captions(shots, 0 if is_loop(shots) else figure.object_settings["film.fade"])
        if text or figure.inputs["view.caption_text"]:
            figure.inputs[SHOT_TEXTS] = text
            for setting, each in keys.items():
                self._write_channel(setting.name, setting, [key._replace(time=clock.to_time(key.time)) for key in each])

    def _write_markers(self, shots: Sequence[dict[str, Any]], clock: Clock, rig: Rig) -> None:
        """Mark where each shot begins. If a shot keeps the user's camera, the markers cut between the cameras."""
        scene = self._scene
        cameras = {False: scene.camera, True: rig.find_still_camera(scene)}
        has_cuts = any(entry.get("keep_camera") for entry in shots)
        markers = [
            Marker(
                entry["shot"].title(),
                round(timeline.time_to_frame(scene, clock.to_time(second))),
                cameras[entry.get("keep_camera", False)] if has_cuts else None,
            )
            for entry, second in zip(shots, list_shot_starts(shots), strict=False)
        ]
        replace_markers(scene, markers)

    def _highlight_suggested_cell(self, view: CameraSettings) -> str:
        """Highlight a cell that films well, and return the highlighted cells as text."""
        figure = self._figure
        around, up = get_placement(figure).best_view
        rotation = angles_to_rotation(around + view.around + 30, up + view.up).to_matrix()
        # A run that has died out still had a last generation with cells.
        generation = int(figure.read_history().generation.max(initial=figure.first_generation))
        figure.highlight([suggest_cell(figure, rotation, generation)], generation)
        return str(figure.stored_recipe.highlight.cells)

    @property
    def _rig(self) -> Rig | None:
        """The scene's rig for this figure, or else one that is free to take over because no other scene has it."""
        scene = self._scene
        rigs = sorted(find_rigs(scene.objects), key=lambda rig: not rig.carries(scene.camera))
        own = [rig for rig in rigs if rig.figure_object == self._figure.object]
        return next(iter(own or [rig for rig in rigs if len(rig.pivot.users_scene) == 1]), None)

    def _list_rival_films(self) -> list["Film"]:
        """Return the films that make way, as a scene has only one. Those that another scene shows are spared."""
        scene = self._scene
        rigs = [rig for rig in find_rigs(bpy.data.objects) if set(rig.pivot.users_scene) - {scene}]
        spared = [self._figure.object, *(rig.figure_object for rig in rigs)]
        figures = find_figures(each for each in scene.objects if each not in spared and is_editable(each))
        films = [Film(figure, scene) for figure in figures if find_modifier(figure.object)]
        return [film for film in films if film.is_keyed]

    def _find_figure_curves(self) -> dict[str, FCurve | None]:
        inputs = self._figure.inputs
        return {
            channel: keyframes.find_fcurve(self._figure.object, inputs.get_path(setting))
            for channel, setting in (_FIGURE_CHANNELS | _CAPTION_CHANNELS).items()
            if setting in inputs
        }

    def _list_curves(self) -> list[FCurve]:
        """Return the curves on the film's channels: the figure's, and then the rig's."""
        rig = self._rig
        return [*filter(None, self._find_figure_curves().values()), *(rig.list_curves() if rig else [])]
