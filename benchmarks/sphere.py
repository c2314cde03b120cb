"""The sphere in the viewport, against a tree that only turns its links into 3-sided tubes."""

import time
from collections.abc import Callable
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

from stratalife.recipe.presets.catalog import load_recipe
from stratalife.scene.blender.startup_file import load_empty_scene
from stratalife.scene.editing.change import create_figure
from stratalife.scene.editing.highlights import highlight_cells
from stratalife.scene.figure.figure import Figure
from stratalife.scene.lineage.picker import pick_record
from stratalife.scene.nodes.builder.groups import ensure_node_group, set_outputs
from stratalife.scene.nodes.builder.sockets import node
from stratalife.scene.storage.inputs import PRESENT
from stratalife.scene.worlds.registry import get_display

from .timing import Row, compare


def bare_tubes(figure: Figure) -> Callable[[int], None]:
    def fill(tree: Any) -> None:
        tree.interface.new_socket("Links", socket_type="NodeSocketGeometry")
        curves = node("GeometryNodeMeshToCurve", node("NodeGroupInput"))
        set_outputs(
            {"Tubes": node("GeometryNodeCurveToMesh", curves, node("GeometryNodeCurvePrimitiveCircle", 3, 0.002))}
        )

    history = figure.read_history()
    mesh = bpy.data.meshes.new("Baseline")
    mesh.from_pydata(history.world.centres(history.cell).tolist(), history.links.tolist(), [])
    owner = bpy.data.objects.new("Baseline", mesh)
    bpy.context.collection.objects.link(owner)
    owner.modifiers.new("Tubes", "NODES").node_group = ensure_node_group("Baseline", "GeometryNodeTree", fill)

    def evaluate(_: int) -> None:
        owner.update_tag(refresh={"DATA"})
        bpy.context.view_layer.update()

    return evaluate


def frame_near(figure: Figure, generation: int) -> Callable[[int], None]:
    """Frames on and between the last two generations, as in playback."""
    figure.object.animation_data_clear()

    def evaluate(number: int) -> None:
        figure.inputs[PRESENT] = generation - number % 4 / 4
        bpy.context.view_layer.update()

    return evaluate


def first_figure() -> Row:
    def add_sphere(_: int) -> None:
        load_empty_scene()
        bpy.ops.stratalife.new_sphere()
        bpy.context.view_layer.update()

    def build_tree(_: int) -> None:
        load_empty_scene()
        get_display("sphere").tree.build()

    return compare("The first figure in a file", add_sphere, build_tree, 0.25, rounds=5)


def second_world() -> Row:
    """Each round begins with an empty file."""
    times = []
    for _ in range(5):
        load_empty_scene()
        marks = [time.perf_counter()]
        for preset in ("stratasphere", "life-2d"):
            create_figure(load_recipe(preset))
            marks.append(time.perf_counter())
        times.append(np.diff(marks) * 1000)
    first, second = np.median(times, axis=0)
    return Row("A second world's first figure, against the first figure", second, first, 1.5, "ms")


def rows() -> list[Row]:
    first = first_figure()
    second = second_world()
    load_empty_scene()
    recipe = load_recipe()
    figure, long = create_figure(recipe), create_figure(recipe.updated({"run.generations": 2000}))
    baseline = bare_tubes(figure)
    history = figure.read_history()
    targets = history.world.centres(history.alive(62))
    found = [
        compare("A frame at generation 62", frame_near(figure, 62), baseline, 3),
        compare("A frame at generation 2,000", frame_near(long, 2000), baseline, 3),
    ]

    def click(number: int) -> None:
        toward = Vector(targets[number])
        hit = pick_record([figure], toward * 5, -toward)
        highlight_cells(figure, [hit.cell], hit.generation)
        bpy.context.view_layer.update()

    def new_seed(_: int) -> None:
        bpy.ops.stratalife.reseed()
        figure.inputs[PRESENT] = 62
        bpy.context.view_layer.update()

    figure.inputs[PRESENT] = 62
    bpy.context.view_layer.objects.active = figure.object
    return [
        *found,
        compare("A click, until the highlight is evaluated", click, baseline, 12),
        compare("New Seed, until generation 62 is evaluated", new_seed, baseline, 40),
        first,
        second,
    ]
