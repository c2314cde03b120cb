"""The keys that show each shot's caption, and fade it."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import Any

from ...formats.writing_systems import normalize_text
from ...recipe.schema.recipe import Setting
from ..blender.keyframes import Key
from ..storage.inputs import SHOT_TEXT_LENGTH, SHOT_TEXT_START, TEXT_FADE
from .shots import list_shot_starts


def plan_captions(shots: Sequence[dict[str, Any]], fade: float) -> tuple[str, dict[Setting, list[Key]]]:
    """Return the shots' captions as one text, and keys in seconds. A text that the next shot has too stays up."""
    joined = ""
    keys: dict[Setting, list[Key]] = {SHOT_TEXT_START: [], SHOT_TEXT_LENGTH: [], TEXT_FADE: []}
    timed = zip(shots, pairwise(list_shot_starts(shots)), strict=True)
    for text, group in groupby(timed, key=lambda pair: normalize_text(pair[0].get("caption", ""))):
        times = [time for _, span in group for time in span]
        start = times[0]
        end = times[-1]
        keys[SHOT_TEXT_START].append(Key(start, len(joined), "CONSTANT"))
        keys[SHOT_TEXT_LENGTH].append(Key(start, len(text), "CONSTANT"))
        joined += text
        if seconds := min(fade, (end - start) / 3):
            keys[TEXT_FADE] += [Key(start, 0), Key(start + seconds, 1), Key(end - seconds, 1), Key(end, 0)]
    return joined, {setting: each for setting, each in keys.items() if each and (joined or setting is TEXT_FADE)}
