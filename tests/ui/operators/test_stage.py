"""Staging changes only what is free or asked for, and can be put back."""

import os
import subprocess
import sys
from pathlib import Path

import addon_utils
import bpy
import pytest
from edits import open_migrated
from furniture import furnish, list_changes, list_data, take_snapshot

from stratalife.api import blender
from stratalife.errors import StratalifeError
from stratalife.recipe.presets.catalog import load_recipe
from stratalife.recipe.presets.user_presets import save_preset
from stratalife.scene.blender import compat
from stratalife.scene.editing.change import change_figure
from stratalife.scene.figure.figure import Figure, find_figures
from stratalife.scene.stage.backdrop import is_staged
from stratalife.scene.stage.camera import is_camera_unmoved
from stratalife.scene.stage.render_settings import apply_render_settings, lower_to_draft
from stratalife.scene.stage.setup import PARTS, find_free_parts, remove_stage, set_up_stage

ops = bpy.ops.stratalife
ROOT = Path(__file__).parents[3]


@pytest.fixture
def figure(make):
    figure = make()
    bpy.context.view_layer.objects.active = figure.object
    return figure


def watch(scene):
    """Return a function that lists what has changed since now."""
    theirs = list_data()
    # From 5.0 on, the first reading of a mesh's attributes changes how they are stored.
    take_snapshot(scene, theirs)
    before = take_snapshot(scene, theirs)
    return lambda: list_changes(before, take_snapshot(scene, theirs))


def save_small_preset(values):
    save_preset("Mine", load_recipe("stratasphere").updated({"world.size": 6, "run.generations": 4} | values), b"")


def write(owner, path, value):
    parent, _, name = path.rpartition(".")
    setattr(owner.path_resolve(parent) if parent else owner, name, value)


@pytest.mark.parametrize(
    ("path", "value", "part"),
    [
        ("camera.location", (0, -9, 0), "camera"),
        ("camera.data.lens", 35, "camera"),
        ("world.color", (1, 0, 0), "background"),
        ("render.use_compositing", False, "glow"),
        ("view_settings.exposure", 1, "color_management"),
        ("view_settings.view_transform", "Filmic", "color_management"),
        ("cycles.samples", 7, "samples"),
        ("cycles.transparent_max_bounces", 12, "samples"),
        ("render.engine", "BLENDER_WORKBENCH", "samples"),
    ],
)
@pytest.mark.thorough
def test_one_choice_in_the_startup_scene_takes_one_part(path, value, part):
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    assert find_free_parts(bpy.context.scene) == set(PARTS)
    write(bpy.context.scene, path, value)
    assert find_free_parts(bpy.context.scene) == set(PARTS) - {part}


def test_a_new_figure_leaves_an_unsaved_scene_with_the_users_camera_and_world(scene):
    bpy.ops.object.camera_add(location=(0, -9, 0))
    scene.camera = bpy.context.object
    scene.world = bpy.data.worlds.new("Dusk")
    scene.frame_end = 40
    list_changed = watch(scene)
    ops.new_plane()
    assert (list_changed(), scene.frame_current) == (set(), 1)


def test_with_no_camera_only_a_camera_is_added_to_a_furnished_scene(scene, make):
    furnish(scene)
    scene.camera = None
    list_changed = watch(scene)
    figure = make()
    set_up_stage(scene, [figure])
    change_figure(figure, {"look.name": "porcelain"})
    assert (list_changed(), len(scene.objects)) == ({"scene.camera"}, 5)


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.thorough
def test_each_part_is_staged_alone_and_put_back(scene, make, part):
    furnish(scene)
    list_changed = watch(scene)
    bpy.context.view_layer.objects.active = make(look_name="porcelain").object
    ops.stage_scene(**{part: True})
    assert find_free_parts(scene) == {part}
    assert not [path for path in list_changed() if "hide_render" in path or "dither" in path]
    ops.unstage_scene()
    assert (list_changed(), len(scene.objects), is_staged(scene)) == (set(), 4, False)


@pytest.mark.thorough
def test_the_startup_scene_is_put_back():
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    scene = bpy.context.scene
    # Blender updates this material's sockets when it first changes any tree.
    bpy.data.materials.remove(bpy.data.materials["Material"])
    list_changed = watch(scene)
    ops.new_plane()
    ops.set_look(look="porcelain")
    assert bpy.data.objects["Light"].hide_render
    ops.unstage_scene()
    # Before 5.0, a scene cannot lose its compositor tree, which is only switched off.
    assert {path for path in list_changed() if not path.startswith("scene.node_tree")} <= {"scene.frame_end"}
    assert (len(scene.objects), bpy.data.worlds.keys(), find_free_parts(scene)) == (4, ["World"], set(PARTS))


def test_a_look_leaves_what_the_user_has_changed_on_the_stage(scene, figure):
    ops.stage_scene()
    ops.set_look(look="porcelain")
    chosen = {"render.use_compositing": False, "render.dither_intensity": 0.5, "world.color": (1, 0, 0)}
    for path, value in chosen.items():
        write(scene, path, value)
    ground = bpy.data.objects["Stratalife Ground"]
    ground.location.z = -7
    for look in ("ink", "obsidian"):
        ops.set_look(look=look)
    ops.stage_scene()
    assert (scene.render.use_compositing, scene.render.dither_intensity) == (False, 0.5)
    assert (scene.world.color[:], ground.location.z) == ((1, 0, 0), -7)


def test_unstaging_keeps_what_the_user_has_built_on(scene, figure):
    ops.stage_scene()
    ops.set_look(look="porcelain")
    camera = scene.camera
    child = bpy.data.objects.new("Child", None)
    scene.collection.objects.link(child)
    child.parent = camera
    bpy.data.lights["Stratalife Lamp"].energy = 5
    scene.world.node_tree.nodes.new("ShaderNodeTexNoise")
    scene.cycles.samples = 7
    tree = compat.list_compositors(scene)[0]
    tree.nodes.new("CompositorNodeInvert")
    assert remove_stage(scene) == ["Stratalife Lamp", "Stratalife", "Stratalife Camera"]
    assert (scene.camera, scene.world.name, scene.cycles.samples, scene.eevee.taa_render_samples) == (
        camera,
        "Stratalife",
        7,
        64,
    )
    assert {each.type for each in compat.list_compositors(scene)[0].nodes} & {"INVERT", "GLARE"} == {"INVERT"}
    assert all(map(scene.path_resolve, compat.list_compositor_switches()))
    assert not is_staged(scene)


def test_the_staged_camera_can_be_deleted(scene, figure):
    ops.stage_scene()
    ops.set_look(look="porcelain")
    scene.camera.select_set(True)
    bpy.ops.object.delete()
    assert (scene.camera, "Stratalife Camera" in bpy.data.objects) == (None, False)


@pytest.mark.parametrize(("path", "value"), [("location", (1, -9, 0)), ("data.lens", 35), ("data.shift_x", 0.25)])
@pytest.mark.thorough
def test_a_staged_camera_that_the_user_has_changed_stays(scene, figure, path, value):
    ops.stage_scene()
    camera = scene.camera
    write(camera, path, value)
    before = camera.location[:], camera.data.lens
    save_small_preset({"camera.around": 50})
    ops.apply_preset(preset="Mine", add=True)
    ops.set_format(format="Portrait")
    ops.stage_scene()
    assert (scene.camera, (camera.location[:], camera.data.lens)) == (camera, before)
    ops.stage_scene(camera=True)
    assert (scene.camera, camera.location[:] != before[0], camera.data.lens) == (camera, True, 70)


def test_a_preset_sets_only_the_render_settings_that_are_not_the_users(scene, figure, capfd):
    ops.stage_scene()
    ops.set_format(format="Square")
    save_small_preset({"render.resolution": "640x480", "render.samples": 9})
    ops.apply_preset(preset="Mine")
    assert (scene.render.resolution_x, scene.cycles.samples) == (1440, 9)
    assert "Kept your own Resolution" in capfd.readouterr().out


def test_reverting_leaves_the_users_camera_and_render_settings(scene, figure):
    furnish(scene)
    save_small_preset({})
    ops.apply_preset(preset="Mine", add=True)
    ops.stage_scene(background=True)
    list_changed = watch(scene)
    ops.revert_to_preset()
    assert (list_changed(), scene.frame_current) == (set(), 1040)


@pytest.mark.parametrize("operator", ["apply_preset", "apply_look", "revert_to_preset"])
def test_a_material_that_the_file_lacks_is_left_out_with_a_warning(figure, capfd, operator):
    save_small_preset({"look.cell_material": "Gold", "look.link_width": 2})
    if operator == "revert_to_preset":
        gold = bpy.data.materials.new("Gold")
        ops.apply_preset(preset="Mine")
        bpy.data.materials.remove(gold)
        figure.inputs["look.link_width"] = 1
        ops.revert_to_preset()
    else:
        getattr(ops, operator)(preset="Mine")
    assert (figure.inputs["look.cell_material"], figure.inputs["look.link_width"]) == ("", 2)
    assert "Gold" in capfd.readouterr().out


def test_an_excluded_collection_gets_no_new_figure_and_its_own_cannot_be_selected(scene, figure):
    collection = bpy.data.collections.new("Off")
    scene.collection.children.link(collection)
    collection.objects.link(figure.object)
    scene.collection.objects.unlink(figure.object)
    layer = bpy.context.view_layer.layer_collection.children["Off"]
    bpy.context.view_layer.active_layer_collection = layer
    layer.exclude = True
    with pytest.raises(RuntimeError, match=r"^Error: Stratasphere is in a collection that is excluded"):
        ops.select_figure(name=figure.object.name)
    ops.new_plane()
    assert Figure(bpy.context.object).kind == "plane"


def test_a_linked_collection_gets_no_new_figure(scene, tmp_path):
    path = str(tmp_path / "library.blend")
    bpy.data.libraries.write(path, {bpy.data.collections.new("Set")})
    with bpy.data.libraries.load(path, link=True) as (_, linked):
        linked.collections = ["Set"]
    scene.collection.children.link(linked.collections[0])
    bpy.context.view_layer.active_layer_collection = bpy.context.view_layer.layer_collection.children[0]
    ops.start_from_library(pattern="glider")
    assert bpy.context.object.users_collection == (scene.collection,)


def test_the_api_stages_named_parts_and_refuses_bad_numbers(scene, figure):
    with pytest.raises(StratalifeError, match="no part 'lights'"):
        blender.stage(figure.object, ["camera", "lights"])
    blender.stage(figure.object, ["background"])
    assert (scene.camera, scene.world.name) == (None, "Stratalife")
    cells = figure.read_history().alive(1)[:1].tolist()
    for number in (float("nan"), float("inf"), "1"):
        with pytest.raises(StratalifeError, match="generation"):
            blender.show(figure.object, number)
    for number in (float("nan"), 1.5, "1", -1):
        with pytest.raises(StratalifeError, match="generation"):
            blender.highlight(figure.object, cells, number)
    with pytest.raises(StratalifeError, match="threshold"):
        blender.start_from_text(figure.recipe, "A", threshold=float("nan"))


@pytest.mark.thorough
@pytest.mark.parametrize("name", ["trees-1", "trees-2"])
def test_a_stage_of_the_release_is_still_ours(name):
    scene = open_migrated(ROOT / "tests" / "stored" / f"{name}.blend")
    assert is_staged(scene)
    world = scene.world
    figure = find_figures(scene.objects)[0]
    assert find_free_parts(scene) == set(PARTS)
    blender.key_film(figure.object, [])
    change_figure(figure, {"look.name": "ink"})
    assert (is_camera_unmoved(scene), scene.world, scene.render.dither_intensity) == (True, world, 0)
    assert world.color.r > 0.5
    assert remove_stage(scene) == []
    assert (len(scene.objects), scene.cycles.samples) == (len(find_figures(scene.objects)), 4096)


def test_without_cycles_a_scene_is_drafted_staged_and_put_back(scene, figure):
    ops.stage_scene()
    addon_utils.disable("cycles", default_set=True)
    try:
        with pytest.warns(UserWarning, match="Cycles add-on is off"):
            apply_render_settings(scene, engine="cycles")
        lower_to_draft(scene)
        assert (scene.render.engine, scene.eevee.taa_render_samples) == (compat.EEVEE, 8)
        ops.stage_scene(samples=True)
        ops.set_look(look="porcelain")
        ops.unstage_scene()
        assert (scene.eevee.taa_render_samples, is_staged(scene)) == (8, False)
    finally:
        addon_utils.enable("cycles", default_set=True)


@pytest.mark.thorough
def test_an_aces_configuration_gets_its_plain_view(template):
    script = """
import os, sys, bpy
from stratalife import ui
ui.register()
bpy.ops.wm.read_homefile(filepath=sys.argv[1])
bpy.ops.stratalife.new_plane()
print("View:", bpy.context.scene.view_settings.view_transform, flush=True)
os._exit(0)
"""
    environment = os.environ | {"OCIO": "ocio://cg-config-v2.1.0_aces-v1.3_ocio-v2.3"}
    result = subprocess.run(
        [sys.executable, "-c", script, template], env=environment, cwd=ROOT, capture_output=True, text=True
    )
    assert "View: Un-tone-mapped" in result.stdout, result.stderr
