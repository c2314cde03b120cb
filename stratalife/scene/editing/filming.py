"""Writing a film's keyframes, and taking them off again."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import bpy
from bpy.types import Scene

from ...errors import StratalifeError, send_warnings_to, warn_user
from ...recipe.run import replace_picks
from ...recipe.schema.recipe import Setting
from ...recipe.schema.scene_settings import CameraSettings
from ...recipe.timing import Cues, plan_absence
from ...tasks import run_task
from ..blender import keyframes, timeline
from ..blender.keyframes import Key
from ..blender.markers import Marker, list_our_markers, replace_markers
from ..blender.ownership import Ledger
from ..blender.timeline import get_frame_rate
from ..figure.figure import Figure, get_placement
from ..figure.playback import compute_last_frame
from ..film.captions import plan_captions
from ..film.clock import Clock, is_loop
from ..film.film import CAPTION_CHANNELS, FIGURE_CHANNELS, STATE_PROPERTY, Film
from ..film.playing import PLAYED_ON, ShotPlayback, get_unextended_values
from ..film.poses import CAMERA_CHANNELS, Pose
from ..film.rig import Rig, find_rigs
from ..film.shots import SHOTS_WITH_PICKED_CELL, ShotPlanner, list_shot_starts
from ..lineage.suggestion import suggest_cell
from ..stage.camera import angles_to_rotation, get_aspect_ratio
from ..stage.setup import match_stage_to_look, set_up_stage
from ..storage.inputs import ABSENCE, PRESENT, SHOT_INPUTS, SHOT_TEXTS
from .data import compute_figure_data
from .history import store_highlight, store_history
from .modifier import add_camera_drivers, set_up_modifier
from .playback_keys import write_cues, write_keys
from .runs import with_color_by
from .settings import write_settings


class _Plan(NamedTuple):
    shots: Sequence[dict[str, Any]]
    clock: Clock
    keys: dict[str, list[Key]]
    """By channel."""
    state: dict[str, Any]
    """What the figure keeps, to have the film taken off again."""


def find_film_obstacle(film: Film, shots: Sequence[dict[str, Any]]) -> str | None:
    """Return why a figure cannot have these shots. None if it can."""
    with timeline.visit_frame(film.scene, _find_still_frame(film.figure, film.scene)):
        if get_placement(film.figure).scale < 1e-9:
            return f"{film.figure.object.name} has a scale of 0, so there is nothing to film."
    return film.find_obstacle(shots)


def write_film(figure: Figure, scene: Scene, duplicates: Sequence[Figure] = ()) -> None:
    """Key the shots of a figure that has no film. Its linked `duplicates` get the same keys, so that they keep step."""
    shots = figure.object_settings["film.shots"]
    with timeline.visit_frame(scene, _find_still_frame(figure, scene)):
        plan = _plan_film(figure, scene, shots)
        size = 2 * get_placement(figure).scale
        rig = Film(figure, scene).rig or Rig.create(scene, size)
        rig.attach(scene, figure.object, size)
        rig.write_keys({channel: plan.keys[channel] for channel in CAMERA_CHANNELS})
        _write_markers(scene, shots, plan.clock, rig)
        timing, rate = figure.playback.timing, get_frame_rate(scene)
        absence = plan_absence(timing.lead_in * rate, timing.lead_out * rate, plan.clock.length)
        for each in [figure, *duplicates]:
            _key_figure(each, plan)
            write_cues(each, Cues([(0, each.playback.speed)], absence), plan.clock.start)
        for each in duplicates if figure.object.get(PLAYED_ON) else ():
            each.object[PLAYED_ON] = list(figure.object[PLAYED_ON])
    if figure.playback.is_driven:
        warn_user("Generation has a driver, which overrides the film's keyframes.")


def take_film_off(figure: Figure, scene: Scene) -> None:
    """Remove the film's keys from a figure, and put back what they overrode. The rig stays, to be keyed again."""
    film = Film(figure, scene)
    if not film.is_keyed:
        return
    figure.check_editable()
    if film.has_own_highlight:
        store_highlight(figure, {"highlight.cells": []})
    if own_values := get_unextended_values(figure):
        _end_run_at(figure, own_values["run.generations"])
    figure.object.pop(PLAYED_ON, None)
    rest = film.read_rest_inputs()
    values: list[tuple[str | Setting, Any]] = [*rest.items()]
    values += [(setting, setting.default) for setting in SHOT_INPUTS if setting in figure.inputs]
    for key, value in values:
        keyframes.remove_keys(figure.object, figure.inputs.get_path(key))
        figure.inputs[key] = value
    for channel in ["present", *rest, *CAPTION_CHANNELS]:
        Ledger(figure.object).forget(f"film {channel}")
    del figure.object[STATE_PROPERTY]
    # What is worth telling of these keys was told when they were first written.
    with send_warnings_to(lambda message: None):
        write_keys(figure, scene, figure.playback.timing)


def remove_rigs(figure: Figure) -> None:
    """Remove the rig and the markers of a film that is off its figure, from each scene that has them."""
    for rig in find_rigs(bpy.data.objects):
        if rig.figure_object == figure.object:
            scenes = rig.pivot.users_scene
            for scene in scenes:
                replace_markers(scene, [])
            rig.remove()
            for scene in scenes:
                match_stage_to_look(scene, figure)


def stretch_film(film: Film, scene: Scene) -> None:
    """Stretch the keys to the frame rate, so that the film keeps its seconds. This evaluates nothing."""
    owner = film.figure.object
    start, end = film.measure_keys()
    factor = Clock(scene, film.figure.object_settings["film.shots"]).length / max(end - start, 1)
    for channel, curve in film.find_figure_curves().items():
        if curve:
            keyframes.record_curve(owner, f"film {channel}", keyframes.stretch_curve(owner, curve, start, factor))
    inputs = film.figure.inputs
    if ABSENCE in inputs and (curve := keyframes.find_fcurve(owner, inputs.get_path(ABSENCE))):
        keyframes.stretch_curve(owner, curve, start, factor)
    owner[STATE_PROPERTY]["fps"] = get_frame_rate(scene)
    if film.has_rig:
        film.rig.stretch_keys(start, factor)
        first = timeline.time_to_frame(scene, start)
        markers = list_our_markers(scene)
        replace_markers(
            scene, [Marker(each.name, round(first + (each.frame - first) * factor), each.camera) for each in markers]
        )


def _find_still_frame(figure: Figure, scene: Scene) -> float:
    """Return the frame that shows the last generation without the film. The figure is measured there."""
    frame = None if Film(figure, scene).is_keyed else figure.playback.find_frame(scene, figure.last_generation)
    return compute_last_frame(scene, figure.generations, figure.playback.speed) if frame is None else frame


def _plan_film(figure: Figure, scene: Scene, shots: Sequence[dict[str, Any]]) -> _Plan:
    """Plan the shots for the figure as it is now, and give it the highlight and the generations that they need."""
    bpy.context.evaluated_depsgraph_get()
    figure.inputs[PRESENT] = figure.last_generation
    film = Film(figure, scene)
    if film.still_camera is None and scene.camera is None:
        set_up_stage(scene, [figure])
    view = film.view
    needs_pick = any(entry["shot"] in SHOTS_WITH_PICKED_CELL for entry in shots)
    suggested = (
        _highlight_suggested_cell(figure, view) if needs_pick and not figure.stored_recipe.highlight.cells else ""
    )
    clock = Clock(scene, shots)
    rest, keys = _plan_keys(figure, scene, shots, view, clock)
    state = {"rest": rest, "view": list(vars(view).values()), "suggested": suggested, "fps": get_frame_rate(scene)}
    return _Plan(shots, clock, keys, state)


def _plan_keys(
    figure: Figure, scene: Scene, shots: Sequence[dict[str, Any]], view: CameraSettings, clock: Clock
) -> tuple[Pose, dict[str, list[Key]]]:
    """Return the rest values of the settings that the film changes, and each channel's keys."""
    last = figure.last_generation
    names = [entry["shot"] for entry in shots]
    playback = ShotPlayback(figure)
    planner = ShotPlanner(figure, view, names, last, get_aspect_ratio(scene))
    poses = planner.plan_poses(shots, playback)
    if playback.last_needed > last:
        _end_run_at(figure, playback.last_needed)
        figure.object[PLAYED_ON] = [last, playback.last_needed]
        # A dive has farther to go now.
        planner = ShotPlanner(figure, view, names, last, get_aspect_ratio(scene))
        poses = planner.plan_poses(shots, playback)
    if playback.notice:
        warn_user(playback.notice)

    keys: dict[str, list[Key]] = {}
    for second, pose in poses:
        for channel, value in pose.items():
            is_steady = second in playback.steady_times if channel == "present" else is_loop(shots)
            keys.setdefault(channel, []).append(Key(clock.to_time(second), value, "LINEAR" if is_steady else "BEZIER"))
    # The keys tell how long the film is, so if nothing moves, one channel still keeps its last.
    moving = {channel for channel, each in keys.items() if len({key.value for key in each}) > 1} or {"present"}
    keys = {channel: each if channel in moving else each[:1] for channel, each in keys.items()}
    return {name: value for name, value in planner.rest.items() if any(key.value != value for key in keys[name])}, keys


def _key_figure(figure: Figure, plan: _Plan) -> None:
    write_settings(figure, figure.recipe.updated({"film.shots": plan.shots}), ())
    text, caption_keys = plan_captions(plan.shots, 0 if is_loop(plan.shots) else figure.object_settings["film.fade"])
    if text:
        set_up_modifier(figure.object, figure.recipe)
        write_settings(figure, figure.recipe, ())
        add_camera_drivers(figure.object, figure.inputs)
    rest = {key: float(figure.inputs[key]) for key in plan.state["rest"]}
    for channel in ["present", *rest]:
        _write_channel(figure, channel, FIGURE_CHANNELS[channel], plan.keys[channel])
    if (text or figure.inputs["view.caption_text"]) and SHOT_TEXTS in figure.inputs:
        figure.inputs[SHOT_TEXTS] = text
        for setting, keys in caption_keys.items():
            _write_channel(
                figure, setting.name, setting, [key._replace(time=plan.clock.to_time(key.time)) for key in keys]
            )
    figure.object[STATE_PROPERTY] = plan.state | {"rest": rest}


def _write_channel(figure: Figure, channel: str, setting: Setting, keys: Sequence[Key]) -> None:
    converted = [key._replace(value=figure.inputs.to_keyframe_value(setting, key.value)) for key in keys]
    curve = keyframes.replace_keys(figure.object, figure.inputs.get_path(setting), converted)
    keyframes.record_curve(figure.object, f"film {channel}", curve)


def _write_markers(scene: Scene, shots: Sequence[dict[str, Any]], clock: Clock, rig: Rig) -> None:
    """Mark where each shot begins. If a shot keeps the user's camera, the markers cut between the cameras."""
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


def _highlight_suggested_cell(figure: Figure, view: CameraSettings) -> str:
    """Highlight a cell that films well, and return the highlighted cells as text."""
    around, up = get_placement(figure).best_view
    rotation = angles_to_rotation(around + view.around + 30, up + view.up).to_matrix()
    # A run that has died out still had a last generation with cells.
    generation = int(figure.read_history().generation.max(initial=figure.first_generation))
    picks = [(suggest_cell(figure, rotation, generation), generation)]
    store_highlight(
        figure, {"highlight.cells": replace_picks(figure.stored_recipe, figure.world, picks).highlight.cells}
    )
    return str(figure.stored_recipe.highlight.cells)


def _end_run_at(figure: Figure, last: int) -> None:
    recipe = with_color_by(figure, figure.stored_recipe.updated({"run.generations": last}))
    data = run_task(compute_figure_data(recipe, figure.read_span(), keep_picks=False, first=figure.first_generation))
    if data.warning:
        raise StratalifeError(f"Life cannot play on for so long. {data.warning}")
    store_history(figure, data)
