import bpy
import numpy as np
import pytest
from scene.inspection import difference, picture, read_picture

from stratalife.cli import main
from stratalife.recipe.presets.catalog import load_recipe, read_catalog
from stratalife.scene.editing.change import change_figure
from stratalife.scene.editing.playhead import show_generation
from stratalife.scene.editing.presets import find_preset_differences, get_figure_preset
from stratalife.scene.figure.figure import Figure, find_figures
from stratalife.scene.film.film import Film
from stratalife.ui.properties.draft import Draft
from stratalife.ui.session import SESSION

pytestmark = pytest.mark.thorough

ops = bpy.ops.stratalife


def get_active_figure():
    return Figure(bpy.context.view_layer.objects.active)


def get_differing_keys():
    return {
        setting.key
        for setting in find_preset_differences(get_active_figure(), bpy.context.scene, Draft(get_active_figure()).edits)
    }


def test_every_preset_can_be_applied_over_the_one_before(scene):
    ops.new_sphere()
    get_active_figure().object.location.x = 2
    for name, preset in read_catalog().presets.items():
        ops.apply_preset(preset=name)
        figure = get_active_figure()
        assert (get_figure_preset(figure)[0], get_differing_keys(), Draft(figure)["run.generations"]) == (
            name,
            set(),
            figure.last_generation if preset.recipe.spread.coverage else preset.recipe.run.generations,
        )
        assert figure.recipe.look == preset.recipe.look, name
        assert (len(find_figures(scene.objects)), figure.object.location.x) == (1, 2)
        assert (scene.camera.parent is not None) == bool(preset.recipe.film.shots)


def test_a_preset_of_another_world_brings_its_name_and_its_length(scene):
    ops.new_volume()
    ops.apply_preset(preset="pulsar")
    assert (get_active_figure().object.name, scene.frame_end) == ("Life 2D", 1 + 42 * 4)
    get_active_figure().object.name = "Mine"
    scene.frame_end = 500
    ops.apply_preset(preset="kintsugi")
    assert (get_active_figure().object.name, scene.frame_end) == ("Mine", 500)


def test_only_the_look_leaves_the_cells(scene):
    ops.new_plane()
    before = get_active_figure().recipe
    ops.apply_look(preset="aurora")
    after = get_active_figure().recipe
    assert (after.run, after.look.cells, after.look.skin_color) == (before.run, "tiles", "#0c6058")
    assert scene.world.color.g > scene.world.color.r


def test_edits_show_as_differences_and_can_be_reverted(scene):
    ops.new_sphere()
    figure = get_active_figure()
    properties = get_active_figure().object.stratalife
    cells = figure.read_history().cell
    assert get_differing_keys() == set()
    properties.run_seed = 5
    ops.restart()
    properties.start_density = 0.5
    properties.speed = 3
    properties.transparent = True
    figure.inputs["view.window"] = 20
    scene.camera.rotation_euler.z += 0.1
    keys = {"run.seed", "start.density", "playback.speed", "render.transparent", "view.window", "camera.around"}
    assert get_differing_keys() - {"camera.zoom"} == keys
    ops.revert_to_preset(key="view.window")
    assert (figure.inputs["view.window"], figure.stored_recipe.run.seed) == (60, 5)
    ops.revert_to_preset()
    assert get_differing_keys() == set()
    np.testing.assert_array_equal(figure.read_history().cell, cells)


@pytest.mark.parametrize("new", ["new_sphere", "new_plane", "new_volume"])
def test_figure_to_preset_to_figure_gives_the_same_cells_and_picture(scene, tmp_path, new):
    getattr(ops, new)()
    figure = get_active_figure()
    figure.object.stratalife.run_generations = 14
    ops.restart()
    show_generation(figure, 5)
    ops.draw(cells="[1, 2, 3]")
    figure.object.stratalife.run_spontaneous = 0.1
    ops.commit()
    show_generation(figure, 12)
    ops.suggest_cell()
    ops.set_look(look="blueprint")
    figure.object.stratalife.view_caption_generation = True
    figure.inputs["look.trace_color"] = "#ff00ff"
    change_figure(figure, {"camera.around": 40, "camera.zoom": 1.3})
    history = figure.read_history()
    before = picture(scene, tmp_path / "before.png", 64, 4)
    ops.save_preset(name="Mine / 1")
    assert get_differing_keys() == set()
    assert read_picture(read_catalog().find("Mine / 1").thumbnail).std() > 0.03

    ops.apply_preset(preset="life-2d")
    ops.apply_preset(preset="Mine / 1")
    np.testing.assert_array_equal(get_active_figure().read_history().links, history.links)
    assert difference(picture(scene, tmp_path / "after.png", 64, 4), before) < 0.03
    assert main(["render", "Mine / 1", "-o", str(tmp_path / "cli.png")]) == 0
    assert difference(read_picture(tmp_path / "cli.png"), before) < 0.03


def test_presets_are_exported_imported_renamed_and_deleted(scene, tmp_path):
    path = str(tmp_path / "shared.toml")
    ops.export_preset(preset="pulsar", filepath=path)
    ops.import_preset(filepath=path)
    assert bpy.context.window_manager.stratalife.preset == "pulsar (2)"
    ops.apply_preset()
    ops.rename_preset(name="Chandelier")
    assert (get_figure_preset(get_active_figure())[0], load_recipe("Chandelier")) == (
        "Chandelier",
        load_recipe("pulsar"),
    )
    with pytest.raises(RuntimeError, match="already a preset named"):
        ops.save_preset(name="Chandelier")
    ops.save_preset(name="Chandelier", replace=True)
    ops.delete_preset(preset="Chandelier")
    assert ("Chandelier" in read_catalog().presets, get_differing_keys()) == (False, set())


def test_shots_are_listed_timed_and_keyed_from_the_sidebar(scene):
    ops.new_sphere()
    ops.add_shot(shot="dive")
    ops.add_shot(shot="growth")
    ops.move_shot(index=1)
    properties = get_active_figure().object.stratalife
    properties.shot_seconds[0] = 2
    properties.shot_holds[1] = 1.5
    assert get_active_figure().object_settings["film.shots"] == (
        {"shot": "growth", "seconds": 2},
        {"shot": "dive", "hold": 1.5},
    )
    assert scene.frame_end == 10.5 * 24
    camera = scene.camera
    camera.data.shift_x = 0.2
    camera.data.dof.use_dof = True
    ops.reseed()
    assert (scene.camera, scene.frame_end, Film(get_active_figure(), scene).is_keyed) == (camera, 10.5 * 24, True)
    assert (camera.data.shift_x, camera.data.dof.use_dof) == (pytest.approx(0.2), True)
    ops.remove_shot(index=1)
    assert scene.frame_end == 48
    ops.tell_story()
    assert scene.frame_end == 720


def test_a_found_seed_can_be_used(scene):
    ops.new_sphere()
    ops.find_seeds(tries=8)
    best = SESSION.offers["seeds", get_active_figure().object.session_uid][0]
    ops.use_seed(seed=best.value)
    assert best.about == f"{get_active_figure().census().alive} alive"


def test_the_sidebar_renders_and_exports_without_changing_the_scene(scene, tmp_path):
    ops.new_sphere()
    ops.add_shot(shot="growth")
    properties = get_active_figure().object.stratalife
    properties.resolution = (64, 48)
    properties.shot_seconds[0] = 0.2
    scene.render.engine = "CYCLES"
    scene.cycles.samples = 4
    before = set(bpy.data.objects), set(bpy.data.meshes), bpy.context.selected_objects, bpy.data.filepath
    ops.render_still(filepath=str(tmp_path / "still.png"), quality="draft")
    ops.render_film(filepath=str(tmp_path / "film.mp4"), quality="draft")
    ops.export_farm(filepath=str(tmp_path / "farm"))
    ops.export_frame(filepath=str(tmp_path / "frame.glb"))
    assert {path.name for path in tmp_path.iterdir()} == {"still.png", "film.mp4", "farm", "frame.glb"}
    assert read_picture(tmp_path / "still.png").shape == (24, 32, 3)
    assert (set(bpy.data.objects), set(bpy.data.meshes), bpy.context.selected_objects, bpy.data.filepath) == before


def test_a_second_blender_that_fails_without_a_word_is_reported(scene, tmp_path, monkeypatch):
    (tmp_path / "fail.py").write_text("raise SystemExit(2)")
    monkeypatch.setattr("stratalife.ui.rendering.job._SCRIPT", tmp_path / "fail.py")
    ops.new_plane()
    with pytest.raises(RuntimeError, match=r"^Error: The rendering Blender stopped with status 2"):
        ops.render_still(filepath=str(tmp_path / "still.png"))
