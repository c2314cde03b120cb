"""A script for a real Blender window, which follows docs/tutorial-overgrow.md from a fresh profile."""

import sys
from pathlib import Path

import bpy
import numpy as np
from bl_ext.user_default.stratalife.stratalife.scene.editing.props import MODELS, make_mesh
from bpy_extras.view3d_utils import location_3d_to_region_2d
from mathutils import Matrix, Vector

sys.path.append(str(Path(__file__).parent))
import sidebar
from tutorial import FOLDER, SCREENSHOTS, close_picture, follow, meet, press, read, render, take_screenshot, toggle
from window import get_figure, get_viewport, is_idle, play_script, tap_key, wait_until, window


def click_at(owner, point, **keys):
    _, region = get_viewport()
    x, y = location_3d_to_region_2d(region, region.data, owner.matrix_world @ Vector(point))
    for event_type, value in [("MOUSEMOVE", "NOTHING"), ("LEFTMOUSE", "PRESS"), ("LEFTMOUSE", "RELEASE")]:
        window.event_simulate(event_type, value, x=region.x + round(x), y=region.y + round(y), **keys)
        yield
    yield from wait_until(is_idle)


def open_product():
    bpy.data.batch_remove(bpy.data.objects)
    mesh = make_mesh("Bottle", MODELS["bottle"]().clean())
    mesh.transform(Matrix.Translation((0, 0, -1)))
    mesh.shade_smooth()
    mesh.materials.append(bpy.data.materials.new("Glaze"))
    bottle = bpy.data.objects.new("Bottle", mesh)
    window.scene.collection.objects.link(bottle)
    bottle.select_set(True)
    window.view_layer.objects.active = bottle
    view = get_viewport()[1].data
    view.view_rotation = Vector((0, -1, 0.12)).to_track_quat("Z", "Y")
    view.view_location, view.view_distance = (0.3, 0, 0), 4.2
    meet("Stratalife")
    yield from sidebar.open_sidebar()
    yield from take_screenshot("overgrow-start")


def choose_the_starts():
    bottle = bpy.data.objects["Bottle"]
    yield from press("Overgrow Selected")
    yield from wait_until(is_idle)
    for height, keys in [(-0.7, {}), (0.5, {"shift": True})]:
        _, place, *_ = bottle.ray_cast((0, -9, height), (0, 1, 0))
        yield from click_at(bottle, place, **keys)
    assert [round(z, 1) for *_, z in get_figure().stored_recipe.start.points] == [-0.7, 0.5]
    yield from read("End Frame")
    get_figure().object.stratalife.playback_end_frame = 100
    window.scene.frame_set(100)
    assert get_figure().generation == get_figure().last_generation
    window.scene.frame_set(60)
    yield from take_screenshot("overgrow-veins")


def keep_a_label_clear():
    figure = get_figure()
    area, region = get_viewport()
    with bpy.context.temp_override(window=window, area=area, region=region):
        bpy.ops.object.text_add(location=(0, -1, -0.4), rotation=(1.571, 0, 0))
    label = window.view_layer.objects.active
    label.data.body, label.data.align_x, label.data.size = "LIFE", "CENTER", 0.36
    figure.object.select_set(True)
    window.view_layer.objects.active = figure.object
    yield from press("Add Influence")
    yield from tap_key("RET")
    yield from wait_until(lambda: is_idle() and figure.stored_recipe.run.influences)
    assert figure.stored_recipe.run.influences[0]["effect"] == meet("Block").lower()
    label.location.z += 0.1
    yield from press("Update")
    yield from wait_until(is_idle)
    yield from sidebar.redraw()
    assert "Changed since" not in sidebar.read_words()
    label.hide_viewport = label.hide_render = True
    figure.object.select_set(False)
    window.scene.frame_set(100)
    if SCREENSHOTS:
        area.spaces.active.shading.type = "MATERIAL"
    yield from take_screenshot("overgrow-label")
    area.spaces.active.shading.type = "SOLID"


def render_it():
    yield from toggle("Create")
    yield from toggle("Output")
    yield from press("Set Up Camera and Render")
    yield from tap_key("RET")
    yield from wait_until(lambda: window.scene.camera)
    window.scene.render.engine = "CYCLES"
    get_figure().object.stratalife.resolution = (160, 160)
    yield from render("Render Image", "bottle.png")
    yield from close_picture()
    assert np.array(bpy.data.images.load(str(Path(FOLDER, "bottle.png"))).pixels)[::4].std() > 0.05


play_script(follow("tutorial-overgrow.md", [open_product, choose_the_starts, keep_a_label_clear, render_it]))
