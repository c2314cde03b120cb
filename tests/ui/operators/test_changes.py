"""The rule editor, drawing, the library and pattern files, through their operators."""

import bpy
import numpy as np
import pytest

from stratalife.engine.rules.neighbourhoods import OFFSETS_3D
from stratalife.formats.patterns.library import LIBRARY
from stratalife.recipe.schema.toml import read_recipe, write_recipe
from stratalife.scene.editing.change import create_figure
from stratalife.scene.editing.highlights import highlight_cells
from stratalife.scene.editing.playhead import show_generation
from stratalife.scene.figure.figure import Figure
from stratalife.ui.previews.patterns import draw_pattern_thumbnail
from stratalife.ui.properties.draft import Draft

pytestmark = pytest.mark.thorough

ops = bpy.ops.stratalife


@pytest.fixture
def make_active(make):
    def make_active(preset="life-2d", **settings):
        figure = make(preset, **{"world_size": 16, "run_generations": 12, **settings})
        bpy.context.view_layer.objects.active = figure.object
        return figure

    return make_active


def get_living_cells(figure, generation=None):
    return set(
        map(
            figure.world.get_cell_name,
            figure.read_history().alive(figure.generation if generation is None else generation),
        )
    )


def test_the_2d_and_3d_buttons_add_their_worlds_and_reseed_them(scene):
    for operator, cells, rule in [(ops.new_plane, 2500, "B3/S23"), (ops.new_volume, 125_000, "3D4..6/5")]:
        operator()
        figure = Figure(bpy.context.object)
        first = get_living_cells(figure)
        ops.reseed()
        assert (figure.census().cells, figure.object.stratalife.rule, bpy.context.object) == (
            cells,
            rule,
            figure.object,
        )
        assert get_living_cells(figure) != first


def test_the_2d_button_leaves_a_pattern_alone():
    ops.start_from_library(pattern="acorn")
    acorn = Figure(bpy.context.object)
    ops.new_plane()
    assert (acorn.census().alive, Figure(bpy.context.object).census().cells) == (7, 2500)


def test_switches_and_text_are_two_views_of_one_rule(make_active):
    editor = make_active().object.stratalife
    editor.birth[6] = True
    editor.survival[2] = False
    assert editor.rule == "B36/S3"
    editor.rule = "345/2/4v"
    assert editor.rule == "345/2/4v"
    editor.rule = "34/2/4v"
    assert (editor.rule, editor.decay, sum(editor.neighbourhood)) == ("34/2/4V", 2, 4)
    assert list(editor.survival[:5]) == [False, False, False, True, True]
    editor.neighbourhood[OFFSETS_3D.index((1, 0, 0))] = False
    assert editor.rule == "3/2/4@08a"


@pytest.mark.parametrize("preset", ["stratasphere", "life-2d", "life-3d"])
def test_commit_keeps_the_past_and_the_recipe_reproduces_the_figure(make_active, preset):
    figure = make_active(preset)
    before = figure.read_history()
    editor = figure.object.stratalife
    highlight_cells(figure, before.alive(12)[:20])
    show_generation(figure, 5)
    editor.birth[2] = True
    editor.run_upper_limit = 900
    editor.run_seed = 77
    ops.commit()
    after = figure.read_history()
    np.testing.assert_array_equal(after.until(5).cell, before.until(5).cell)
    assert set(after.alive(6)) != set(before.alive(6))
    assert (figure.generation, figure.last_generation, list(Draft(figure).edits)) == (5, 12, ["run.seed"])
    assert editor.birth[2]
    show_generation(figure, 4)
    assert not editor.birth[2]
    again = create_figure(read_recipe(write_recipe(figure.recipe)))
    assert again.object.data.unit_test_compare(mesh=figure.object.data, threshold=1e-5) == "Same"


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"rule": "R11,C0,M0,S22..38,B23..30,NM"}, "range"),
        ({"run_lower_limit": 9, "run_upper_limit": 3}, "lower limit"),
    ],
)
def test_a_bad_commit_leaves_the_figure_and_the_edit(make_active, edit, message):
    figure = make_active()
    before = figure.stored_recipe
    for name, value in edit.items():
        setattr(figure.object.stratalife, name, value)
    with pytest.raises(RuntimeError, match=message):
        ops.commit()
    assert (figure.stored_recipe, len(Draft(figure).edits)) == (before, len(edit))


@pytest.mark.parametrize(("preset", "cells"), [("stratasphere", 9), ("life-2d", 9), ("life-3d", 27)])
def test_every_world_starts_solid_or_empty(make_active, preset, cells):
    figure = make_active(preset)
    editor = figure.object.stratalife
    editor.start_region = 3
    for kind, alive in [("solid", cells), ("empty", 0)]:
        editor.start_kind = kind
        ops.restart()
        assert figure.census().alive == alive


def test_a_pasted_rule_brings_its_bounds_to_the_world_settings(make_active):
    figure = make_active()
    figure.object.stratalife.rule = "b36/s23:P30,20"
    ops.restart()
    assert (figure.object.stratalife.rule, figure.census().cells, figure.stored_recipe.world.edges) == (
        "B36/S23",
        600,
        "dead",
    )


def test_a_drawing_outlasts_a_restart_but_not_a_new_start(make_active):
    figure = make_active(start_kind="solid", start_region=1)
    show_generation(figure, 0)
    ops.draw(cells="[[5, 5]]")
    figure.object.stratalife.width = 30
    ops.restart()
    assert get_living_cells(figure) == {(0, 0), (5, 5)}
    figure.object.stratalife.start_kind = "empty"
    ops.restart()
    assert get_living_cells(figure) == set()


def test_drawing_and_erasing_change_the_present_and_its_future(make_active):
    figure = make_active(start_kind="empty")
    show_generation(figure, 3)
    ops.draw(cells="[[-1, 0], [0, 0], [1, 0], [5, 5]]")
    ops.draw(cells="[[5, 5]]", erase=True)
    assert (get_living_cells(figure, 2), get_living_cells(figure, 4)) == (set(), {(0, -1), (0, 0), (0, 1)})
    assert figure.fate == "Oscillates with period 2, from generation 3"
    ops.forget_changes()
    assert get_living_cells(figure) == set()


@pytest.mark.parametrize("cell", ["15", "3", "130"])
def test_a_pattern_is_placed_on_the_sphere_except_across_a_corner(make_active, cell):
    figure = make_active("stratasphere", start_kind="empty", run_spontaneous=0)
    show_generation(figure, 0)
    if cell == "15":
        with pytest.raises(RuntimeError, match="across a corner"):
            ops.place(pattern="beacon", cell=cell)
    else:
        ops.place(pattern="beacon", cell=cell)
        assert figure.fate == "Oscillates with period 2, from generation 0"


def test_the_picker_starts_a_volume_for_a_3d_glider():
    bpy.context.window_manager.stratalife.pattern = "glider-5766"
    ops.start_from_library()
    assert Figure(bpy.context.object).fate == "Moves by (1, 1, 0) every 4, from generation 0"


def test_each_library_pattern_has_a_picture_of_its_own():
    assert len({draw_pattern_thumbnail(entry.to_pattern()).tobytes() for entry in LIBRARY.values()}) == len(LIBRARY)


@pytest.mark.parametrize(("preset", "name"), [("life-2d", "p.rle"), ("life-3d", "p.rle3")])
def test_an_exported_present_imports_as_a_figure_that_needs_no_file(make_active, tmp_path, preset, name):
    figure = make_active(preset)
    show_generation(figure, 7)
    ops.export_pattern(filepath=str(tmp_path / name))
    ops.import_pattern(filepath=str(tmp_path / name), target="NEW")
    (tmp_path / name).unlink()
    ops.restart()
    imported = Figure(bpy.context.object)
    assert imported.object != figure.object
    assert get_living_cells(imported, 5) == get_living_cells(figure, 12)


@pytest.mark.parametrize(
    ("text", "message"), [("Dear Bob", "Line 1: 'Dear Bob'"), ("x=30,y=1\n30o!", "Line 2: .*16 x 16")]
)
def test_a_bad_import_leaves_the_figure_as_it_was(make_active, tmp_path, text, message):
    figure = make_active()
    before = figure.recipe
    (tmp_path / "p.rle").write_text(text)
    with pytest.raises(RuntimeError, match=f"p.rle: {message}"):
        ops.import_pattern(filepath=str(tmp_path / "p.rle"))
    assert (figure.recipe, figure.generation, len(bpy.data.objects)) == (before, 12, 1)
