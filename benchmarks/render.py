"""A render of each world and finish, against the floor: its links and cells as plain emission, with no scenery."""

import time

import bpy

from stratalife.cli.progress import mute_blender
from stratalife.recipe.presets.catalog import load_recipe
from stratalife.scene.figure.data import compute_figure_data
from stratalife.scene.new_scene import build_scene, load_empty_scene
from stratalife.scene.nodes.builder.shader import emit, geometry_attribute, instance_attribute
from stratalife.scene.nodes.builder.sockets import build_in, node
from stratalife.tasks import run_task

from .timing import Row

SETTINGS = {"render.resolution": "800x600", "render.samples": 16}
PICTURES = [
    ("stratasphere", "glow", 1.6),
    ("life-2d", "glow", None),
    ("life-3d", "glow", None),
    ("suzanne", "glow", None),
    ("stratasphere", "ink", None),
    ("stratasphere", "porcelain", None),
]


def rows() -> list[Row]:
    return [measure(*picture) for picture in PICTURES]


def measure(preset: str, look: str, target: float | None) -> Row:
    recipe = load_recipe(preset).updated({"look.name": look, **SETTINGS})
    load_empty_scene()
    build_scene(run_task(compute_figure_data(recipe)))
    ours = time_render()
    strip_to_floor()
    return Row(f"A render of `{preset}` in the {look} look", ours, time_render(), target, "s")


def time_render() -> float:
    """Return the processor seconds of one render."""
    start = time.process_time()
    with mute_blender():
        bpy.ops.render.render()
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
