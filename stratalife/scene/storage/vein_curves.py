"""A figure's veins: a hidden object that holds them fully grown, as `engine.veins` traces them.

Its points lie where the history's do. The attributes are all on points:

record    the first of its life
time      the generation in which the tip comes to it
before    the place of the point before it on its line, with `since`: that point's time
height    the most births in a row that descend from it
grown     the generation in which it has all its descendants
widths    with `width`: from 0 to 1, at even steps from `time` to `grown`
death     the generation after which it fades, with `fading`: for how many
pace      all alike: the generations from one point to the next, typically
root      1 on a founder
"""

import bpy
import numpy as np
from bpy.types import Object

from ...engine.veins import Veins
from ..blender.attributes import write_attribute
from ..blender.ownership import claim

ROLE = "veins"
_NEVER = 2**24
_WIDTH_POWER = 0.42


def make_vein_curves(veins: Veins, recovery: int) -> Object:
    """Veins stay for good, unless their cells recover after so many generations."""
    curves = bpy.data.hair_curves.new("Stratalife Veins")
    if len(veins.sizes):
        curves.add_curves(veins.sizes.tolist())
        firsts = veins.sizes.cumsum() - veins.sizes
        before = np.arange(len(veins.times)) - 1
        before[firsts] = firsts
        widths = veins.shares**_WIDTH_POWER
        vectors = {"position": veins.positions, "before": veins.positions[before], "widths": widths[:, :-1]}
        numbers = {
            "time": veins.times,
            "since": veins.times[before],
            "height": veins.heights,
            "grown": veins.grown,
            "width": widths[:, -1],
            "death": veins.deaths if recovery else _NEVER,
            "fading": max(recovery, 1),
            "pace": np.mean(veins.times - veins.times[before]) + 0.1,
            "root": veins.is_root,
        }
        write_attribute(curves, "POINT", "INT", "record", veins.records)
        for name, values in vectors.items():
            write_attribute(curves, "POINT", "FLOAT_VECTOR", name, values)
        for name, number in numbers.items():
            write_attribute(curves, "POINT", "FLOAT", name, np.broadcast_to(number, len(before)))
    owner = claim(bpy.data.objects.new(curves.name, curves), ROLE)
    # Appending a figure puts the objects that it uses into the scene.
    owner.hide_viewport = owner.hide_render = owner.hide_select = True
    return owner
