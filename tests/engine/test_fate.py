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
    **dict.fromkeys(["gosper-gun", "acorn", "r-pentomino", "b-heptomino"], Fate("unsettled", 300)),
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
        (9, {"start_pattern": "block", "run_autospawn": 50}, "No fate: cells are added or withheld at random"),
        (9, {"start_pattern": "block", "run_changes": [{"generation": 5, "rule": "B/S"}]}, "Dies at generation 6"),
        (4, {"start_pattern": "block", "run_changes": [{"generation": 5, "rule": "B/S"}]}, "Not settled yet"),
    ],
)
def test_fate_claims_only_what_is_proved(generations, settings, text):
    assert str(find_fate(*ran(generations, **settings))).startswith(text)
