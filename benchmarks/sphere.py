"""The sphere in the viewport, against a tree that only turns its links into 3-sided tubes."""

from collections.abc import Callable
from typing import Any

import bpy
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


def rows() -> list[Row]:
    first = first_figure()
    load_empty_scene()
    recipe = load_recipe()
    figure, long = create_figure(recipe), create_figure(recipe.updated({"run.generations": 2000}))
    baseline = bare_tubes(figure)
    history = figure.read_history()
    targets = history.world.centres(history.alive(62))
    found = [
        compare("A frame at generation 62", frame_near(figure, 62), baseline, 5),
        compare("A frame at generation 2,000", frame_near(long, 2000), baseline, 5),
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
    ]
