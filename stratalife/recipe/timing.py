"""When each generation is on display: a recipe's playback settings as a list of keys."""

from collections.abc import Sequence
from itertools import cycle, pairwise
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
_JUMP = 0.02
"""The frames between the two keys of a jump. Blender merges keys that are closer."""


class Period(NamedTuple):
    length: int
    first_seamless: int
    """The first generation whose picture, with all of the history that it shows, comes again."""
    start: int
    """The first generation whose cells come again."""


class Timing(NamedTuple):
    keys: list[tuple[float, float]]
    """Pairs of a time, in frames after the start, and a generation."""
    repeats: bool = False
    notice: str = ""
    """What is done in place of what was asked for, if anything."""


def is_steady(settings: PlaybackSettings) -> bool:
    """Return whether the generations play forward at one speed, so that playback can go on past the last."""
    is_plain = (settings.mode, settings.easing, settings.beat) == ("forward", "linear", "none")
    return is_plain and not (settings.hold_end or settings.end_frame)


def find_period(recipe: Recipe, run: Run, history: History) -> Period | None:
    """Return the period after which the same cells live in the same places, if the history shows one."""
    fate = find_fate(run, history, in_place=True)
    if fate.kind != "oscillates":
        return None
    first_seamless = get_world_type(recipe).find_first_seamless(recipe, fate.generation) + ceil(recipe.view.stagger)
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
    passes, notice = _list_passes(settings.mode, generations, period)
    repeats = settings.mode in ("ping-pong", "loop") and len(generations) > 1
    if settings.beat == "markers":
        if len(markers) > 1 and len(generations) > 1:
            return Timing(_follow_markers(passes, settings.per_beat, markers, repeats), False, notice)
        notice = f"{notice} {_NO_MARKERS}".strip()

    has_bpm = settings.beat == "bpm"
    beat = fps * 60 / settings.bpm
    pace = beat / settings.per_beat if has_bpm else fps / settings.speed
    holds = [seconds * fps for seconds in (settings.hold_start, settings.hold_end)]
    if has_bpm:
        holds = [round(hold / beat) * beat for hold in holds]

    elif length > 0:
        pace = max(length - holds[0], 1) / max(abs(passes[0][1] - passes[0][0]), 1)
    time = holds[0]
    keys: list[tuple[float, float]] = [(0, passes[0][0])] if time and not is_steady(settings) else []
    keys.append((time, passes[0][0]))
    for number, (first, last) in enumerate(passes):
        # Without easing, one straight line passes through all the beats.
        step = settings.per_beat if has_bpm and settings.easing != "linear" else abs(last - first)
        for before, after in _split(first, last, step):
            time += abs(after - before) * pace
            keys.append((time, after))
        if number == 0 and holds[1]:
            time += holds[1]
            keys.append((time, last))

    if repeats and not has_bpm:
        # A video loops only if it lasts a whole number of frames.
        stretch = max(round(time), 2) / time
        keys = [(time * stretch, generation) for time, generation in keys]
    return Timing(keys, repeats, notice)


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


def _split(first: int, last: int, step: int) -> list[tuple[int, int]]:
    """Return the way from one generation to another, in steps of at most so many."""
    return list(pairwise([*range(first, last, max(step, 1) * (1 if last > first else -1)), last]))


def _follow_markers(
    passes: list[tuple[int, int]], per_beat: int, markers: Sequence[float], repeats: bool
) -> list[tuple[float, float]]:
    """Return a key on each marker, for as long as there are markers and generations."""
    steps = [step for first, last in passes for step in _split(first, last, per_beat)]
    keys: list[tuple[float, float]] = [(markers[0], steps[0][0])]
    for (start, end), (before, after) in zip(pairwise(markers), cycle(steps) if repeats else steps, strict=False):
        if before != keys[-1][1]:
            keys.append((start + _JUMP, before))
        keys.append((end, after))
    return keys
