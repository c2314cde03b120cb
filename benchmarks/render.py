"""A render of each world and finish, against the floor: its links and cells as plain emission, with no scenery."""

import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import bpy

from stratalife.cli.progress import mute_blender
from stratalife.recipe.presets.catalog import load_recipe
from stratalife.scene.blender.startup_file import load_empty_scene
from stratalife.scene.editing.data import compute_figure_data
from stratalife.scene.editing.new_scene import build_scene
from stratalife.scene.nodes.builder.shader import emit, geometry_attribute, instance_attribute
from stratalife.scene.nodes.builder.sockets import build_in, node
from stratalife.scene.output.stills import render_picture
from stratalife.tasks import run_task

from .timing import Row

SETTINGS = {"render.resolution": "800x600", "render.samples": 16}


def rows() -> list[Row]:
    return [
        # Single renders differ by a tenth and more, which is too much to judge a target by.
        *measure("stratasphere", "glow", repeats=9, target=1.6),
        *measure("life-2d", "glow"),
        *measure("life-3d", "glow"),
        *measure("suzanne", "glow"),
        *measure("stratasphere", "ink"),
        *measure("stratasphere", "porcelain"),
    ]


def measure(preset: str, look: str, repeats: int = 3, target: float | None = None) -> list[Row]:
    """Return the medians of our own render and, in the glow look, of one that does not paint the figure."""
    recipe = load_recipe(preset).updated({"look.name": look, **SETTINGS})
    data = run_task(compute_figure_data(recipe))
    ours, unpainted, floors = [], [], []
    for _ in range(repeats):
        load_empty_scene()
        scene = build_scene(data)
        ours.append(time_render(partial(render_picture, scene, Path("unsaved.png"), lambda share: None)))
        if look == "glow":
            unpainted.append(time_render(bpy.ops.render.render))
        strip_to_floor()
        floors.append(time_render(bpy.ops.render.render))
    floor = statistics.median(floors)
    measured = [Row(f"A render of `{preset}` in the {look} look", statistics.median(ours), floor, target, "s")]
    if unpainted:
        measured.append(
            Row("The same with F12, or among other objects", statistics.median(unpainted), floor, None, "s")
        )
    return measured


def time_render(render: Callable[[], object]) -> float:
    """Return the processor seconds of one render."""
    start = time.process_time()
    with mute_blender():
        render()
    return time.process_time() - start


def strip_to_floor() -> None:
    for tree in bpy.data.node_groups:
        if tree.name.startswith("Stratalife Scenery"):
            tree.links.clear()
    for material in bpy.data.materials:
        read_attribute = (
            instance_attribute if "Tiles" in material.name or "Cells" in material.name else geometry_attribute
        )
        material.node_tree.nodes.clear()
        with build_in(material.node_tree):
            node("ShaderNodeOutputMaterial", emit(read_attribute("light", "Vector")))
    scene = bpy.context.scene
    scene.cycles.use_denoising = False
    for owner in scene.objects:
        owner.hide_render |= owner.name in ("Stratalife Lamp", "Stratalife Ground")
