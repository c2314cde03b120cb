import bpy
import pytest

from stratalife.scene.editing.highlights import highlight_cells
from stratalife.scene.editing.playhead import show_generation
from stratalife.scene.figure.figure import Figure, find_figures
from stratalife.scene.stage.backdrop import is_staged
from stratalife.scene.storage.inputs import PRESENT

ops = bpy.ops.stratalife
PRESET_FILE_OPERATORS = {"save_preset", "rename_preset", "delete_preset", "import_preset", "save_rule"}


@pytest.fixture
def figure(make):
    figure = make()
    bpy.context.view_layer.objects.active = figure.object
    return figure


def test_the_first_sphere_in_the_startup_scene_is_ready_for_f12():
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    ops.new_sphere()
    assert Figure(bpy.context.object).census().generation == 0
    assert is_staged(bpy.context.scene)
    assert bpy.data.objects["Cube"].hide_render


def test_a_sphere_added_to_the_users_own_scene_changes_nothing_else(scene):
    bpy.ops.mesh.primitive_monkey_add()
    ops.new_sphere()
    assert (len(scene.objects), scene.camera, is_staged(scene)) == (2, None, False)


def test_the_staged_camera_turns_to_a_new_figure_until_it_is_moved(scene):
    ops.new_sphere()
    first = scene.camera.location.copy()
    scene.cycles.samples = 7
    ops.new_plane()
    assert (scene.camera.location != first, scene.cycles.samples) == (True, 7)
    scene.camera.location = first
    ops.new_sphere()
    assert scene.camera.location == first


def test_new_seed_reseeds_the_active_figure_and_keeps_its_look(figure):
    figure.inputs["view.gradient"] = 3
    figure.object.location = (1, 2, 3)
    figure.object.modifiers.new("Mine", "WELD")
    highlight_cells(figure, figure.read_history().alive(12)[:1])
    figure.object.stratalife.cells_along = 10
    before = figure.recipe
    assert figure.census().cells == 384
    ops.reseed()
    assert figure.recipe.run.seed != before.run.seed
    assert (figure.census().cells, figure.recipe.view, figure.recipe.highlight.cells) == (600, before.view, ())
    assert (len(bpy.data.objects), tuple(figure.object.location), len(figure.object.modifiers)) == (1, (1, 2, 3), 2)


def test_typed_world_settings_give_the_run_that_a_recipe_gives(figure):
    properties = figure.object.stratalife
    properties.run_seed = 5
    properties.start_density = 0.35
    properties.run_spontaneous = 0.7
    properties.run_generations = 20
    ops.restart()
    stored = figure.stored_recipe
    assert (stored.run.seed, stored.start.density, stored.run.spontaneous, figure.last_generation) == (
        5,
        0.35,
        0.007,
        20,
    )


def test_added_figures_differ_and_stand_apart(scene):
    for _ in range(3):
        ops.new_sphere()
        scene.view_layers[0].update()
    figures = find_figures(scene.objects)
    assert (
        len({figure.stored_recipe.run.seed for figure in figures})
        == len({figure.object.location.x for figure in figures})
        == 3
    )


def test_step_goes_on_past_the_last_computed_generation(figure):
    show_generation(figure, 10.5)
    for generation in (11, 12, 13, 14):
        ops.step()
        assert figure.present == pytest.approx(generation)
    ops.rewind()
    assert figure.present == 0


def test_the_speed_field_leaves_edited_keys_alone_and_the_operator_replaces_them(figure):
    figure.object.stratalife.speed = 12
    assert figure.playback.speed == 12
    figure.object.keyframe_insert(figure.inputs.get_path(PRESENT), frame=5)
    figure.object.stratalife.speed = 3
    assert (figure.playback.speed, figure.playback.is_edited) == (12, True)
    ops.set_speed(speed=3)
    assert (figure.playback.speed, figure.playback.is_edited) == (3, False)


def test_tracing_from_a_script_sets_adds_and_clears(figure):
    first, second = figure.read_history().alive(12)[:2].tolist()
    ops.trace(cell=first)
    ops.trace(cell=second, add=True)
    with pytest.raises(RuntimeError, match="not alive in generation 12"):
        ops.trace(cell=min(set(range(384)) - set(figure.read_history().alive(12))))
    assert figure.stored_recipe.highlight.cells == ((first, 12), (second, 12))
    ops.clear_highlight()
    assert figure.stored_recipe.highlight.cells == ()


def test_operators_wait_for_a_figure_and_for_object_mode(figure):
    bpy.ops.object.mode_set(mode="EDIT")
    assert [name for name in dir(ops) if getattr(ops, name).poll()] == ["trace_selection"]
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.context.view_layer.objects.active = None
    assert (ops.new_sphere.poll(), ops.step.poll(), ops.stage_scene.poll()) == (True, False, False)


def test_every_operator_has_tooltips_and_can_be_undone():
    for name in dir(ops):
        operator = getattr(ops, name)
        rna_type = operator.get_rna_type()
        assert all(prop.description for prop in rna_type.properties)
        changes_nothing = (
            name.startswith(("copy_", "export_", "render_", "find_", "open_", "explain", "bake_"))
            or name in PRESET_FILE_OPERATORS
        )
        # Run adds its own undo step when it stops.
        has_undo = not changes_nothing and name != "run"
        assert (bool(rna_type.description), "UNDO" in operator.bl_options) == (True, has_undo), name
