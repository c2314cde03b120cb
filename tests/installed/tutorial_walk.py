"""A script for a real Blender window, which follows docs/tutorial.md from a fresh profile."""

import sys
from pathlib import Path

import bpy
import numpy as np
from bl_ext.user_default.stratalife.stratalife.scene.editing.playhead import show_generation
from bl_ext.user_default.stratalife.stratalife.scene.lineage.suggestion import suggest_cell
from bl_ext.user_default.stratalife.stratalife.ui.material_preview import is_preparing_materials

sys.path.append(str(Path(__file__).parent))
import sidebar
from tutorial import FOLDER, SCREENSHOTS, close_picture, follow, meet, press, read, render, take_screenshot, toggle
from window import (
    get_figure,
    get_picked_cells,
    get_viewport,
    is_idle,
    list_nearest_cells,
    play_script,
    tap_key,
    wait_until,
    window,
)


def run_to(generation):
    """Without a graphics card, drawing each frame on the way would take minutes."""
    yield from wait_until(lambda: window.screen.is_animation_playing and get_figure().present > 0)
    show_generation(get_figure(), generation)
    yield


def grow_a_sphere():
    meet("Stratalife")
    yield from sidebar.open_sidebar()
    yield from take_screenshot("tutorial-start")
    yield from press("New Sphere")
    shading = get_viewport()[0].spaces.active.shading
    yield from wait_until(is_preparing_materials)
    meet("Preparing the materials")
    yield from wait_until(lambda: shading.type == "MATERIAL")
    if not SCREENSHOTS:
        # Without a graphics card, Material Preview would add minutes.
        shading.type = "SOLID"
    yield from run_to(56)
    yield from press("Pause")
    yield from wait_until(is_idle)
    yield from read("Click a cell to see its ancestors")
    yield from take_screenshot("tutorial-sphere")


def render_a_still():
    yield from toggle("Create")
    yield from toggle("Output")
    meet("Cycles")
    window.scene.render.engine = "CYCLES"
    yield from read("Draft")
    bpy.context.window_manager.stratalife.quality = "draft"
    yield from render("Render Image", "first.png")
    yield from close_picture()
    yield from read("Open first.png")
    pixels = np.array(bpy.data.images.load(str(Path(FOLDER, "first.png"))).pixels).reshape(540, 960, 4)
    assert pixels[265:275, 475:485, 0].mean() > 0.8 > 0.2 > pixels[:9, :9, :3].max()
    yield from take_screenshot("tutorial-output")


def trace_an_ancestry():
    figure = get_figure()
    cell = suggest_cell(figure, window.scene.camera.matrix_world.to_3x3(), figure.generation)
    yield from tap_key("LEFTMOUSE", dict(list_nearest_cells())[cell])
    assert get_picked_cells() == [cell]
    yield from take_screenshot("tutorial-ancestry")

    # The sidebar stays while the camera is active.
    window.view_layer.objects.active = window.scene.camera
    yield from sidebar.redraw()
    assert "Alive now" in sidebar.read_words(), sidebar.read_words()
    window.view_layer.objects.active = figure.object


def put_life_on_a_monkey():
    area, region = get_viewport()
    get_figure().object.select_set(True)
    with bpy.context.temp_override(window=window, area=area, region=region):
        bpy.ops.object.delete()
        bpy.ops.mesh.primitive_monkey_add("INVOKE_DEFAULT", True)
    yield from toggle("Create")
    yield from press("Life on Selected")
    yield from wait_until(is_idle)
    yield from toggle("Create")
    yield from press("Run")
    yield from run_to(40)
    yield from press("Pause")
    yield from wait_until(is_idle)
    yield from tap_key("LEFTMOUSE", (200, 400))
    assert (get_figure().kind, get_figure().object.select_get()) == ("surface", False)
    yield from take_screenshot("tutorial-monkey")


def render_a_film():
    yield from toggle("Play")
    yield from toggle("Animate")
    yield from press("Growth")
    yield from read("Length")
    # The test alone cuts the tutorial's second short.
    seconds = 1 if SCREENSHOTS else 0.25
    get_figure().object.stratalife.shot_seconds[0] = seconds
    get_figure().object.stratalife.resolution = (480, 270)
    yield from render("Render Video", "first.mp4")
    assert bpy.data.movieclips.load(str(Path(FOLDER, "first.mp4"))).frame_duration == 24 * seconds
    window.scene.frame_set(window.scene.frame_end)
    yield from take_screenshot("tutorial-film")


play_script(
    follow("tutorial.md", [grow_a_sphere, render_a_still, trace_an_ancestry, put_life_on_a_monkey, render_a_film])
)
