"""A figure that is painted for the camera gives the picture that its shaders give."""

from contextlib import suppress

import bpy
import numpy as np
import pytest
from furniture import add_compositor
from scene.inspection import difference, picture

from stratalife import api
from stratalife.errors import StratalifeError
from stratalife.scene.output.painting import find_paintable_figure, paint_if_alone
from stratalife.scene.stage.setup import set_up_stage
from stratalife.scene.storage.inputs import PAINTED, PAINTED_BACKGROUND

SPHERE = {"world_size": 12, "run_generations": 30}
FIGURES = {
    "sphere": {**SPHERE, "look_body": 0.7, "look_strength": 1.5},
    "ancestry": {**SPHERE, "highlight_cells": [41]},
    "plane": {"preset": "life-2d", "run_generations": 12},
    "volume": {"preset": "life-3d", "run_generations": 12},
    "surface": {"preset": "mobius", "run_generations": 12},
}


@pytest.fixture
def figure(make, scene):
    figure = make()
    set_up_stage(scene, [figure])
    scene.render.engine = "CYCLES"
    return figure


def add_object(scene, data):
    owner = bpy.data.objects.new("Theirs", data)
    scene.collection.objects.link(owner)
    return owner


def render_and_list_parts(scene, path):
    """Return the picture, and the material and the number of faces of each mesh that Cycles was given."""
    parts = set()

    def on_frame(scene, depsgraph):
        if depsgraph.mode == "RENDER":
            for instance in depsgraph.object_instances:
                mesh = instance.object.data
                if instance.is_instance and isinstance(mesh, bpy.types.Mesh):
                    parts.update((each.name, len(mesh.polygons)) for each in mesh.materials if each)

    bpy.app.handlers.frame_change_post.append(on_frame)
    try:
        return picture(scene, path, size=128, samples=20), parts
    finally:
        bpy.app.handlers.frame_change_post.remove(on_frame)


@pytest.mark.thorough
@pytest.mark.parametrize("name", FIGURES)
def test_painting_changes_what_is_rendered_but_not_the_picture(make, scene, tmp_path, name):
    scene.render.resolution_x = scene.render.resolution_y
    figure = make(**FIGURES[name])
    figure.object.location = (1, -2, 3)
    figure.object.rotation_euler = (0.3, 0.2, 1)
    figure.object.scale = (2, 2, 2)
    set_up_stage(scene, [figure])
    painted, painted_parts = render_and_list_parts(scene, tmp_path / "painted.png")
    add_object(scene, bpy.data.meshes.new("Nothing"))
    shaded, shaded_parts = render_and_list_parts(scene, tmp_path / "shaded.png")
    assert painted_parts != shaded_parts
    assert difference(shaded, np.zeros_like(shaded)) > 0.3
    # The glow in front of a lit ancestry is only close to the shaders'.
    assert difference(painted, shaded) < (0.05 if name == "ancestry" else 0.02)


def instance_a_collection(scene, figure):
    add_object(scene, None).instance_type = "COLLECTION"


def add_an_effect(scene, figure):
    add_compositor(scene)[0].nodes.new("CompositorNodeInvert")


def edit_the_tree(scene, figure):
    tree = figure.inputs.modifier.node_group
    tree.links.remove(tree.links[0])


def dress_the_links(scene, figure):
    figure.inputs["look.link_material"] = bpy.data.materials.new("Theirs").name


CHANGES = {
    "another object": lambda scene, figure: add_object(scene, bpy.data.meshes.new("Mirror")),
    "an instance": instance_a_collection,
    "a set": lambda scene, figure: setattr(scene, "background_set", bpy.data.scenes.new("Set")),
    "their world": lambda scene, figure: setattr(scene, "world", bpy.data.worlds.new("Theirs")),
    "an effect": add_an_effect,
    "depth of field": lambda scene, figure: setattr(scene.camera.data.dof, "use_dof", True),
    "motion blur": lambda scene, figure: setattr(scene.render, "use_motion_blur", True),
    "stereo": lambda scene, figure: setattr(scene.render, "use_multiview", True),
    "a panorama": lambda scene, figure: setattr(scene.camera.data, "type", "PANO"),
    "another engine": lambda scene, figure: setattr(scene.render, "engine", "BLENDER_WORKBENCH"),
    "a stretch": lambda scene, figure: setattr(figure.object, "scale", (1, 1, 2)),
    "a modifier": lambda scene, figure: figure.object.modifiers.new("Theirs", "ARRAY"),
    "an edited tree": edit_the_tree,
    "their material": dress_the_links,
}


@pytest.mark.thorough
@pytest.mark.parametrize("name", CHANGES)
def test_a_picture_that_could_tell_is_not_painted(figure, scene, name):
    assert find_paintable_figure(scene).object == figure.object
    CHANGES[name](scene, figure)
    bpy.context.view_layer.update()
    assert find_paintable_figure(scene) is None


def test_a_thumbnail_is_not_worth_painting(figure, scene):
    scene.render.resolution_x = scene.render.resolution_y = 128
    scene.cycles.samples = 8
    assert find_paintable_figure(scene) is None
    scene.cycles.samples = 32
    assert find_paintable_figure(scene).object == figure.object


def test_a_failed_render_leaves_the_figure_unpainted(figure, scene):
    add_object(scene, bpy.data.meshes.new("Hidden")).hide_render = True
    with suppress(StratalifeError), paint_if_alone(scene):
        during = figure.inputs[PAINTED], figure.inputs[PAINTED_BACKGROUND]
        raise StratalifeError("Out of memory.")
    assert (during, figure.inputs[PAINTED], figure.inputs[PAINTED_BACKGROUND]) == ((True, True), False, False)


def test_the_background_is_not_painted_into_a_transparent_picture(figure, scene):
    scene.render.film_transparent = True
    with paint_if_alone(scene):
        assert (figure.inputs[PAINTED], figure.inputs[PAINTED_BACKGROUND]) == (True, False)


def test_a_figure_whose_modifier_was_swapped_for_the_users_still_renders(figure, scene, tmp_path):
    figure.object.modifiers.clear()
    figure.object.modifiers.new("Mine", "WELD")
    scene.render.resolution_x = scene.render.resolution_y = 140
    scene.cycles.samples = 16
    api.blender.render(tmp_path / "still.png")
    assert (tmp_path / "still.png").exists()
