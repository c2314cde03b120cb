"""A spread on the built-in bottle, its veins, and a moving influence."""

import subprocess
import sys
from collections.abc import Callable
from itertools import count
from typing import Any

import bpy
import numpy as np

from stratalife import api
from stratalife.engine.influences import Touches
from stratalife.engine.worlds.models import make_bottle
from stratalife.formats.touches import write_touches
from stratalife.scene.blender.meshes import make_mesh
from stratalife.scene.export.link_curves import make_link_curves
from stratalife.scene.figure.figure import Figure
from stratalife.scene.nodes.builder.groups import ensure_node_group, set_outputs
from stratalife.scene.nodes.builder.sockets import node
from stratalife.scene.nodes.builder.versions import curve_to_mesh
from stratalife.scene.storage.inputs import PRESENT

from .timing import Row, compare, read_peak_megabytes, timed

_sizes = count(1000)


def add_bottle() -> bpy.types.Object:
    """Each has another size, so that it finds nothing in a cache."""
    mesh = make_mesh("Bottle", make_bottle())
    mesh.transform(np.diag([1, 1, next(_sizes) / 1000, 1]).tolist())
    owner = bpy.data.objects.new("Bottle", mesh)
    bpy.context.collection.objects.link(owner)
    return owner


def make_playable(add_figure: Callable[[], bpy.types.Object]) -> Callable[[int], None]:
    def make(_: int) -> None:
        before = set(bpy.context.scene.objects)
        add_figure()
        bpy.context.view_layer.update()
        bpy.data.batch_remove(set(bpy.context.scene.objects) - before)

    return make


def overgrow(cells: int) -> Callable[[int], None]:
    return make_playable(lambda: api.blender.overgrow(add_bottle(), cells=cells))


def measure(cells: int) -> tuple[float, float]:
    """Return the milliseconds, and the megabytes by which the process's peak grows."""
    overgrow(1000)(0)
    before = read_peak_megabytes()
    milliseconds = timed(overgrow(cells), 1)
    return milliseconds, read_peak_megabytes() - before


def compare_sizes() -> list[Row]:
    """Each size has a process of its own."""
    command = "import os; from benchmarks.overgrow import measure; print(*measure({}), flush=True); os._exit(0)"
    outputs = [subprocess.check_output([sys.executable, "-c", command.format(cells)]) for cells in (300_000, 30_000)]
    times, memories = zip(*(map(float, output.split()[-2:]) for output in outputs), strict=True)
    return [Row("300,000 cells, against 30,000: time", *times, 12), Row("The same: memory", *memories, 12, "MB")]


def compare_frames() -> Row:
    figure = Figure(api.blender.overgrow(add_bottle(), cells=30_000))
    generation = figure.last_generation * 4 // 5
    figure.object.animation_data_clear()
    figure.inputs[PRESENT] = generation
    bare = make_link_curves(figure, only_lit=False, is_legacy=False)

    def fill(tree: Any) -> None:
        tree.interface.new_socket("Veins", socket_type="NodeSocketGeometry")
        set_outputs({"Tubes": curve_to_mesh(node("NodeGroupInput"), node("GeometryNodeCurvePrimitiveCircle", 4))})

    bare.modifiers.new("Tubes", "NODES").node_group = ensure_node_group("Bare Veins", "GeometryNodeTree", fill)

    def play(number: int) -> None:
        figure.inputs[PRESENT] = generation - number % 8 / 4
        bpy.context.view_layer.update()

    def play_bare(_: int) -> None:
        bare.update_tag(refresh={"DATA"})
        bpy.context.view_layer.update()

    return compare("A frame with its mask, against its veins as bare tubes", play, play_bare, 3)


def compare_seeding() -> Row:
    """Twenty cells go round the sphere. Spontaneous births keep the other run from settling."""
    plain = api.load_recipe("stratasphere", {"run.generations": 2000})
    sets = {each: (np.arange(20) + each * 7 % 1900, np.ones(20)) for each in range(2001)}
    seeded = plain.updated({"run.influences": [{"effect": "seed", "cells": write_touches(Touches.collect(sets))}]})
    return compare(
        "2,000 generations with a moving seed, against without",
        lambda _: api.simulate(seeded),
        lambda _: api.simulate(plain),
        1.5,
        rounds=5,
    )


def rows() -> list[Row]:
    sphere = make_playable(lambda: api.blender.create_figure(api.load_recipe("stratasphere", {"world.size": 71})))
    return [
        compare("30,000 cells made playable, against a sphere", overgrow(30_000), sphere, 3, rounds=3),
        *compare_sizes(),
        compare_frames(),
        compare_seeding(),
    ]
