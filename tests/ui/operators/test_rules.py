import bpy
import pytest

from stratalife import api
from stratalife.ui.context import activate_object


@pytest.fixture
def board(make):
    figure = make("life-2d", world_size=20, run_generations=3)
    activate_object(bpy.context, figure.object)
    return figure


def test_a_switch_changes_only_its_own_count_of_a_hensel_rule(board):
    properties = board.object.stratalife
    properties.rule = "B2-a3/S12e"
    assert (list(properties.birth[:5]), list(properties.survival[:4])) == ([0, 0, 1, 1, 0], [0, 1, 1, 0])
    properties.birth[6] = True
    properties.decay = 1
    properties.neighbourhood[9] = False
    assert properties.rule == "12e/2-a36/3"
    properties.birth[2] = False
    properties.survival[2] = False
    assert properties.rule == "1/36/3"


def test_a_named_rule_brings_a_start_but_keeps_the_users_own(board):
    bpy.ops.stratalife.use_rule(name="gnarl")
    assert (board.object.stratalife.rule, board.census().alive) == ("B1/S1", 1)
    bpy.ops.stratalife.start_from_library(pattern="glider")
    bpy.ops.stratalife.use_rule(name="HighLife")
    assert (board.object.stratalife.rule, board.census().alive) == ("B36/S23", 5)


@pytest.mark.parametrize(("bounds", "world"), [("K12,9*", "12 x 9 plane"), ("T0,8", "tube of width 8")])
def test_typed_bounds_become_the_world_at_a_restart(board, bounds, world):
    board.object.stratalife.rule = f"Day & Night:{bounds}"
    bpy.ops.stratalife.restart()
    bpy.ops.stratalife.step()
    board.check()
    assert (board.world.describe(), board.object.stratalife.rule) == (world, "B3678/S34678")


def test_a_wide_rule_is_edited_by_its_range_and_intervals_and_committed(board):
    bpy.ops.stratalife.use_rule(name="Minibugs")
    properties = board.object.stratalife
    assert (properties.range, *properties.birth_interval, *properties.survival_interval) == (3, 14, 18, 13, 22)
    properties.birth_interval[0] = 20
    properties.decay = 2
    assert properties.rule == "R3,C4,M0,S13..22,B20..20,NM"
    properties.range = 2
    properties.survival_interval[1] = 99
    assert properties.rule == "R2,C4,M0,S6..24,B10..10,NM"
    bpy.ops.stratalife.step()
    bpy.ops.stratalife.commit()
    bpy.ops.stratalife.step()
    assert board.recipe.run.changes[-1]["rule"] == properties.rule
    assert board.census().alive > 0
    board.check()


def test_a_wide_rule_takes_influences_and_added_cells_and_is_saved(board, tmp_path):
    bpy.ops.stratalife.use_rule(name="Minibugs")
    bpy.ops.mesh.primitive_cube_add(size=4, location=(2, 0, 0))
    api.blender.add_influence(board.object, bpy.context.object, "kill")
    life = api.blender.life_of(board.object)
    assert {x < 2 for x, _ in life.alive(3)} == {True}
    recipe = board.recipe.updated({"run.lower_limit": 5000, "run.influences": []})
    assert api.simulate(recipe).census(1).alive >= 5000 > life.census(1).alive
    life.save_pattern(tmp_path / "bugs.rle", 3)
    assert api.simulate(api.read_pattern(tmp_path / "bugs.rle")).alive(0) == life.alive(3)
