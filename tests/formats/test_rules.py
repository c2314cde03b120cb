import pytest
from factories import rules
from hypothesis import given, settings
from hypothesis import strategies as st

from stratalife.engine.worlds.edges import DEAD, WRAPPED
from stratalife.errors import StratalifeError
from stratalife.formats.bounds import split_bounds, write_bounds
from stratalife.formats.rules import read_rule

LIFE_MAP = "ARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA"


@pytest.mark.parametrize("dimensions", [2, 3])
@settings(max_examples=300)
@given(st.data())
def test_any_rule_reads_back(dimensions, data):
    rule = data.draw(rules(dimensions, states=(2, 3, 256)))
    assert read_rule(rule.to_text(dimensions), dimensions) == rule


@pytest.mark.parametrize(
    ("dimensions", "canonical", "spellings"),
    [
        (2, "B3/S23", ["b3s23", "S23/B3", "23/3", "Life", " b3 / s32 ", "LifeHistory", "B3/S23History", "2333"]),
        (2, "B23/S3", ["3/23"]),
        (2, "B3678/S34678", ["Day & Night", "day and night", "DAYNIGHT", "Day-and-Night"]),
        (2, "/2/3", ["Brian's Brain", "briansbrain", "Brian\u2019s  brain"]),
        (2, "B357/S1358", ["Amoeba"]),
        (3, "9-26/5-7,12,13,15/5/M", ["Amoeba"]),
        (2, "B2-a/S12", ["b2ceikns12", "12/2-a", "B2-A_S1ce2"]),
        (2, "B3/S23", ["B3aceijknqry/S23", f"MAP{LIFE_MAP}", f"map{LIFE_MAP}=="]),
        (2, "23/3/7", [f"MAP{LIFE_MAP}/7"]),
        (2, "1e/2c/4", ["B2c/S1e/C4", "g4b2cs1e"]),
        (2, "B234/S", ["B234", "/234"]),
        (2, "B2/S23V", ["23/2v", "B2/S23@0aa"]),
        (2, "/2/3", ["B2/S/3", "B2/S/C3", "B2/S/G3", "g3b2s"]),
        (2, "345/2/4H", ["B2/S345/4H"]),
        (3, "3D4,5/5", ["4555", "3d4..5/5", "4-5/5/2/M", "B5/S4,5", "B5/S45"]),
        (3, "3D5..7/6", ["5766", "5-7/6"]),
        (3, "3D0..6/1,3F", ["0-6/1,3/2/N", "3D0..6/1,3V"]),
        (3, "4/4/5/M", ["4/4/5"]),
        (3, "3D13/3", ["13/3", "B3/S13-13"]),
    ],
)
def test_spellings_of_one_rule(dimensions, canonical, spellings):
    assert {read_rule(text, dimensions).to_text(dimensions) for text in [canonical, *spellings]} == {canonical}


def test_named_neighbourhoods():
    assert [len(read_rule(f"3D1/1{suffix}", 3).neighbourhood) for suffix in ["", *"FCEH"]] == [26, 6, 8, 12, 12]
    assert {(1, -1, 0), (1, 0, -1), (0, 1, -1), (-1, 1, 0)} < read_rule("3D1/1H", 3).neighbourhood


@pytest.mark.parametrize(
    ("text", "dimensions", "message"),
    [
        ("B2o/S2m34H", 2, "hexagonal rule in Hensel"),
        ("B1k/S", 2, "the letters for 1 are: c e"),
        ("Seeds", 3, "is for a plane"),
        ("Clouds", 2, "is for a volume"),
        ("MAPAAD//zAw", 2, "MAP"),
        ("WireWorld", 2, "WireWorld is a named rule"),
        ("BusyBoxes", 3, "Busy Boxes"),
        ("B5/S23V", 2, "counts 5 neighbours, but has only 4"),
        ("B9/S", 2, "counts 9 neighbours"),
        ("3/3/300", 2, "300 states"),
        ("3D4/5", 2, "for a volume"),
        ("B2/S2H", 3, "plane's neighbourhood"),
        ("B3/S23", 3, "23 could be one count or two"),
        ("3D7..4/5", 3, "low count to a high"),
        ("B3/S23:K10*,10*", 2, "a . too many"),
        ("B3/S23:T30+7,20+1", 2, "a shift too many"),
        ("3D4..99999999999/5", 3, "99999999999"),
        ("B3/S" + "9" * 15000, 3, "limit of 10,000 characters"),
        ("B3/S23:T999999,5", 2, "limit of 65,536"),
        ("B3/S23:C0,20", 2, "only :P and :T"),
    ],
)
def test_other_rules_and_bounds_are_refused_by_name(text, dimensions, message):
    with pytest.raises(StratalifeError, match=message):
        read_rule(split_bounds(text)[0], dimensions)


def test_bounds():
    assert split_bounds("B3/S23:t30,20") == ("B3/S23", ((30, 20), WRAPPED))
    assert split_bounds("B3/S23:P9") == ("B3/S23", ((9, 9), DEAD))
    assert split_bounds("B3/S23:T0,0") == ("B3/S23", None)
    for suffix in [":T30+5,20", ":T30,20-2", ":K30*,20", ":K30,20*+1", ":C30,20", ":S30", ":T0,20", ":P30,0"]:
        assert write_bounds(split_bounds(f"B3/S23{suffix}")[1]) == suffix


@settings(max_examples=500)
@given(st.text("BSbs/0123456789,.-:DMNVH@CGTPK*+aek ") | st.text(), st.sampled_from([2, 3]))
def test_any_text_gives_a_rule_or_a_clear_error(text, dimensions):
    try:
        rule = read_rule(split_bounds(text)[0], dimensions)
    except StratalifeError:
        return
    assert read_rule(rule.to_text(dimensions), dimensions) == rule
