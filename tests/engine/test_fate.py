import pytest
from factories import ran

from stratalife.engine.fate import Fate, find_fate
from stratalife.formats.patterns.library import LIBRARY

FATES = {
    **dict.fromkeys(["block", "beehive", "loaf", "boat"], Fate("still", 0, 1, (0, 0))),
    **dict.fromkeys(["blinker", "toad", "beacon"], Fate("oscillates", 0, 2, (0, 0))),
    **{f"{size}weight-spaceship": Fate("moves", 0, 4, (2, 0)) for size in ("light", "middle", "heavy")},
    "pulsar": Fate("oscillates", 0, 3, (0, 0)),
    "pentadecathlon": Fate("oscillates", 0, 15, (0, 0)),
    "glider": Fate("moves", 0, 4, (1, 1)),
    "diehard": Fate("dies", 130),
    "row-of-six": Fate("dies", 12),
    "diagonal": Fate("dies", 3),
    "pi-heptomino": Fate("oscillates", 173, 2, (0, 0)),
    "thunderbird": Fate("oscillates", 243, 2, (0, 0)),
    **dict.fromkeys(["gosper-gun", "acorn", "r-pentomino"], Fate("unsettled", 300)),
    "b-heptomino": Fate("settles", 148, 1, gliders=2),
    "glider-4555": Fate("moves", 0, 4, (0, -1, 1)),
    "glider-5766": Fate("moves", 0, 4, (1, 1, 0)),
}


@pytest.mark.parametrize("name", LIBRARY)
def test_each_library_pattern_meets_its_known_fate(name):
    world = {"world_edges": "open"} if LIBRARY[name].dimensions == 2 else {"world_kind": "volume"}
    assert find_fate(*ran(300, start_pattern=name, run_rule=LIBRARY[name].rule, **world)) == FATES[name]


@pytest.mark.parametrize(
    ("generations", "settings", "text"),
    [
        (50, {"start_pattern": "glider", "world_size": "9x7"}, "Moves by (1, 1) every 4, from generation 0"),
        (3, {"start_pattern": "glider"}, "Not settled yet at generation 3"),
        (12, {"start_pattern": "glider", "world_edges": "dead"}, "Not settled yet at generation 12"),
        (60, {"start_pattern": "glider", "world_edges": "dead"}, "Still from generation 31"),
        (9, {"start_pattern": "blinker", "world_kind": "sphere"}, "Oscillates with period 2, from generation 0"),
        (9, {"start_pattern": "2o$o!"}, "Still from generation 1"),
        (9, {"start_kind": "empty"}, "Dies at generation 0"),
        (9, {"start_kind": "empty", "run_rule": "B0/S"}, "Oscillates with period 2, from generation 0"),
        (9, {"start_kind": "empty", "run_rule": "/0/4"}, "Oscillates with period 4, from generation 0"),
        (9, {"start_pattern": "x=2,y=2\n2A$2B!", "run_rule": "/2/3"}, "Moves by (0, -1) every 1, from generation 0"),
        (9, {"start_pattern": "x=9,y=2\n2A6.B$2A!", "run_rule": "23/3/6"}, "Still from generation 4"),
        (9, {"start_pattern": "block", "run_autospawn": 50}, "Random births are on"),
        (9, {"start_pattern": "block", "run_upper_limit": 50}, "The upper limit stops births at random"),
        (9, {"start_pattern": "block", "run_changes": [{"generation": 5, "rule": "B/S"}]}, "Dies at generation 6"),
        (4, {"start_pattern": "block", "run_changes": [{"generation": 5, "rule": "B/S"}]}, "Not settled yet"),
    ],
)
def test_fate_claims_only_what_is_proved(generations, settings, text):
    assert str(find_fate(*ran(generations, **settings))).startswith(text)


@pytest.mark.parametrize(
    ("pattern", "generations", "fate"),
    [
        ("r-pentomino", 1102, "Not settled yet at generation 1102"),
        ("r-pentomino", 1103, "Settles at generation 1103, with 6 gliders leaving"),
        ("acorn", 5300, "Settles at generation 5206, with 13 gliders leaving"),
        ("gosper-gun", 200, "Not settled yet at generation 200"),
        (
            "bo$2bo$3o9$29bo2bo$33bo$29bo3bo$30b4o!",
            9,
            "Settles at generation 0, with 1 glider and 1 other spaceship leaving",
        ),
        # A glider that will hit a block, one that passes it, and two that will meet.
        ("bo$2bo$3o48$50b2o$50b2o!", 9, "Not settled yet at generation 9"),
        ("bo$2bo$3o48$70b2o$70b2o!", 9, "Settles at generation 0, with 1 glider leaving"),
        ("bo99bo$2bo97bo$3o97b3o!", 9, "Not settled yet at generation 9"),
    ],
)
def test_escaping_ships_are_named_only_where_they_can_never_meet_anything(pattern, generations, fate):
    assert str(find_fate(*ran(generations, world_edges="open", start_pattern=pattern))) == fate


@pytest.mark.thorough
def test_a_soup_that_is_said_to_settle_has_the_same_fate_much_later():
    settled = 0
    for seed in range(25):
        run, history = ran(600, world_edges="open", world_size=10, start_density=0.4, run_seed=seed)
        if (fate := find_fate(run, history)).kind == "settles":
            settled += 1
            assert find_fate(*ran(2000, world_edges="open", world_size=10, start_density=0.4, run_seed=seed)) == fate
    assert settled >= 3
