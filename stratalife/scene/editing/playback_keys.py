"""Writing the keyframes on Generation, and the cues that go with them."""

from bpy.types import Scene

from ...errors import StratalifeError, warn_user
from ...recipe.schema.scene_settings import MAX_FRAME, TIMING_NAMES, PlaybackSettings
from ...recipe.timing import Cues, is_steady, plan_timing
from ..blender import keyframes, timeline
from ..blender.keyframes import Key
from ..blender.markers import list_their_markers
from ..blender.timeline import get_frame_rate
from ..figure.figure import Figure
from ..figure.playback import KEYS_ENTRY, PLAYBACK_PROPERTY, check_fits_timeline
from ..storage.inputs import ABSENCE, CUE_INPUTS, PRESENT
from .modifier import set_up_modifier

RUN_MARGIN = 240
"""The frames that Run needs after the last key, so that playback that drops some does not wrap round."""
_EASINGS = {
    "linear": ("LINEAR", "AUTO"),
    "in": ("QUAD", "EASE_IN"),
    "out": ("QUAD", "EASE_OUT"),
    "in-out": ("SINE", "EASE_IN_OUT"),
}


def store_timing(figure: Figure, settings: PlaybackSettings) -> None:
    """Keep the timing of these settings, and leave the keys as they are."""
    figure.object[PLAYBACK_PROPERTY] = {name: getattr(settings, name) for name in TIMING_NAMES}


def write_keys(figure: Figure, scene: Scene, settings: PlaybackSettings) -> None:
    """Replace the keys with ones that play the figure's generations with the timing of these settings."""
    start = timeline.frame_to_time(scene, settings.start_frame or scene.frame_start)
    _write_keys(figure, scene, settings, figure.generations, start, get_frame_rate(scene))


def update_keys(figure: Figure, scene: Scene, is_running: bool = False) -> None:
    """Write our keys again for the figure's generations and the frame rate. Steady ones begin where they did.

    While the figure `is_running`, each generation keeps its frame for as long as the timeline lasts.
    """
    playback = figure.playback
    settings = playback.timing
    if not is_steady(settings):
        write_keys(figure, scene, settings)
        return
    old_rate = playback.frame_rate or get_frame_rate(scene)
    # Scenes that share a figure share its keys, and may have different frame rates.
    rate = old_rate if len(figure.object.users_scene) > 1 else get_frame_rate(scene)
    time, generation = playback.curve.keyframe_points[0].co[:]
    generations = figure.generations
    end = timeline.time_to_frame(scene, time + (generations[-1] - generation) * rate / settings.speed)
    if is_running and end < MAX_FRAME - RUN_MARGIN:
        generations = range(min(int(generation), generations.start), generations.stop)
    _write_keys(figure, scene, settings, generations, round(time - settings.hold_start * old_rate, 3), rate)


def continue_their_keys(figure: Figure, scene: Scene, is_running: bool) -> None:
    """Add a key after those that the user has edited, so that they play up to the last generation, if they can.

    If the user has removed them all, only Run adds new ones.
    """
    playback = figure.playback
    if playback.obstacle or not playback.is_edited:
        return
    last = figure.last_generation
    pace = get_frame_rate(scene) / playback.speed
    if playback.curve is None or not playback.curve.keyframe_points:
        if not is_running:
            return
        time = timeline.frame_to_time(scene, scene.frame_float)
        present = min(figure.inputs[PRESENT], last)
        keys = [Key(time, present, "LINEAR"), Key(time + (last - present) * pace, last, "LINEAR")]
        keyframes.replace_keys(figure.object, playback.path, keys)
        return
    time, generation = playback.curve.keyframe_points[-1].co[:]
    if generation < last:
        keyframes.append_key(figure.object, playback.path, time + (last - generation) * pace, last)


def write_cues(figure: Figure, cues: Cues, start: float = 0, repeats: bool = False) -> None:
    """Key the cues that change, and set the others."""
    inputs = figure.inputs
    for setting in filter(inputs.__contains__, CUE_INPUTS):
        keys = [Key(start + time, value, "LINEAR") for time, value in getattr(cues, setting.name)]
        if len(keys) > 1:
            keyframes.replace_keys(figure.object, inputs.get_path(setting), keys, repeats=repeats)
        else:
            keyframes.remove_keys(figure.object, inputs.get_path(setting))
            inputs[setting] = round(keys[0].value, 3) if keys else setting.default


def _write_keys(
    figure: Figure, scene: Scene, settings: PlaybackSettings, generations: range, start: float, rate: float
) -> None:
    check_fits_timeline(scene, generations, settings.speed)
    marker_times = {timeline.frame_to_time(scene, marker.frame) - start for marker in list_their_markers(scene)}
    period = figure.find_period() if settings.mode == "loop" else None
    length = timeline.frame_to_time(scene, settings.end_frame) - start
    timing = plan_timing(
        settings, generations, rate, period, sorted(time for time in marker_times if time >= 0), length
    )
    if timeline.time_to_frame(scene, start + timing.keys[-1][0]) > MAX_FRAME:
        raise StratalifeError("With this timing, the run would end past Blender's last frame.")

    if timing.cues.absence and ABSENCE not in figure.inputs:
        set_up_modifier(figure.object, figure.recipe)
    playback = figure.playback
    old_notice = playback.notice
    easings = timing.easings or [settings.easing] * len(timing.keys)
    keys = [
        Key(start + time, generation, *_EASINGS[easing])
        for (time, generation), easing in zip(timing.keys, easings, strict=True)
    ]
    curve = keyframes.replace_keys(figure.object, playback.path, keys, repeats=timing.repeats)
    keyframes.record_curve(figure.object, KEYS_ENTRY, curve)
    write_cues(figure, timing.cues, start, timing.repeats)
    store_timing(figure, settings)
    figure.object[PLAYBACK_PROPERTY].update({"fps": rate, "notice": timing.notice})
    if timing.notice and timing.notice != old_notice:
        warn_user(timing.notice)
    if playback.is_driven:
        warn_user("Generation has a driver, which overrides its keyframes.")
