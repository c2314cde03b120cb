"""Writing a film as ordinary keyframes, on the figure's modifier and on a camera that is parented to a pivot."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import bpy
from bpy.types import ID, FCurve, Object, Scene

from ...errors import StratalifeError
from ...recipe.schema.recipe import Setting, get_setting
from ...recipe.schema.scene_settings import MAX_FRAME, CameraSettings
from .. import compat
from ..figure.figure import Figure, find_figures
from ..figure.inputs import PRESENT
from ..figure.playback import get_frame_rate
from ..keyframes import add_keys, find_fcurve, remove_keys, summarize_fcurve
from ..lineage.suggestion import suggest_cell
from ..stage.backdrop import is_staged
from ..stage.camera import (
    DEFAULT_VIEW,
    add_camera,
    angles_to_rotation,
    find_staged_object,
    fit_sensor,
    measure_view,
    set_lens,
)
from ..stage.setup import match_stage_to_look, set_up_stage
from ..timeline import move_playhead_unless_theirs, set_end_unless_theirs
from ..untyped import get_animation_data, has_custom_property
from ..worlds.lookup import get_placement
from .poses import CAMERA_CHANNELS, VIEW_CHANNELS, Pose
from .shots import SHOTS_WITH_PICKED_CELL, ShotPlanner, get_shot_length

_STATE_PROPERTY = "stratalife_film"
"""On the figure's object: what `Film.clear` restores, and a summary of the keys as they were written."""
_FIGURE_PROPERTY = "stratalife_figure"
"""On the pivot: the object of the figure that is filmed."""
_PIVOT_PROPERTY = "stratalife_pivot"
"""On the pivot: the name of the camera that the scene had before."""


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
        """Whether writing the shots would replace keys that the user has made or changed."""
        figure = self._figure
        if self.is_keyed:
            return bool(self._summarize_keys() != figure.object[_STATE_PROPERTY]["keys"])
        return figure.playback.is_edited or any(self._find_input_curves(VIEW_CHANNELS))

    @property
    def replaces_edits(self) -> bool:
        """Whether writing the shots would replace the user's keys."""
        return self.is_edited

    @property
    def last_frame(self) -> int | None:
        """The frame at which the film ends."""
        return self._scene.frame_end if self.is_keyed else None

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
        scene = self._scene
        pivot = self._pivot
        if pivot is None or scene.camera is None or scene.camera.parent != pivot:
            return scene.camera
        return scene.objects.get(pivot[_PIVOT_PROPERTY]) or find_staged_object(scene, "CAMERA")

    def write_keys(self, shots: Sequence[Any] | None = None) -> None:
        """Replace the keys with those of `shots`, by default the figure's own, and set the frame range to match."""
        figure = self._figure
        scene = self._scene
        figure.check_editable()
        shots = figure.object_settings["film.shots"] if shots is None else get_setting("film.shots").read(shots)
        shot_names = [entry["shot"] for entry in shots]
        needs_pick = bool(SHOTS_WITH_PICKED_CELL.intersection(shot_names))
        if scene.frame_start + sum(map(get_shot_length, shots)) * get_frame_rate(scene) > MAX_FRAME:
            raise StratalifeError("The film would end past Blender's last frame. Shorten it.")
        if needs_pick and not len(figure.read_history().cell):
            raise StratalifeError("No cell ever lives in this run, so there is no birth or ancestry to show.")
        if "birth" in shot_names and figure.stored_recipe.highlight.mode != "ancestors":
            raise StratalifeError("A birth shot lights a cell's parents. Set Trace to Ancestors.")

        self.clear()
        figure.adjust({"film.shots": shots})
        if not shots:
            return

        # A scene has only one film, so other figures lose theirs.
        for other in find_figures(
            candidate
            for candidate in scene.objects
            if has_custom_property(candidate, _STATE_PROPERTY) and not candidate.library
        ):
            Film(other, scene).clear()
        self._remove_rig()
        if scene.camera is None:
            set_up_stage(scene, [figure])
        figure.show(figure.last_generation)
        bpy.context.evaluated_depsgraph_get()
        view = self.view
        frame_end = scene.frame_end
        suggested = (
            self._highlight_suggested_cell(view) if needs_pick and not figure.stored_recipe.highlight.cells else ""
        )

        planner = ShotPlanner(figure, view, shot_names)
        poses = planner.plan_poses(shots)
        loops = shot_names == ["turntable"] and not shots[0].get("hold")
        animated = self._write_poses(poses, planner.rest, loops)

        rest = {key: planner.rest[key] for key in animated}
        state = {"rest": rest, "view": list(vars(view).values()), "frame_end": frame_end, "suggested": suggested}
        figure.object[_STATE_PROPERTY] = {**state, "keys": self._summarize_keys()}
        match_stage_to_look(scene, figure)
        move_playhead_unless_theirs(scene, scene.frame_start)

    def clear(self) -> None:
        """Remove the film: play the generations at a steady speed again, and restore the scene's earlier camera."""
        if self.is_keyed:
            self._figure.check_editable()
            # A duplicate has its original's keys, but the camera and the frame range are not its own.
            if self._pivot is None or self._pivot.get(_FIGURE_PROPERTY) in (None, self._figure.object):
                self._remove_rig()
                set_end_unless_theirs(self._scene, self._figure.object[_STATE_PROPERTY]["frame_end"])
            self._restore_figure()
            match_stage_to_look(self._scene, self._figure)

    def clear_figure(self) -> None:
        """Remove the film, before it is keyed again."""
        self.clear()

    def _remove_rig(self) -> None:
        if pivot := self._pivot:
            self._scene.camera = self.still_camera
            for camera in _list_cameras(pivot):
                _remove_with_actions(camera, camera.data)
            _remove_with_actions(pivot)
            fit_sensor(self._scene)

    def _restore_figure(self) -> None:
        """Remove the film's keys from the figure, and put back the values that they overrode."""
        figure = self._figure
        rest = self.rest
        if rest.pop("highlight.cells", None) is not None:
            figure.clear_highlight()
        for key, value in rest.items():
            remove_keys(figure.object, figure.inputs.get_path(key))
            figure.inputs[key] = value
        del figure.object[_STATE_PROPERTY]
        figure.playback.write_keys(self._scene, figure.last_generation, figure.playback.speed)
        figure.show(figure.last_generation)

    def _highlight_suggested_cell(self, view: CameraSettings) -> str:
        """Highlight a cell that films well, and return the highlighted cells as text."""
        figure = self._figure
        around, up = get_placement(figure).best_view
        rotation = angles_to_rotation(around + view.around + 30, up + view.up).to_matrix()
        # A run that has died out still had a last generation with cells.
        generation = int(figure.read_history().generation.max(initial=0))
        figure.highlight([suggest_cell(figure, rotation, generation)], generation)
        return str(figure.stored_recipe.highlight.cells)

    def _write_poses(self, poses: list[tuple[float, Pose]], rest: Pose, loops: bool) -> list[str]:
        """Key the figure and a new camera rig. Return the keys of the view settings that are animated."""
        figure = self._figure
        scene = self._scene
        inputs = figure.inputs
        seconds = poses[-1][0]
        frame_count = max(round(seconds * get_frame_rate(scene)), 2)
        set_end_unless_theirs(scene, scene.frame_start + frame_count - 1)
        # A loop's last pose is the same as its first, so it lies one frame past the end.
        frames_per_second = (frame_count if loops else frame_count - 1) / seconds

        def list_keyframes(channel: str) -> list[tuple[int, float]]:
            """Return a channel's (frame, value) pairs, or just the first if the value never changes."""
            keyframes = [
                (scene.frame_start + round(time * frames_per_second), pose[channel])
                for time, pose in poses
                if channel in pose
            ]
            return keyframes if len({value for _, value in keyframes}) > 1 else keyframes[:1]

        animated = [key for key in rest if any(value != rest[key] for _, value in list_keyframes(key))]
        settings = {"present": PRESENT} | {key: get_setting(key) for key in animated}
        for channel, setting in settings.items():
            remove_keys(figure.object, inputs.get_path(setting))
            keyframes = [(frame, inputs.to_keyframe_value(setting, value)) for frame, value in list_keyframes(channel)]
            add_keys(figure.object, inputs.get_path(setting), keyframes, linear=False)

        pivot, camera = self._add_rig()
        # For each camera channel: the data-block, the data path, the array index, and how to convert the value.
        targets: list[tuple[ID, str, int, Callable[[float], float]]] = [
            *((pivot, "location", axis, float) for axis in range(3)),
            (pivot, "rotation_euler", 2, math.radians),
            (pivot, "rotation_euler", 0, lambda up: angles_to_rotation(0, up).x),
            (camera, "location", 2, float),
            (camera.data, "lens", -1, float),
        ]
        for channel, (owner, path, index, convert) in zip(CAMERA_CHANNELS, targets, strict=True):
            keyframes = [(frame, convert(value)) for frame, value in list_keyframes(channel)]
            add_keys(owner, path, keyframes, linear=loops, index=index)
        return animated

    def _add_rig(self) -> tuple[Object, Object]:
        """Add the film's camera and its pivot, and return (pivot, camera)."""
        scene = self._scene
        size = 2 * get_placement(self._figure).scale
        pivot = bpy.data.objects.new("Stratalife Pivot", None)
        pivot[_PIVOT_PROPERTY] = scene.camera.name
        pivot[_FIGURE_PROPERTY] = self._figure.object
        pivot.empty_display_size = size / 20
        scene.collection.objects.link(pivot)
        scene.camera = camera = add_camera(scene, "Stratalife Film Camera")
        camera.parent = pivot
        set_lens(camera, size)
        fit_sensor(scene)
        return pivot, camera

    @property
    def _pivot(self) -> Object | None:
        return next(
            (candidate for candidate in self._scene.objects if has_custom_property(candidate, _PIVOT_PROPERTY)), None
        )

    def _find_input_curves(self, keys: Iterable[str | Setting]) -> Iterator[FCurve | None]:
        inputs = self._figure.inputs
        return (find_fcurve(self._figure.object, inputs.get_path(key)) for key in keys if key in inputs)

    def _summarize_keys(self) -> str:
        """Return a text that changes whenever the user edits one of the film's keys."""
        curves = list(self._find_input_curves([PRESENT, *VIEW_CHANNELS]))
        if pivot := self._pivot:
            cameras = _list_cameras(pivot)
            for owner in [pivot, *cameras, *(camera.data for camera in cameras)]:
                curves.extend(compat.get_fcurves(owner))
        return "; ".join(summarize_fcurve(curve) for curve in curves if curve)


def _list_cameras(pivot: Object) -> list[Object]:
    return [child for child in pivot.children if child.type == "CAMERA"]


def _remove_with_actions(*blocks: ID) -> None:
    """Delete data-blocks, and those of their actions that nothing else uses."""
    animations = [get_animation_data(block) for block in blocks]
    actions = {animation.action for animation in animations if animation and animation.action}
    bpy.data.batch_remove(blocks)
    bpy.data.batch_remove([action for action in actions if not action.users])
