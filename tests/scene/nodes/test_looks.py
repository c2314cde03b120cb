from itertools import combinations

import bpy
import numpy as np
import pytest
from scene.inspection import difference, parts, picture, read_picture

from stratalife.formats.colors import hex_to_linear, hex_to_srgb
from stratalife.recipe.schema.looks import LOOKS
from stratalife.scene.blender import compat
from stratalife.scene.editing.change import change_figure
from stratalife.scene.editing.playhead import show_generation
from stratalife.scene.nodes.builder.groups import ensure_node_group, set_outputs
from stratalife.scene.nodes.builder.maths import vector
from stratalife.scene.nodes.builder.sockets import node
from stratalife.scene.nodes.groups.captions import counts
from stratalife.scene.stage.render_settings import apply_render_settings
from stratalife.scene.stage.setup import set_up_stage

SMALL = {
    "sphere": {"run_generations": 20},
    "plane": {"preset": "life-2d", "world_size": 16, "run_generations": 20},
    "volume": {"preset": "life-3d", "world_size": 14, "start_region": 10, "run_generations": 6},
}


def staged(make, scene, **settings):
    figure = make(**settings)
    set_up_stage(scene, [figure])
    return figure


@pytest.mark.thorough
@pytest.mark.parametrize("world", SMALL)
def test_every_look_shows_the_figure_on_its_background_and_differs_from_the_rest(make, scene, tmp_path, world):
    figure = staged(make, scene, **SMALL[world])
    pictures = {}
    for name, look in LOOKS.items():
        change_figure(figure, {"look.name": name})
        pixels = picture(scene, tmp_path / "look.png", size=64, samples=4)
        pictures[name] = pixels
        background = np.broadcast_to(hex_to_srgb(look.values["look.background"]), pixels.shape)
        assert np.abs(pixels - background)[0, -1].max() < 0.08, name
        assert difference(pixels, background) > 0.15, name
    assert all(difference(pictures[a], pictures[b]) > 0.1 for a, b in combinations(LOOKS, 2))


@pytest.mark.slow
@pytest.mark.parametrize(("world", "look"), [("sphere", "ink"), ("plane", "porcelain"), ("volume", "porcelain")])
def test_eevee_gives_nearly_the_picture_that_cycles_does(make, scene, tmp_path, world, look):
    staged(make, scene, look_name=look, **SMALL[world])
    cycles, eevee = (picture(scene, tmp_path / "e.png", 64, 8, engine) for engine in ("cycles", "eevee"))
    assert np.abs(cycles - eevee).mean() < 0.07


def test_the_science_spectrum_keeps_its_order_without_red_or_green_cones():
    colors = np.array([hex_to_linear(code) for code in LOOKS["science"].spectrum.split()])
    # Brightness as the long and the middle cones see it, from linear sRGB.
    for cone in [(0.31, 0.64, 0.05), (0.16, 0.76, 0.09)]:
        assert (np.diff(colors @ cone) > 0.02).all()


@pytest.mark.thorough
@pytest.mark.parametrize("key", ["cell_color", "skin_color", "line_color", "color_4", "background"])
def test_a_colour_can_be_edited(make, scene, tmp_path, key):
    figure = staged(make, scene)
    before = picture(scene, tmp_path / "a.png", 48, 4)
    change_figure(figure, {f"look.{key}": "#00ff00"})
    change = picture(scene, tmp_path / "b.png", 48, 4) - before
    assert (change[..., 1] - change[..., 2]).max() > 0.2


@pytest.mark.thorough
@pytest.mark.parametrize("look", ["glow", "ink", "porcelain"])
@pytest.mark.versioned
def test_a_transparent_background_keeps_the_figure_and_its_glow(make, scene, tmp_path, look):
    staged(make, scene, look_name=look)
    apply_render_settings(scene, transparent=True)
    picture(scene, tmp_path / "clear.png", 64, 4)
    alpha = read_picture(tmp_path / "clear.png", 4)[..., 3]
    assert (alpha[[0, -1], [0, -1]].max() < 0.02, alpha[30:34, 30:34].mean() > 0.5) == (True, True)
    assert (alpha[8, 8] > 0.004) == (look == "glow")


@pytest.mark.parametrize(("key", "source"), [("link_material", "GEOMETRY"), ("cell_material", "INSTANCER")])
def test_a_material_of_the_users_replaces_ours_and_reads_the_attributes(make, scene, tmp_path, key, source):
    material = bpy.data.materials.new("Mine")
    tree = compat.ensure_node_tree(material)
    tree.nodes.clear()
    read, color, out = map(tree.nodes.new, ["ShaderNodeAttribute", "ShaderNodeCombineXYZ", "ShaderNodeOutputMaterial"])
    read.attribute_name = "generation"
    read.attribute_type = source
    tree.links.new(read.outputs["Fac"], color.inputs[1])
    tree.links.new(color.outputs[0], out.inputs[0])
    figure = staged(make, scene, look_name="blueprint", look_link_width=4)

    def measure_greenness():
        pixels = picture(scene, tmp_path / "own.png", 64, 2)
        return (pixels[..., 1] - pixels[..., 2]).max()

    assert measure_greenness() < 0.45
    change_figure(figure, {f"look.{key}": "Mine"})
    assert "Mine" in parts(figure)
    assert measure_greenness() > 0.7


@pytest.mark.thorough
@pytest.mark.parametrize("size", [(96, 54), (54, 96)])
@pytest.mark.parametrize(("caption", "corner"), [("generation", (0, 0)), ("counts", (1, 0)), ("legend", (1, 1))])
def test_a_caption_stays_in_its_corner_whatever_the_lens(make, scene, tmp_path, size, caption, corner):
    figure = staged(make, scene, look_name="ink")
    scene.camera.data.lens = 35
    figure.object.scale = (0.5, 0.5, 0.5)
    apply_render_settings(scene, size, 4, "cycles")
    plain = picture(scene, tmp_path / "a.png", size)
    change_figure(figure, {f"view.caption_{caption}": True})
    marked = np.argwhere(np.abs(picture(scene, tmp_path / "b.png", size) - plain).max(axis=2) > 0.08)
    assert np.abs(marked - np.multiply(corner, size[::-1])).min(axis=0).max() < 8


def test_the_captions_counts_are_the_sidebars(make, scene):
    def fill(tree):
        tree.interface.new_socket("History", socket_type="NodeSocketGeometry")
        numbers = counts(node("NodeGroupInput"), 7)
        set_outputs({"Out": node("GeometryNodeMeshLine", 1, vector(numbers[0], numbers[1], numbers[2]))})

    figure = make()
    show_generation(figure, 7)
    expected = figure.census()[2:]
    figure.object.modifiers.clear()
    figure.object.modifiers.new("Counts", "NODES").node_group = ensure_node_group("Probe", "GeometryNodeTree", fill)
    assert figure.object.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.vertices[0].co[:] == expected
