"""Writing a film as ordinary keyframes, on the figure's modifier and on a camera rig."""

from collections.abc import Sequence
from typing import Any

import bpy
from bpy.types import FCurve, Object, Scene

from ...errors import StratalifeError, warn_user
from ...recipe.schema.recipe import get_setting
from ...recipe.schema.scene_settings import MAX_FRAME, CameraSettings
from .. import keyframes, released_animation, timeline
from ..figure.figure import Figure, find_figures
from ..figure.inputs import PRESENT
from ..figure.modifier import find_modifier
from ..figure.playback import compute_last_frame, get_frame_rate
from ..lineage.suggestion import suggest_cell
from ..ownership import Ledger, is_editable
from ..stage.backdrop import is_staged
from ..stage.camera import DEFAULT_VIEW, angles_to_rotation, measure_view
from ..stage.setup import match_stage_to_look, set_up_stage
from ..untyped import has_custom_property
from ..worlds.lookup import get_placement
from .poses import CAMERA_CHANNELS, VIEW_CHANNELS, Pose
from .rig import Rig, find_rigs
from .shots import SHOTS_WITH_PICKED_CELL, ShotPlanner, get_shot_length

_STATE_PROPERTY = "stratalife_film"
"""On the figure's object: what `Film.clear` restores."""
_FIGURE_CHANNELS = {"present": PRESENT} | {key: get_setting(key) for key in VIEW_CHANNELS}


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
        state = self._figure.object[_STATE_PROPERTY]
        rest = {
            key: bool(value) if key in ("view.turn", "view.spin") else value for key, value in state["rest"].items()
        }
        # A highlight that the film chose for itself is not one of the user's settings.
        if state["suggested"] == str(self._figure.stored_recipe.highlight.cells):
            rest["highlight.cells"] = []
        return rest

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
        times = [curve.range()[1] for curve in self._list_curves()]
        return _find_last_frame(self._scene, times, self._figure.object_settings["film.shots"]) if times else None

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
        with timeline.visit_frame(scene, self._find_still_frame()):
            if get_placement(figure).scale < 1e-9:
                raise StratalifeError(f"{figure.object.name} has a scale of 0, so there is nothing to film.")
            for film in [self, *self._list_rival_films()]:
                film.clear_figure()
            figure.adjust({"film.shots": shots})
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

        rest = self.rest
        if rest.pop("highlight.cells", None) is not None:
            figure.clear_highlight()
        for key, value in rest.items():
            keyframes.remove_keys(figure.object, figure.inputs.get_path(key))
            figure.inputs[key] = value
        for channel in ["present", *rest]:
            Ledger(figure.object).forget(f"film {channel}")
        del figure.object[_STATE_PROPERTY]
        figure.playback.write_keys(self._scene, figure.generations, figure.playback.speed, warn=False)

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

        planner = ShotPlanner(figure, view, names)
        keys = _list_keys(scene, planner.plan_poses(shots), _is_loop(shots))
        rest = {key: value for key, value in planner.rest.items() if any(keyed != value for _, keyed in keys[key])}
        size = 2 * get_placement(figure).scale
        rig = self._rig or Rig.create(scene, size)
        rig.attach(scene, figure.object, size)
        rig.write_keys({channel: keys[channel] for channel in CAMERA_CHANNELS}, linear=_is_loop(shots))
        for channel in ["present", *rest]:
            setting = _FIGURE_CHANNELS[channel]
            values = [(time, figure.inputs.to_keyframe_value(setting, value)) for time, value in keys[channel]]
            curve = keyframes.replace_keys(figure.object, figure.inputs.get_path(setting), values, linear=False)
            keyframes.record_curve(figure.object, f"film {channel}", curve)

        state = {"rest": rest, "view": list(vars(view).values()), "frame_end": scene.frame_end, "suggested": suggested}
        figure.object[_STATE_PROPERTY] = state
        last_frame = _find_last_frame(scene, [time for pairs in keys.values() for time, _ in pairs], shots)
        timeline.set_end_unless_theirs(scene, last_frame)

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
            for channel, setting in _FIGURE_CHANNELS.items()
            if setting in inputs
        }

    def _list_curves(self) -> list[FCurve]:
        """Return the curves on the film's channels: the figure's, and then the rig's."""
        rig = self._rig
        return [*filter(None, self._find_figure_curves().values()), *(rig.list_curves() if rig else [])]


def _is_loop(shots: Sequence[dict[str, Any]]) -> bool:
    return [entry["shot"] for entry in shots] == ["turntable"] and not shots[0].get("hold")


def _find_last_frame(scene: Scene, times: list[float], shots: Sequence[dict[str, Any]]) -> int:
    return timeline.round_up_frame(timeline.time_to_frame(scene, max(times))) - _is_loop(shots)


def _list_keys(scene: Scene, poses: list[tuple[float, Pose]], is_loop: bool) -> dict[str, list[tuple[float, float]]]:
    """Return each channel's (time, value) pairs, or just the first if the value never changes."""
    seconds = poses[-1][0]
    frame_count = max(round(seconds * get_frame_rate(scene)), 2)
    # A loop's last pose is the same as its first, so it lies one frame past the end.
    frames_per_second = (frame_count if is_loop else frame_count - 1) / seconds
    start = timeline.frame_to_time(scene, scene.frame_start)
    keys: dict[str, list[tuple[float, float]]] = {}
    for second, pose in poses:
        for channel, value in pose.items():
            keys.setdefault(channel, []).append((start + round(second * frames_per_second), value))
    return {channel: pairs if len({value for _, value in pairs}) > 1 else pairs[:1] for channel, pairs in keys.items()}
