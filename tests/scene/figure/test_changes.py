"""Pairs of features whose meeting has one right result."""

import numpy as np
import pytest
from edits import extend, key_film

from stratalife import api
from stratalife.recipe.presets.catalog import load_recipe
from stratalife.scene.editing.change import change_figure, create_figure
from stratalife.scene.editing.runs import compute_extension
from stratalife.scene.editing.span_planning import compute_jump, move_span
from stratalife.scene.film.film import Film
from stratalife.scene.storage import history_mesh
from stratalife.tasks import run_task

pytestmark = pytest.mark.thorough
BUDGET = 300_000


def read_colors(figure):
    return history_mesh.read_by_record(figure.mesh, "family")


def test_family_colours_of_a_span_survive_another_way_to_inherit(make):
    figure = make(run_generations=80, run_keep=10, run_spontaneous=0.01, look_color_by="family")
    before = read_colors(figure)
    mixing = figure.recipe.family.mixing
    change_figure(figure, {"family.mixing": "blend" if mixing == "majority" else "majority"})
    assert not np.array_equal(read_colors(figure), before)
    change_figure(figure, {"family.mixing": mixing})
    assert np.array_equal(read_colors(figure), before)


def test_colouring_by_family_after_a_jump_gives_the_whole_runs_colours_and_ages(make):
    figure = make(run_spontaneous=0.01)
    move_span(figure, run_task(compute_jump(figure, 400, BUDGET)))
    change_figure(figure, {"look.color_by": "family"})
    whole = make(run_spontaneous=0.01, run_generations=400)
    count = len(read_colors(figure))
    assert (figure.first_generation > 0, np.array_equal(read_colors(figure), read_colors(whole)[-count:])) == (
        True,
        True,
    )
    ages = history_mesh.read_by_record(figure.mesh, "age")[:, 0]
    assert np.array_equal(api.blender.life_of(figure.object).arrays()["age"], ages)


def test_shade_flat_does_not_lift_the_budget(make):
    figure = make(run_spontaneous=0.01)
    figure.mesh.shade_flat()
    move_span(figure, run_task(compute_jump(figure, 400, BUDGET)))
    assert figure.first_generation > 300


def test_a_loop_that_a_commit_breaks_says_so_and_still_ends_where_it_began(scene):
    figure = create_figure(load_recipe("loop"))
    with pytest.warns(UserWarning, match="forward and then back"):
        api.blender.commit(figure.object, {"run.spontaneous": 0.02}, figure.first_generation)
    first, after_last = figure.playback.list_values(scene, [scene.frame_start, scene.frame_end + 1])
    assert first == pytest.approx(after_last, abs=0.01)


def test_an_ancestry_shot_has_a_cell_after_a_drawing(make, scene):
    figure = make()
    key_film(Film(figure, scene), ["growth", "ancestry"])
    api.blender.draw(figure.object, figure.read_history().alive(3)[:20].tolist(), 3, erase=True)
    assert (len(figure.stored_recipe.highlight.cells), Film(figure, scene).is_keyed) == (1, True)


def test_a_growth_shot_covers_the_span_that_it_is_extended_to(make, scene):
    figure = make(run_keep=10, run_spontaneous=0.01)
    key_film(Film(figure, scene), ["growth"])
    extend(figure, 60)
    assert figure.playback.list_values(scene, [scene.frame_start, scene.frame_end]) == pytest.approx([51, 60])


def test_a_run_that_is_cancelled_leaves_the_figure_as_it_was(make):
    figure = make()
    before = figure.recipe, figure.census(), figure.read_history().links.tobytes()
    task = compute_extension(figure, 500)
    next(task)
    task.close()
    assert (figure.recipe, figure.census(), figure.read_history().links.tobytes()) == before
