"""A table in a sunlit room, for the gallery's picture of a figure in somebody else's scene."""

import bpy
from bpy.types import Material, Scene
from mathutils import Vector

from stratalife.recipe.schema.recipe import Recipe
from stratalife.scene.editing.change import create_figure
from stratalife.scene.editing.playhead import show_generation


def make_material(color: tuple[float, float, float], roughness: float) -> Material:
    material = bpy.data.materials.new("Paint")
    material.use_nodes = True
    shader = material.node_tree.nodes["Principled BSDF"]
    shader.inputs["Base Color"].default_value = (*color, 1)
    shader.inputs["Roughness"].default_value = roughness
    return material


def make_wood() -> Material:
    material = make_material((0, 0, 0), 0.32)
    tree = material.node_tree
    position = tree.nodes.new("ShaderNodeNewGeometry")
    stretch = tree.nodes.new("ShaderNodeMapping")
    stretch.inputs["Scale"].default_value = (0.6, 16, 16)
    grain = tree.nodes.new("ShaderNodeTexNoise")
    grain.inputs["Detail"].default_value = 4
    ramp = tree.nodes.new("ShaderNodeValToRGB")
    for stop, place, color in zip(
        ramp.color_ramp.elements, (0.3, 0.7), [(0.17, 0.07, 0.025), (0.4, 0.2, 0.08)], strict=True
    ):
        stop.position = place
        stop.color = (*color, 1)
    tree.links.new(position.outputs["Position"], stretch.inputs["Vector"])
    tree.links.new(stretch.outputs[0], grain.inputs["Vector"])
    tree.links.new(grain.outputs[0], ramp.inputs[0])
    tree.links.new(ramp.outputs[0], tree.nodes["Principled BSDF"].inputs["Base Color"])
    return material


def add_box(location: tuple[float, ...], size: tuple[float, ...], material: Material, angle: float = 0) -> None:
    bpy.ops.mesh.primitive_cube_add(size=1, location=location, rotation=(0, 0, angle), scale=size)
    bpy.context.object.data.materials.append(material)
    bpy.context.object.modifiers.new("Bevel", "BEVEL").width = 0.002


def add_book(location: tuple[float, float, float], color: tuple[float, float, float], angle: float) -> None:
    x, y, z = location
    add_box((x, y, z + 0.016), (0.19, 0.135, 0.026), make_material((0.8, 0.76, 0.66), 0.8), angle)
    for height in (0.002, 0.03):
        add_box((x, y, z + height), (0.2, 0.145, 0.004), make_material(color, 0.6), angle)


def build_table_scene(scene: Scene, recipe: Recipe) -> None:
    """Furnish an empty scene, which keeps Blender's own colour management, and put a figure on the table."""
    add_box((0, 0, -0.02), (2.4, 1.1, 0.04), make_wood())
    add_box((0, 0.6, 0.5), (4, 0.1, 3), make_material((0.78, 0.74, 0.68), 0.9))
    add_book((0.27, 0.16, 0), (0.3, 0.04, 0.03), 0.3)
    add_book((0.26, 0.16, 0.032), (0.04, 0.13, 0.1), 0.55)
    bpy.ops.mesh.primitive_torus_add(location=(0, 0, 0.008), major_radius=0.062, minor_radius=0.008, major_segments=96)
    bpy.ops.object.shade_smooth()
    brass = make_material((0.8, 0.55, 0.2), 0.25)
    brass.node_tree.nodes["Principled BSDF"].inputs["Metallic"].default_value = 1
    bpy.context.object.data.materials.append(brass)

    figure = create_figure(recipe.updated({"look.strength": 1.6}))
    figure.object.location = (0, 0, 0.153)
    figure.object.scale = (0.15,) * 3
    show_generation(figure, figure.last_generation)

    scene.world = bpy.data.worlds.new("Daylight")
    scene.world.color = (0.32, 0.34, 0.38)
    bpy.ops.object.light_add(type="SUN", rotation=Vector((0.85, -0.35, 0.62)).to_track_quat("Z", "Y").to_euler())
    bpy.context.object.data.energy = 3
    bpy.context.object.data.color = (1, 0.9, 0.76)
    bpy.context.object.data.angle = 0.08
    eye = Vector((-0.12, -0.95, 0.36))
    bpy.ops.object.camera_add(location=eye, rotation=(eye - Vector((0.05, 0, 0.13))).to_track_quat("Z", "Y").to_euler())
    scene.camera = bpy.context.object
    scene.camera.data.lens = 60
    scene.render.engine = "CYCLES"
    scene.cycles.use_denoising = True
