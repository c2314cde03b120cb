import pytest

from stratalife import api

BLINKER = [(0, 1), (1, 1), (2, 1)]


@pytest.fixture
def board(make):
    return make("life-2d", world_size=12, start_density=0, run_spontaneous=0, run_generations=4).object


def test_a_figure_is_drawn_on_changed_and_extended(board):
    api.blender.draw(board, [*BLINKER, (-3, -3)], generation=1)
    api.blender.draw(board, [(-3, -3)], generation=1, erase=True)
    api.blender.extend(board, 9)
    life = api.blender.life_of(board)
    assert (life.alive(0), life.alive(1), life.alive(9)) == ([], BLINKER, BLINKER)
    assert (life.fate_data.kind, life.fate_data.period) == ("oscillates", 2)

    api.blender.commit(board, {"run.rule": "B/S"}, generation=5)
    life = api.blender.life_of(board)
    assert [life.census(each).alive for each in (5, 6)] == [3, 0]
    assert life.fate == str(life.fate_data) == "Dies at generation 6"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda board: api.blender.commit(board, {"world.size": 9}), "cannot be changed in mid-run"),
        (lambda board: api.blender.draw(board, BLINKER, generation=99), "99"),
        (lambda board: api.blender.extend(board, -1), "run.generations"),
    ],
)
def test_a_bad_change_is_refused_and_changes_nothing(board, change, message):
    before = api.blender.life_of(board).recipe
    with pytest.raises(api.StratalifeError, match=message):
        change(board)
    assert api.blender.life_of(board).recipe == before
