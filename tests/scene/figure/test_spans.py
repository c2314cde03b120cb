"""A figure that holds only a span of its run."""

import bpy
import numpy as np
import pytest
from edits import key_film
from scene.inspection import difference, parts, picture

from stratalife import api
from stratalife.errors import StratalifeError
from stratalife.recipe.schema.scene_settings import MAX_FRAME
from stratalife.scene.editing.highlights import highlight_cells
from stratalife.scene.editing.playhead import show_generation
from stratalife.scene.editing.span_planning import compute_batch, compute_jump, hold_generations_of_frames, move_span
from stratalife.scene.figure.figure import Figure, get_placement
from stratalife.scene.film.film import Film
from stratalife.scene.output.blend_files import open_scene, save_scene
from stratalife.scene.storage import history_mesh
from stratalife.tasks import run_task

pytestmark = pytest.mark.thorough

WORLDS = {
    "sphere": ("stratasphere", {"run_spontaneous": 0.004}),
    "decay": ("life-2d", {"world_size": 20, "run_rule": "345/2/9", "run_autospawn": 3}),
    "open": ("life-2d", {"world_size": 20, "world_edges": "open"}),
    "volume": ("life-3d", {"world_size": 12}),
    "surface": ("torus", {"world_size": 8, "run_lower_limit": 12}),
}
BUDGET = 500_000


@pytest.fixture(params=WORLDS)
def make_world(request, make):
    preset, settings = WORLDS[request.param]
    return lambda **more: make(preset, **settings, **more)


def run_on(figure, generation, budget=BUDGET):
    """Do what Run does, without a window."""
    while figure.last_generation < generation:
        present = figure.last_generation
        move_span(figure, run_task(compute_batch(figure, range(present, present + 2), budget)), is_running=True)
    show_generation(figure, figure.last_generation)


def read_newest(figure, name, generation):
    history = figure.read_history()
    return history_mesh.read_by_record(figure.mesh, name)[history.get_records(generation)]


def test_a_moving_span_has_the_cells_colours_and_ages_of_the_whole_run(make_world):
    figure = make_world(run_generations=5, look_color_by="age")
    run_on(figure, 90)
    whole = make_world(run_generations=figure.last_generation)
    figure.check()
    assert 0 < figure.first_generation < figure.last_generation
    for name in ("position", "family", "age", "spontaneous"):
        values = (read_newest(each, name, figure.last_generation) for each in (figure, whole))
        assert np.allclose(*values, atol=1e-6), name
    again = api.simulate(figure.recipe)
    assert (again.generations, again.census()) == (figure.generations, figure.census())


def test_a_kept_span_plays_from_the_first_frame_with_true_numbers(make_world, scene):
    figure = make_world(run_generations=300, run_keep=7)
    scene.frame_set(scene.frame_start)
    assert (figure.generations, figure.generation, figure.missing_generation) == (range(294, 301), 294, None)
    assert (figure.census().lives, len(parts(figure)) > 1) == (figure.census().alive, True)


@pytest.mark.parametrize("mixing", ["majority", "blend"])
def test_colours_on_show_are_inherited_through_the_generations_that_are_not_kept(make, mixing):
    kept, whole = (
        make(run_generations=70, run_keep=keep, look_color_by="family", family_mixing=mixing, run_spontaneous=0.01)
        for keep in (3, 0)
    )
    assert np.allclose(read_newest(kept, "family", 70), read_newest(whole, "family", 70), atol=1e-6)


def test_the_budget_bounds_the_saved_file(make, tmp_path):
    figure = make("life-3d", world_size=20, run_generations=3)

    def measure_file():
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "scene.blend"), compress=False, copy=True)
        return (tmp_path / "scene.blend").stat().st_size

    size = measure_file()
    run_on(figure, 120, 3_000_000)
    assert 2_000_000 < measure_file() - size < 3_000_000


def test_a_saved_span_goes_on_with_a_change_and_its_decay(make, tmp_path):
    changes = [{"generation": 40, "rule": "23/3/12"}]
    figure = make("life-2d", world_size=24, run_rule="345/2/9", run_generations=38, run_keep=2, run_changes=changes)
    expected = api.simulate(figure.recipe.updated({"run.generations": 60, "run.keep": 0}))
    save_scene(tmp_path / "span.blend")
    open_scene(tmp_path / "span.blend")
    figure = Figure(bpy.data.objects["Life 2D"])
    run_on(figure, 60)
    assert (figure.generations, api.blender.life_of(figure.object).alive()) == (range(59, 61), expected.alive())


def test_a_generation_that_does_not_fit_says_what_to_change(make):
    figure = make("life-3d", world_size=40, start_region=0, start_density=0.2, run_generations=0)
    with pytest.raises(StratalifeError, match=r"Generation 1 takes 3 MB.*budget of 1 MB. Raise that"):
        run_on(figure, 5, 1_000_000)


def test_the_users_layers_go_with_their_generations_and_come_back_with_them(make):
    figure = make()
    figure.object.vertex_groups.new(name="Mine").add([0], 0.5, "REPLACE")
    run_on(figure, 90)
    assert (figure.first_generation > 0, len(figure.mesh.vertices[0].groups)) == (True, 0)
    move_span(figure, run_task(compute_jump(figure, 0, BUDGET)))
    assert figure.object.vertex_groups["Mine"].weight(0) == 0.5


def test_a_linked_duplicate_is_keyed_for_the_span_that_it_shares(make, scene):
    figure = make()
    twin = Figure(figure.object.copy())
    twin.object.animation_data.action = twin.object.animation_data.action.copy()
    scene.collection.objects.link(twin.object)
    move_span(figure, run_task(compute_jump(figure, 3000, BUDGET)))
    ends = [each.playback.list_values(scene, [scene.frame_start, scene.frame_end]) for each in (figure, twin)]
    assert ends == [[figure.first_generation, 3000]] * 2


def test_a_frame_before_the_span_shows_a_notice_until_its_generation_is_computed(make, scene, tmp_path):
    figure = make(run_spontaneous=0.01)
    show_generation(figure, 10)
    frame = scene.frame_current
    expected = figure.census()
    run_on(figure, 90)
    scene.frame_set(frame)
    assert (figure.missing_generation, len(parts(figure))) == (10, 1)
    with pytest.raises(StratalifeError, match="Generation 10 of Stratasphere is no longer in memory"):
        api.blender.render(tmp_path / "wrong.png")
    run_task(hold_generations_of_frames(scene, scene.objects, [frame]))
    assert (figure.census(), len(parts(figure)) > 2) == (expected, True)


def test_frames_that_do_not_fit_at_once_are_refused(make, scene, monkeypatch):
    figure = make(run_spontaneous=0.01)
    run_on(figure, 90)
    monkeypatch.setattr("stratalife.recipe.spans.MAX_ELEMENTS", 2000)
    with pytest.raises(StratalifeError, match=r"Frames 1 to 300 show generations 0 to .* Render fewer"):
        run_task(hold_generations_of_frames(scene, scene.objects, range(1, 301)))


@pytest.mark.parametrize("generation", [300_000, 16_777_214])
def test_the_keys_start_afresh_past_the_end_of_the_timeline(make, scene, generation):
    figure = make(run_spontaneous=0, start_kind="pattern", start_pattern="blinker", run_keep=10)
    move_span(figure, run_task(compute_jump(figure, generation, BUDGET)))
    show_generation(figure, generation - 1)
    assert (figure.census()[:3:2], scene.frame_end < MAX_FRAME) == ((generation - 1, 3), True)


def test_an_ancestry_that_reaches_the_first_kept_generation_says_so(make):
    figure = make(run_spontaneous=0, start_kind="pattern", start_pattern="block", run_keep=4)
    highlight_cells(figure, figure.read_history().alive(12)[:1].tolist())
    readout = dict(figure.readout)
    assert (readout["Born in generation"], readout["Goes back at least to"]) == ("9 or earlier", "generation 9")


def test_a_film_stays_within_the_span(make_world, scene):
    figure = make_world(run_generations=30, run_keep=12)
    key_film(Film(figure, scene), ["window", "growth", "birth", "ancestry", "dive"])
    shown = figure.playback.find_generations_shown(scene, range(scene.frame_start, scene.frame_end + 1))
    assert shown == range(19, 31)


def test_the_board_narrows_to_a_wide_pattern(make):
    ships = "x = 205, y = 4\nbo2bo195bo2bo$o203bo$o3bo195bo3bo$4o197b4o!"
    figure = make("life-2d", world_edges="open", world_size=30, start_kind="pattern", start_pattern=ships, run_keep=9)
    placement = get_placement(figure)
    cells = placement.compute_cell_positions(figure.read_history().alive(figure.last_generation))
    assert np.allclose(placement.half_size[:2], (1, 0.3))
    assert 0.9 < np.abs(cells[:, 0]).max() < 1


def test_a_sphere_looks_the_same_after_a_million_generations(make, scene, tmp_path):
    pictures = []
    for generations in (30_000, 1_000_002):
        figure = make(
            run_spontaneous=0,
            start_kind="pattern",
            start_pattern="pulsar",
            world_size=18,
            run_generations=generations,
            run_keep=99,
        )
        api.blender.stage(figure.object)
        pictures.append(picture(scene, tmp_path / "late.png"))
        bpy.data.objects.remove(figure.object)
    assert difference(*pictures) < 0.1
