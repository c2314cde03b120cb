"""Objects such as an artist has, and what a mask leaves on them."""

import bpy
import numpy as np

from stratalife import api
from stratalife.scene.blender import compat
from stratalife.scene.blender.attributes import read_attribute
from stratalife.scene.blender.meshes import read_mesh
from stratalife.scene.figure.figure import Figure
from stratalife.scene.nodes.builder.groups import set_outputs
from stratalife.scene.nodes.builder.sockets import build_in, connect, node


def add_torus(**options):
    bpy.ops.mesh.primitive_torus_add(major_segments=48, minor_segments=24, minor_radius=0.45, **options)
    return bpy.context.object


def add_floor(size=2, cuts=1):
    bpy.ops.mesh.primitive_grid_add(size=size, x_subdivisions=cuts, y_subdivisions=cuts)
    return bpy.context.object


def put_life_on(owner, preset="torus", shape=None, **settings):
    """With `shape`, the cells are that object's faces, as they would be a remesh's."""
    values = {name.replace("_", ".", 1): value for name, value in settings.items()}
    recipe = api.load_recipe(preset, {"run.generations": 12} | values)
    if shape:
        recipe = api.blender.surface_from(recipe, shape)
        bpy.data.objects.remove(shape)
    return Figure(api.blender.create_figure(recipe, on=owner))


def evaluate(owner):
    return owner.evaluated_get(bpy.context.evaluated_depsgraph_get())


def read_layer(owner, name):
    return read_attribute(evaluate(owner).data.attributes[name])


def list_face_centres(owner):
    return read_mesh(evaluate(owner).data).centres


def add_nodes(owner, build):
    tree = owner.modifiers.new("Mine", "NODES").node_group = bpy.data.node_groups.new("Mine", "GeometryNodeTree")
    tree.interface.new_socket("Geometry", socket_type="NodeSocketGeometry")
    with build_in(tree):
        set_outputs({"Geometry": build(node("NodeGroupInput"))})


def add_cell_reader(figure):
    """Add an object with a vertex for each point that Stratalife Cells gives."""
    reader = add_floor()
    cells = api.blender.cells_group()
    add_nodes(
        reader,
        lambda _: node("GeometryNodePointsToVertices", node("GeometryNodeGroup", figure.object, node_tree=cells)),
    )
    return reader


def make_glowing(name, build):
    """Return a material that gives off the colour that `build` returns."""
    material = bpy.data.materials.new(name)
    tree = compat.ensure_node_tree(material)
    with build_in(tree):
        connect(tree.get_output_node("ALL").inputs["Surface"], node("ShaderNodeEmission", build()))
    return material


def render_from_above(path, pixels=64, width=2, engine="CYCLES"):
    """Return the linear colours at the pixels' centres, top row first."""
    scene = bpy.context.scene
    if scene.camera is None:
        bpy.ops.object.camera_add(location=(0, 0, 9))
        scene.camera = bpy.context.object
    scene.camera.data.type = "ORTHO"
    scene.camera.data.ortho_scale = width
    scene.render.engine = engine
    scene.render.resolution_x = scene.render.resolution_y = pixels
    scene.render.filter_size = scene.cycles.filter_width = 0.01
    scene.cycles.samples = scene.eevee.taa_render_samples = 1
    scene.cycles.use_denoising = False
    api.blender.render(path / "above.exr")
    return read_image(path / "above.exr")


def read_image(path):
    image = bpy.data.images.load(str(path))
    image.colorspace_settings.is_data = True
    pixels = np.array(image.pixels).reshape(image.size[1], image.size[0], 4)[::-1, :, :3]
    bpy.data.images.remove(image)
    return pixels


def follow_cells(figure, generation, trail=8):
    """Return each cell's alive, age, trail and arrival, by going through the whole run."""
    recipe = figure.stored_recipe.updated({"run.keep": 0, "run.generations": generation, "highlight.cells": []})
    arrays = api.simulate(recipe).arrays()
    values = np.tile([0.0, 0, 0, -1], (figure.world.cell_count, 1))
    for past in range(generation + 1):
        cells = arrays["cell"][arrays["generation"] == past]
        was_alive = values[cells, 0]
        ages = (values[cells, 1] + 1) * was_alive
        values[:, :2] = 0
        values[:, 2] = (values[:, 2] - 1 / trail).clip(0)
        values[cells, 0] = values[cells, 2] = 1
        values[cells, 1] = ages
        values[cells, 3] = np.where(values[cells, 3] < 0, past, values[cells, 3])
    return values


def read_mask(owner):
    return np.column_stack([read_layer(owner, f"life_{name}") for name in ("alive", "age", "trail", "arrival")])
