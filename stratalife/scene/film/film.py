"""A film, as the ordinary keyframes that it has on the figure's modifier and on a camera rig."""

from collections.abc import Sequence
from typing import Any

import bpy
from bpy.types import FCurve, Object, Scene

from ...recipe.schema.recipe import get_setting
from ...recipe.schema.scene_settings import MAX_FRAME, CameraSettings
from ..blender import keyframes, timeline
from ..blender.ownership import is_editable
from ..blender.timeline import get_frame_rate
from ..blender.untyped import has_custom_property
from ..figure.figure import Figure, find_figures
from ..stage.backdrop import is_staged
from ..stage.camera import DEFAULT_VIEW, measure_view
from ..storage.inputs import PRESENT, SHOT_INPUTS, SHOT_TEXTS, find_modifier
from .clock import is_loop
from .playing import get_unextended_values
from .poses import VIEW_CHANNELS
from .rig import Rig, find_rigs
from .shots import SHOTS_WITH_PICKED_CELL, get_shot_length

STATE_PROPERTY = "stratalife_film"
"""On the figure's object: what removing the film puts back."""
FIGURE_CHANNELS = {"present": PRESENT} | {key: get_setting(key) for key in VIEW_CHANNELS}
CAPTION_CHANNELS = {setting.name: setting for setting in SHOT_INPUTS if setting is not SHOT_TEXTS}


class Film:
    """The keys that play a figure's shots. The figure stores the values that the keys override."""

    def __init__(self, figure: Figure, scene: Scene) -> None:
        self.figure = figure
        self.scene = scene

    @property
    def is_keyed(self) -> bool:
        """Whether the figure's shots are written as keys."""
        return has_custom_property(self.figure.object, STATE_PROPERTY)

    @property
    def has_rig(self) -> bool:
        """Whether the scene's rig films this figure. A duplicate has its original's keys, but not that."""
        rig = self.rig
        return self.is_keyed and rig is not None and rig.figure_object == self.figure.object

    @property
    def is_edited(self) -> bool:
        """Whether the user has made or changed keys on what a film animates."""
        figure = self.figure
        curves = self.find_figure_curves()
        if not self.is_keyed:
            return figure.playback.is_edited or any(curve for channel, curve in curves.items() if channel != "present")
        rig = self.rig
        if figure.playback.is_driven or (rig is not None and rig.is_edited):
            return True
        return not all(
            keyframes.is_curve_as_recorded(figure.object, f"film {channel}", curve) for channel, curve in curves.items()
        )

    @property
    def replaces_edits(self) -> bool:
        """Whether writing the shots would replace the user's keys, in this film or in one that makes way for it."""
        rig = self.rig
        is_rig_edited = rig is not None and rig.is_edited
        return is_rig_edited or any(film.is_edited for film in [self, *self.list_rival_films()])

    @property
    def rest(self) -> dict[str, Any]:
        """The values that the settings which the film overrides have without it, by key."""
        if not self.is_keyed:
            return {}
        highlight: dict[str, Any] = {"highlight.cells": []} if self.has_own_highlight else {}
        return self.read_rest_inputs() | highlight | get_unextended_values(self.figure)

    @property
    def view(self) -> CameraSettings:
        """The angles and the zoom at which the still camera sees the figure without the film."""
        if self.is_keyed:
            return CameraSettings(*self.figure.object[STATE_PROPERTY]["view"])
        camera = self.still_camera
        is_usable = is_staged(self.scene) and camera is not None and camera.type == "CAMERA"
        return measure_view(camera, self.figure, self.scene) if is_usable else DEFAULT_VIEW

    @property
    def still_camera(self) -> Object | None:
        """The scene's camera, or the one that it had before the film's."""
        rig = self.rig
        return rig.find_still_camera(self.scene) if rig else self.scene.camera

    @property
    def last_frame(self) -> int | None:
        """The frame at which the film's keys end, or without a film the run's. None if there are no keys."""
        if not self.is_keyed:
            return self.figure.playback.get_last_frame(self.scene)
        if not self.list_curves():
            return None
        last_frame = timeline.round_up_frame(timeline.time_to_frame(self.scene, self.measure_keys()[1]))
        return last_frame - is_loop(self.figure.object_settings["film.shots"])

    @property
    def has_own_highlight(self) -> bool:
        """Whether the film chose the highlight for itself, so that it is not one of the user's settings."""
        return bool(self.figure.object[STATE_PROPERTY]["suggested"] == str(self.figure.stored_recipe.highlight.cells))

    def find_obstacle(self, shots: Sequence[dict[str, Any]]) -> str | None:
        """Return why these shots cannot be keyed for the figure as it is, or None if they can."""
        scene = self.scene
        figure = self.figure
        names = {entry["shot"] for entry in shots}
        length = timeline.time_to_frame(scene, sum(map(get_shot_length, shots)) * get_frame_rate(scene))
        if scene.frame_start + length > MAX_FRAME:
            return "The film would end past Blender's last frame. Shorten it."
        if names & SHOTS_WITH_PICKED_CELL and not len(figure.read_history().cell):
            return "No cell ever lives in this run, so there is no birth or ancestry to show."
        if "birth" in names and figure.stored_recipe.highlight.mode != "ancestors":
            return "A birth shot lights a cell's parents. Set Trace to Ancestors."
        return None

    def read_rest_inputs(self) -> dict[str, Any]:
        stored = self.figure.object[STATE_PROPERTY]["rest"]
        return {key: bool(value) if key in ("view.turn", "view.spin") else value for key, value in stored.items()}

    def measure_keys(self) -> tuple[float, float]:
        """Return the times of the film's first key and its last."""
        times = [time for curve in self.list_curves() for time in curve.range()[:]]
        return min(times), max(times)

    @property
    def rig(self) -> Rig | None:
        """The scene's rig for this figure, or else one that is free to take over because no other scene has it."""
        scene = self.scene
        rigs = sorted(find_rigs(scene.objects), key=lambda rig: not rig.carries(scene.camera))
        own = [rig for rig in rigs if rig.figure_object == self.figure.object]
        return next(iter(own or [rig for rig in rigs if len(rig.pivot.users_scene) == 1]), None)

    def list_rival_films(self) -> list["Film"]:
        """Return the films that make way, as a scene has only one. Those that another scene shows are spared."""
        scene = self.scene
        rigs = [rig for rig in find_rigs(bpy.data.objects) if set(rig.pivot.users_scene) - {scene}]
        spared = [self.figure.object, *(rig.figure_object for rig in rigs)]
        figures = find_figures(each for each in scene.objects if each not in spared and is_editable(each))
        films = [Film(figure, scene) for figure in figures if find_modifier(figure.object)]
        return [film for film in films if film.is_keyed]

    def find_figure_curves(self) -> dict[str, FCurve | None]:
        inputs = self.figure.inputs
        return {
            channel: keyframes.find_fcurve(self.figure.object, inputs.get_path(setting))
            for channel, setting in (FIGURE_CHANNELS | CAPTION_CHANNELS).items()
            if setting in inputs
        }

    def list_curves(self) -> list[FCurve]:
        """Return the curves on the film's channels: the figure's, and then the rig's."""
        rig = self.rig
        return [*filter(None, self.find_figure_curves().values()), *(rig.list_curves() if rig else [])]
