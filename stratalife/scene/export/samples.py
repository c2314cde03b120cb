"""A figure's animation as samples, and keyframes from them."""

import math
from typing import NamedTuple

import numpy as np
from bpy.types import ID

from ...engine.arrays import Floats
from ..blender import keyframes
from ..blender.keyframes import Key
from ..blender.ownership import resolve_path

_JUMP = 0.02
"""The frames in which an object appears."""


class Sample(NamedTuple):
    """The figure in one frame."""

    time: int
    """The frames since the first."""
    present: float
    generation: int

    @property
    def newest_links(self) -> int:
        """The generation whose links are growing, or else the present."""
        return math.ceil(self.present - 1e-4)


def write_sampled_keys(owner: ID, path: str, samples: list[Sample], values: list[Floats]) -> None:
    """Key a property with its value in each sample. It changes to and from all zeros at once, and otherwise evenly."""
    keys = [(float(samples[0].time), values[0])]
    for sample, before, after in zip(samples[1:], values, values[1:], strict=False):
        if path == "scale" and before.any() != after.any():
            keys.append((sample.time - _JUMP, before))
        keys.append((sample.time, after))
    keys = [key for at, key in enumerate(keys) if not (0 < at < len(keys) - 1 and _are_alike(keys[at - 1 : at + 2]))]
    is_array = len(values[0]) > 1
    setattr(*resolve_path(owner, path), values[-1] if is_array else values[-1][0])
    if not _are_alike(keys):
        for index in range(len(values[0])):
            channel = [Key(time, value[index], "LINEAR") for time, value in keys]
            keyframes.replace_keys(owner, path, channel, index if is_array else -1)


def _are_alike(keys: list[tuple[float, Floats]]) -> bool:
    return bool(np.ptp([value for _, value in keys], axis=0).max() < 1e-6)
