"""The three jobs of docs/your-object.md, as scripts. Each fills the empty scene."""

import bpy
from client_scenes import add_lawn, add_tower, add_walker

from stratalife import api
from stratalife.scene.nodes.builder.groups import set_outputs
from stratalife.scene.nodes.builder.maths import minimum, mix, vector
from stratalife.scene.nodes.builder.sockets import Socket, build_in, connect, node


def light_windows() -> None:
    tower = add_tower()
    figure = api.blender.create_figure(
        api.load_recipe("torus", {"look.cells": "none", "view.trail": 5, "run.spontaneous": 0.01}), on=tower
    )
    mask_group = api.blender.add_mask(figure)
    tree = tower.active_material.node_tree
    with build_in(tree):
        mask = node("ShaderNodeGroup", node_tree=mask_group)
        shader = tree.nodes["Principled BSDF"]
        connect(shader.inputs["Emission Color"], mix((1, 0.25, 0.04), (1, 0.55, 0.16), mask["Alive"]))
        connect(shader.inputs["Emission Strength"], mask["Trail"] ** 3 * Socket(tree.nodes["Glass"].outputs[0]) * 2.5)


def grow_grass() -> None:
    soil, tuft = add_lawn()
    settings = {
        "world.size": 40,
        "run.rule": "B3/S12345",
        "start.density": 0.08,
        "run.generations": 36,
        "run.spontaneous": 0,
    }
    figure = api.blender.create_figure(
        api.load_recipe("life-2d", settings | {"mask.color": "#3d5a1c", "mask.roughness": 0.9}), on=soil
    )
    api.blender.reveal_material(figure, "trail")
    api.blender.adjust(figure, {"mask.noise": 0.3, "mask.edge": 0.6})

    grass = bpy.data.objects.new("Grass", bpy.data.meshes.new("Grass"))
    bpy.context.collection.objects.link(grass)
    tree = grass.modifiers.new("Grass", "NODES").node_group = bpy.data.node_groups.new("Grass", "GeometryNodeTree")
    with build_in(tree):
        cells = node("GeometryNodeGroup", figure, node_tree=api.blender.cells_group())
        scale = vector(1, 1, 0.4 + minimum(cells["Age"], 30) / 7) * (cells["Size"] * cells["Alive"])
        turn = node("FunctionNodeRandomValue", data_type="FLOAT_VECTOR", Max=(0, 0, 6.3))
        shape = node("GeometryNodeObjectInfo", tuft)["Geometry"]
        set_outputs(
            {"Geometry": node("GeometryNodeInstanceOnPoints", cells, Instance=shape, Rotation=turn, Scale=scale)}
        )


def cover_walker() -> None:
    walker = add_walker()
    recipe = api.load_recipe(
        "torus", {"look.color_by": "age", "look.strength": 1.6, "playback.speed": 12, "run.spontaneous": 0.02}
    )
    api.blender.create_figure(api.blender.surface_from(recipe, walker, cells=4000), on=walker)


JOBS = {
    "windows": (light_windows, range(60, 108, 2), "Windows that light up on a building's own material"),
    "grass": (grow_grass, range(1, 146, 6), "Grass that grows by age where cells live"),
    "walker": (cover_walker, range(49, 73, 2), "Life on a walking character, with motion blur"),
}
"""By the picture's name: the job, the frames that the gallery shows, and what it says of them."""
