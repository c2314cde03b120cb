"""A film as ordinary keyframes: on the figure's modifier, and on a camera that hangs from a pivot."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import bpy

from ...errors import StratalifeError
from ...recipe.schema.recipe import get_setting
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
from ..worlds.lookup import get_placement
from .poses import CAMERA_CHANNELS, VIEW_CHANNELS, Pose
from .shots import SHOTS_WITH_PICKED_CELL, ShotPlanner, get_shot_length

_STATE = "stratalife_film"
_FIGURE = "stratalife_figure"
_PIVOT = "stratalife_pivot"
"""On the pivot: the name of the camera that the scene had before."""


class Film:
    """The keys that play a figure's shots. The figure remembers the values that they stand in for."""

    def __init__(self, figure: Figure, scene: Any) -> None:
        self._figure, self._scene = figure, scene

    @property
    def keyed(self) -> bool:
        return _STATE in self._figure.object

    @property
    def edited(self) -> bool:
        """Whether keying the shots would replace keys of the user's."""
        figure = self._figure
        if self.keyed:
            return bool(self._signature() != figure.object[_STATE]["keys"])
        return figure.playback.edited or any(self._input_curves(VIEW_CHANNELS))

    @property
    def rest(self) -> dict[str, Any]:
        """The settings as they are when the film is not playing them."""
        if not self.keyed:
            return {}
        state = self._figure.object[_STATE]
        suggested = state["suggested"] == str(self._figure.stored_recipe.highlight.cells)
        rest = {
            key: bool(value) if key in ("view.turn", "view.spin") else value for key, value in state["rest"].items()
        }
        return rest | ({"highlight.cells": []} if suggested else {})

    @property
    def view(self) -> CameraSettings:
        """From where the still camera sees the figure at rest."""
        if self.keyed:
            return CameraSettings(*self._figure.object[_STATE]["view"])
        camera = self._still_camera
        usable = is_staged(self._scene) and camera is not None and camera.type == "CAMERA"
        return measure_view(camera, self._figure, self._scene) if usable else DEFAULT_VIEW

    @property
    def _still_camera(self) -> Any:
        """The scene's camera, or the one that it had before the film's."""
        scene, pivot = self._scene, self._pivot
        if pivot is None or scene.camera is None or scene.camera.parent != pivot:
            return scene.camera
        return scene.objects.get(pivot[_PIVOT]) or find_staged_object(scene, "CAMERA")

    def write_keys(self, shots: Sequence[Any] | None = None) -> None:
        """Replace the keys with those of the figure's shots, or of these, and make the frame range the film's."""
        figure, scene = self._figure, self._scene
        figure.check_editable()
        shots = figure.object_settings["film.shots"] if shots is None else get_setting("film.shots").read(shots)
        kinds = [entry["shot"] for entry in shots]
        if scene.frame_start + sum(map(get_shot_length, shots)) * get_frame_rate(scene) > MAX_FRAME:
            raise StratalifeError("The film would end past Blender's last frame. Shorten it.")
        if SHOTS_WITH_PICKED_CELL & set(kinds) and not len(figure.history().cell):
            raise StratalifeError("No cell ever lives in this run, so there is no birth or ancestry to show.")
        if "birth" in kinds and figure.stored_recipe.highlight.mode != "ancestors":
            raise StratalifeError("A birth shot lights a cell's parents. Set Trace to Ancestors.")
        self.clear()
        figure.adjust({"film.shots": shots})
        if not shots:
            return
        # A scene has one film.
        for other in find_figures(each for each in scene.objects if _STATE in each and not each.library):
            Film(other, scene).clear()
        self._remove_rig()
        if scene.camera is None:
            set_up_stage(scene, [figure])
        figure.show(figure.last)
        bpy.context.evaluated_depsgraph_get()
        view, frame_end = self.view, scene.frame_end
        suggested = (
            self._suggest(view)
            if SHOTS_WITH_PICKED_CELL & set(kinds) and not figure.stored_recipe.highlight.cells
            else ""
        )
        director = ShotPlanner(figure, view, kinds)
        poses = director.timeline(shots)
        loops = kinds == ["turntable"] and not shots[0].get("hold")
        keyed = self._write(poses, director.rest, loops)
        rest = {key: director.rest[key] for key in keyed}
        remembered = {"rest": rest, "view": list(vars(view).values()), "frame_end": frame_end, "suggested": suggested}
        figure.object[_STATE] = {**remembered, "keys": self._signature()}
        match_stage_to_look(scene, figure)
        scene.frame_set(scene.frame_start)

    def clear(self) -> None:
        """Go back to playing the generations, before the camera that the scene had."""
        if self.keyed:
            self._figure.check_editable()
            # A duplicate has its original's keys, but the camera and the frame range are not its own.
            if self._pivot is None or self._pivot.get(_FIGURE) in (None, self._figure.object):
                self._remove_rig()
                self._scene.frame_end = self._figure.object[_STATE]["frame_end"]
            self._restore()
            match_stage_to_look(self._scene, self._figure)

    def _remove_rig(self) -> None:
        if pivot := self._pivot:
            self._scene.camera = self._still_camera
            for camera in [each for each in pivot.children if each.type == "CAMERA"]:
                _remove(camera, camera.data)
            _remove(pivot)
            fit_sensor(self._scene)

    def _restore(self) -> None:
        figure, rest = self._figure, self.rest
        if rest.pop("highlight.cells", None) is not None:
            figure.clear_highlight()
        for key, value in rest.items():
            remove_keys(figure.object, figure.inputs.path(key))
            figure.inputs[key] = value
        del figure.object[_STATE]
        figure.playback.write_keys(self._scene, figure.last, figure.playback.speed)
        figure.show(figure.last)

    def _suggest(self, view: CameraSettings) -> str:
        figure = self._figure
        around, up = get_placement(figure).best_view
        turn = angles_to_rotation(around + view.around + 30, up + view.up).to_matrix()
        # A run that has died out still had a last generation with cells.
        generation = int(figure.history().generation.max(initial=0))
        figure.highlight([suggest_cell(figure, turn, generation)], generation)
        return str(figure.stored_recipe.highlight.cells)

    def _write(self, poses: list[tuple[float, Pose]], rest: Pose, loops: bool) -> list[str]:
        """Returns the view settings that got keys."""
        figure, scene, inputs = self._figure, self._scene, self._figure.inputs
        seconds = poses[-1][0]
        frames = max(round(seconds * get_frame_rate(scene)), 2)
        scene.frame_end = scene.frame_start + frames - 1
        # A loop ends one frame past the last, where it is the same as the first.
        pace = (frames if loops else frames - 1) / seconds

        def track(channel: str) -> list[tuple[float, float]]:
            keys = [(scene.frame_start + round(time * pace), pose[channel]) for time, pose in poses if channel in pose]
            return keys if len({value for _, value in keys}) > 1 else keys[:1]

        keyed = [key for key in rest if any(value != rest[key] for _, value in track(key))]
        for channel, key in {"present": PRESENT, **{key: get_setting(key) for key in keyed}}.items():
            remove_keys(figure.object, inputs.path(key))
            values = [(frame, inputs.keyed_value(key, value)) for frame, value in track(channel)]
            add_keys(figure.object, inputs.path(key), values, linear=False)
        pivot, camera = self._new_rig()
        targets = [
            *((pivot, "location", axis, float) for axis in range(3)),
            (pivot, "rotation_euler", 2, math.radians),
            (pivot, "rotation_euler", 0, lambda up: angles_to_rotation(0, up).x),
            (camera, "location", 2, float),
            (camera.data, "lens", -1, float),
        ]
        for channel, (owner, path, index, convert) in zip(CAMERA_CHANNELS, targets, strict=True):
            add_keys(owner, path, [(frame, convert(value)) for frame, value in track(channel)], loops, index)
        return keyed

    def _new_rig(self) -> tuple[Any, Any]:
        scene, size = self._scene, 2 * get_placement(self._figure).scale
        pivot = bpy.data.objects.new("Stratalife Pivot", None)
        pivot[_PIVOT], pivot[_FIGURE], pivot.empty_display_size = scene.camera.name, self._figure.object, size / 20
        scene.collection.objects.link(pivot)
        scene.camera = camera = add_camera(scene, "Stratalife Film Camera")
        camera.parent = pivot
        set_lens(camera, size)
        fit_sensor(scene)
        return pivot, camera

    @property
    def _pivot(self) -> Any:
        return next((each for each in self._scene.objects if _PIVOT in each), None)

    def _input_curves(self, keys: Any) -> Iterator[Any]:
        inputs = self._figure.inputs
        return (find_fcurve(self._figure.object, inputs.path(key)) for key in keys if key in inputs)

    def _signature(self) -> str:
        pivot = self._pivot
        cameras = [each for each in pivot.children if each.type == "CAMERA"] if pivot else []
        rig = [pivot, *cameras, *(camera.data for camera in cameras)] if pivot else []
        curves = [
            *self._input_curves([PRESENT, *VIEW_CHANNELS]),
            *(each for owner in rig for each in compat.get_fcurves(owner)),
        ]
        return "; ".join(summarize_fcurve(curve) for curve in curves if curve)


def _remove(*owners: Any) -> None:
    """With their actions."""
    actions = {each.animation_data.action for each in owners if each.animation_data and each.animation_data.action}
    bpy.data.batch_remove(owners)
    bpy.data.batch_remove([action for action in actions if not action.users])
