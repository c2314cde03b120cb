"""When each generation is on display: a recipe's playback settings as a list of keys."""

from collections.abc import Sequence
from itertools import accumulate, cycle, pairwise
from math import ceil
from typing import NamedTuple

from ..engine.fate import find_fate
from ..engine.history import History
from ..engine.run import Run
from .schema.recipe import Recipe
from .schema.scene_settings import PlaybackSettings
from .worlds.registry import get_world_type

LOOKAHEAD = 5
"""Eased links depend on so many later generations, so a loop ends that long before the run does."""
NO_PERIOD = "The run does not repeat within its generations, so the loop plays forward and then back."
_NO_MARKERS = "The timeline needs two markers from the start frame on. Until then, generations play at their speed."
_DEFAULT_LEAD = 2.0
_RESOLVE_SECONDS = 0.5
_JUMP = 0.02
"""The frames between the two keys of a jump. Blender merges keys that are closer."""


class Period(NamedTuple):
    length: int
    first_seamless: int
    """The first generation whose picture, with all of the history that it shows, comes again."""
    start: int
    """The first generation whose cells come again."""


Keys = list[tuple[float, float]]
"""Pairs of a time, in frames after the start, and a value."""


class Cues(NamedTuple):
    """What the display needs to know of the timing, besides the generation. A single key stands for a constant."""

    pace: Sequence[tuple[float, float]] = ()
    absence: Sequence[tuple[float, float]] = ()
    resolved: Sequence[tuple[float, float]] = ()
    sweep: Sequence[tuple[float, float]] = ()


class Timing(NamedTuple):
    keys: Keys
    """Their values are generations."""
    repeats: bool = False
    notice: str = ""
    """What is done in place of what was asked for, if anything."""
    cues: Cues = Cues()
    easings: Sequence[str] = ()
    """For each key, if they do not all have that of the settings."""


def is_steady(settings: PlaybackSettings) -> bool:
    """Return whether the generations play forward at one speed, so that playback can go on past the last."""
    is_plain = (settings.mode, settings.easing, settings.beat) == ("forward", "linear", "none")
    return is_plain and not (settings.hold_end or settings.end_frame or settings.duration or settings.lead_out)


def find_period(recipe: Recipe, run: Run, history: History) -> Period | None:
    """Return the period after which the same cells live in the same places, if the history shows one."""
    fate = find_fate(run, history, in_place=True)
    if fate.kind != "oscillates":
        return None
    view = recipe.view
    lag = view.stagger + view.jitter + (view.fade_in + view.afterglow) * recipe.playback.speed
    first_seamless = get_world_type(recipe).find_first_seamless(recipe, fate.generation) + ceil(lag)
    return Period(fate.period, first_seamless, fate.generation)


def plan_timing(
    settings: PlaybackSettings,
    generations: range,
    fps: float,
    period: Period | None,
    markers: Sequence[float],
    length: float = 0,
) -> Timing:
    """Return the keys that play these generations. `markers` are in frames after the start, in order.

    If `length` is above 0, the first pass ends so many frames after the start, unless there is a beat.
    """
    if settings.mode == "in-and-out":
        return _plan_in_and_out(settings, generations, fps, markers)
    timing = _plan_passes(settings, generations, fps, period, markers, length)
    end = timing.keys[-1][0]
    moves = [(later - time, abs(after - before)) for (time, before), (later, after) in pairwise(timing.keys)]
    moves = [(frames, steps) for frames, steps in moves if steps and frames > 1.5 * _JUMP]
    pace = sum(steps for _, steps in moves) * fps / sum(frames for frames, _ in moves) if moves else settings.speed
    lead_in = _to_time(settings, fps, markers, settings.lead_in) if settings.lead_in else 0
    lead_out = _to_time(settings, fps, markers, settings.lead_out) - _to_time(settings, fps, markers, 0)
    absence = plan_absence(lead_in, lead_out, max(end, lead_in) if is_steady(settings) else end, timing.repeats)
    return timing._replace(cues=Cues([(0, -pace if settings.mode == "reverse" else pace)], absence))


def plan_absence(lead_in: float, lead_out: float, end: float, repeats: bool = False) -> Keys:
    """Return the keys by which a figure appears and vanishes over so many frames, shortened to fit before the end."""
    if not (lead_in or lead_out):
        return []
    share = min(end / (lead_in + lead_out), 1) if end else 1
    keys: Keys = [(0, -1), (lead_in * share, 0)] if lead_in else [(0, 0)]
    return keys + ([(end - lead_out * share, 0), (end, 1)] if lead_out else [(end, 0)] * repeats)


def _plan_passes(
    settings: PlaybackSettings, generations: range, fps: float, period: Period | None, markers: Sequence[float],
    length: float,
) -> Timing:  # fmt: skip
    passes, notice = _list_passes(settings.mode, generations, period)
    count = max(abs(passes[0][1] - passes[0][0]), 1)
    per_beat = count / settings.duration if settings.duration else settings.per_beat
    repeats = settings.mode in ("ping-pong", "loop") and len(generations) > 1
    if settings.beat == "markers":
        if len(markers) > 1 and len(generations) > 1:
            return Timing(_follow_markers(passes, per_beat, markers, repeats), False, notice)
        notice = f"{notice} {_NO_MARKERS}".strip()

    has_bpm = settings.beat == "bpm"
    beat = fps * 60 / settings.bpm
    pace = beat / per_beat if has_bpm else fps / settings.speed
    holds = [seconds * fps for seconds in (settings.hold_start, settings.hold_end)]
    if has_bpm:
        holds = [round(hold / beat) * beat for hold in holds]

    elif length > 0:
        pace = max(length - holds[0], 1) / count
    elif settings.duration:
        pace = settings.duration * fps / count
    time = holds[0]
    keys: Keys = [(0, passes[0][0])] if time and not is_steady(settings) else []
    keys.append((time, passes[0][0]))
    for number, (first, last) in enumerate(passes):
        # Without easing, one straight line passes through all the beats.
        step = per_beat if has_bpm and settings.easing != "linear" else abs(last - first)
        for before, after in _split(first, last, step):
            # A duration shares the generations out among whole beats.
            time += beat if settings.duration and 1 < step < count else abs(after - before) * pace
            keys.append((time, after))
        if number == 0 and holds[1]:
            time += holds[1]
            keys.append((time, last))

    if repeats and not has_bpm:
        # A video loops only if it lasts a whole number of frames.
        stretch = max(round(time), 2) / time
        keys = [(time * stretch, generation) for time, generation in keys]
    return Timing(keys, repeats, notice)


def _plan_in_and_out(settings: PlaybackSettings, generations: range, fps: float, markers: Sequence[float]) -> Timing:
    """In plays the run backward to its start, and gathers from everywhere. Out plays it forward, with its stagger."""
    lengths = [settings.lead_in or _DEFAULT_LEAD, settings.hold, settings.lead_out or _DEFAULT_LEAD]
    start, formed, released, end = (_to_time(settings, fps, markers, count) for count in accumulate([0.0, *lengths]))
    released = max(released, formed + 6 * _JUMP)
    first, last = generations[0], generations[-1]
    turn = (formed + released) / 2
    ramp = min(_RESOLVE_SECONDS * fps, (released - formed) / 3)
    paces = [(last - first) * fps / length for length in (start - formed, max(end - released, 1))]
    cues = Cues(
        pace=[(turn - _JUMP, paces[0]), (turn + _JUMP, paces[1])],
        absence=[(start, -1), (start + (formed - start) * 0.7, 0), (released + (end - released) * 0.3, 0), (end, 1)],
        resolved=[(formed, 0), (formed + ramp, 1), (released - ramp, 1), (released, 0)],
        sweep=[(turn - _JUMP, 0), (turn + _JUMP, 1)],
    )
    mirrored = {"in": "out", "out": "in"}.get(settings.easing, settings.easing)
    keys: Keys = [(start, last), (formed, first), (released, first), (end, last)]
    return Timing(keys, cues=cues, easings=[mirrored, "linear", settings.easing, "linear"])


def _to_time(settings: PlaybackSettings, fps: float, markers: Sequence[float], count: float) -> float:
    """Return the frames from the start until so many seconds or beats have passed."""
    if settings.beat == "markers" and len(markers) > 1:
        beat = min(int(count), len(markers) - 2)
        return markers[beat] + (count - beat) * (markers[beat + 1] - markers[beat])
    return count * fps * (60 / settings.bpm if settings.beat == "bpm" else 1)


def _list_passes(mode: str, generations: range, period: Period | None) -> tuple[list[tuple[int, int]], str]:
    """Return the first and the last generation of each pass through the run, and a notice."""
    forward = (generations[0], generations[-1])
    backward = (generations[-1], generations[0])
    if mode != "loop":
        return {"forward": [forward], "reverse": [backward], "ping-pong": [forward, backward]}[mode], ""
    if period is None:
        return [forward, backward], NO_PERIOD

    first = max(generations[-1] - LOOKAHEAD - period.length, period.start)
    missing = period.first_seamless + period.length + LOOKAHEAD - generations[-1]
    notice = f"The cells loop, but their history will jump. The figure needs {missing:,} more generations."
    return [(first, first + period.length)], notice if missing > 0 else ""


def _split(first: int, last: int, step: float) -> list[tuple[int, int]]:
    """Return the way from one generation to another, in steps of about so many."""
    step = max(step, 1)
    sign = 1 if last > first else -1
    stops = [first + sign * round(number * step) for number in range(ceil(abs(last - first) / step - 1e-6))]
    return list(pairwise([*stops, last]))


def _follow_markers(passes: list[tuple[int, int]], per_beat: float, markers: Sequence[float], repeats: bool) -> Keys:
    """Return a key on each marker, for as long as there are markers and generations."""
    steps = [step for first, last in passes for step in _split(first, last, per_beat)]
    keys: Keys = [(markers[0], steps[0][0])]
    for (start, end), (before, after) in zip(pairwise(markers), cycle(steps) if repeats else steps, strict=False):
        if before != keys[-1][1]:
            keys.append((start + _JUMP, before))
        keys.append((end, after))
    return keys
