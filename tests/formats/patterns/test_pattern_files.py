import codecs
import gzip
from dataclasses import replace

import pytest
from factories import patterns, recipe, states_of
from hypothesis import given, settings
from hypothesis import strategies as st

from stratalife.engine.worlds.edges import DEAD, WRAPPED, Bounds
from stratalife.errors import StratalifeError
from stratalife.formats.patterns.pattern_files import parse_pattern
from stratalife.formats.patterns.plaintext import write_plaintext
from stratalife.formats.patterns.rle import write_rle
from stratalife.recipe.run import make_run
from stratalife.recipe.starts.patterns import recipe_from_pattern, start_from_pattern

GLIDER = {(0, -1): 1, (1, 0): 1, (-1, 1): 1, (0, 1): 1, (1, 1): 1}
FILES = {
    "rle": "#N Glider\n#C A comment\nx = 3, y = 3, rule = B3/S23\nbo$2bo$\n3o!\n",
    "bare rle": "bo$2bo$3o!\n",
    "history": "x = 3, y = 3, rule = LifeHistory\n.AB$2.C$3A!\n",
    "plaintext": "!Name: Glider\n.O\n..O\nOOO\n",
    "picture": ".*.\n..*\n***\n",
    "life 1.05": "#Life 1.05\n#D Glider\n#N\n#P -1 -1\n.*\n..*\n#P -1 1\n***\n",
    "life 1.06": "#Life 1.06\n0 -1\n1 0\n-1 1\n0 1\n1 1\n",
    "macrocell": "[M2] (golly)\n#R B3/S23\n.*$..*$***$\n4 0 0 0 1\n",
    "many-state macrocell": "[M2]\n1 0 1 0 0\n1 0 0 1 0\n1 1 1 0 0\n1 1 0 0 0\n2 1 2 3 4\n",
}
SAVERS = {
    "clean": str.encode,
    "byte-order mark": lambda text: codecs.BOM_UTF8 + text.encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 unmarked": lambda text: text.encode("utf-16-be"),
    "utf-32 unmarked": lambda text: text.encode("utf-32-le"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "crlf converted twice": lambda text: text.replace("\n", "\r\r\n").encode(),
    "ctrl-z": lambda text: text.encode() + b"\x1a",
    "windows-1252 indent": lambda text: "".join(f"\u00a0{line}\n" for line in text.splitlines()).encode("cp1252"),
    "upper case": lambda text: text.upper().encode(),
    "lower case": lambda text: text.lower().encode(),
    "blank lines": lambda text: f"\n \n{text}\n\n".encode(),
    "title": lambda text: f"My caf\u00e9 glider, found in 1970\n\n{text}".encode("cp1252"),
    "indent": lambda text: "".join(f" \t{line} \n" for line in text.splitlines()).encode(),
    "no end": lambda text: text.rstrip("!\n").encode(),
    "gzip": lambda text: gzip.compress(text.encode(), mtime=0),
}


@pytest.mark.parametrize("saver", SAVERS)
@pytest.mark.parametrize("name", FILES)
def test_a_file_gives_the_same_cells_however_it_was_saved(name, saver):
    assert states_of(parse_pattern(SAVERS[saver](FILES[name])).centred()) == GLIDER


@pytest.mark.parametrize(
    "text",
    [
        "x=3,y=3,rule=B3/S23 bo$2bo$3o!",
        "x = 3, y = 3,\nb o $ 2\nb o $ o o o ! Found by R. Guy: 3o$3o",
        "x = 1, y = 1\nbx$bby$xyo!",
        "#P 5 5\nx = 3, y = 3\nbo$2bo$3o\n#C The end",
        " * \n  *\n***",
    ],
)
def test_oddities_of_real_files(text):
    assert states_of(parse_pattern(text).centred()) == GLIDER


@given(patterns(2, 255) | patterns(2))
def test_rle_reads_back(pattern):
    text = write_rle(replace(pattern, rule="3/3/256:P90,90"))
    assert (states_of(parse_pattern(text)), parse_pattern(text).rule) == (states_of(pattern), "3/3/256:P90,90")
    assert max(map(len, text.splitlines())) <= 70


@given(patterns(2), st.text())
def test_plaintext_reads_back(pattern, name):
    assert states_of(parse_pattern(write_plaintext(pattern, name))) == states_of(pattern.centred())


@given(patterns(3), st.sampled_from([(81, 81, 81), (82, 90, 120)]), st.booleans())
def test_rle3_reads_back(pattern, size, wrapped):
    edges = WRAPPED if wrapped else DEAD
    parsed = parse_pattern(write_rle(replace(pattern, rule="3D4/5", bounds=Bounds(size, edges))))
    assert (states_of(parsed), parsed.rule, parsed.bounds) == (states_of(pattern), "3D4/5", (size, edges))


@st.composite
def damaged_files(draw):
    data = bytearray(
        draw(st.sampled_from([*FILES.values(), "3D size=9 pos=1,1,1\nx=2 y=2 z=2 rule=3D4/5\no$bo/2o!"])).encode()
    )
    for _ in range(draw(st.integers(1, 4))):
        index = draw(st.integers(0, len(data)))
        data[index : index + draw(st.integers(0, 3))] = draw(
            st.binary(max_size=2) | st.text("019$!#-/:,=AbopT\n ", max_size=9).map(str.encode)
        )
    return bytes(data)


@pytest.mark.thorough
@settings(max_examples=1500)
@given(damaged_files() | st.binary() | st.binary().map(b"\x1f\x8b".__add__))
def test_any_bytes_give_a_pattern_or_a_clear_error(data):
    try:
        pattern = parse_pattern(data)
        started_recipe, _ = start_from_pattern(recipe_from_pattern(pattern), pattern)
    except StratalifeError as error:
        assert str(error).startswith(("Line ", "The gzip", "This is a zip", "world.size"))  # noqa: PT017
    else:
        assert len(make_run(started_recipe).start.cells) == len(pattern.cells)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "Line 1: there are no cells"),
        ("\nDear Bob,\nhello!", "Line 2: 'Dear Bob,' begins no pattern"),
        ("x = 3, y = 3\nbo$\n2b?$3o!", r"Line 3: '\?' is not a cell"),
        ("x = 3, y = 3\nbo$2", "Line 2: the pattern ends on a count"),
        ("!Name\n.O\n..Q\nOOO", "Line 3: 'Q' is not a cell"),
        ("!Name\n.O\n\u2026O", "Line 3: '\u2026' is not a cell"),
        (".O.?\n..O\nOOO", "Line 1: .* looks like part of a pattern"),
        ("#Life 1.06\n0 0\n1 2 3", "Line 3: expected two whole numbers"),
        ("x = 1, y = 1\n99999999999999o!", "Line 2: the pattern has more than the limit"),
        ("x = 1, y = 1\no99999999999$o!", "Line 2: the pattern reaches past the limit"),
        ("[M2]\n*$\n" + "".join(f"{n + 3} {n} {n} {n} {n}\n" for n in range(1, 90)), "more than the limit"),
        ("[M2]\n*$\n5 1 0 0 0", "Line 3: a node of level 5"),
        ("3D version=2\nx=1 y=1 z=1 rule=3D4/5\no!", "Line 1: this is RLE3 version 2"),
        ("x = 2, y = 1, rule = LifeHistory\nAF!", "Line 2: state 6"),
        ("x = 2, y = 1, rule = B3/S23\nA$\nC!", "Line 3: a cell has state 3, but the rule has 2"),
        ("#C\nx = 9, y = 2, rule = B3/S23:T5,5\n4bo$\n9o!", "Line 4: the pattern is 9 x 2 cells.*5 x 5 plane"),
        (gzip.compress(b"bo$2bo$3o!", mtime=0)[:-9], "gzip data is damaged"),
        pytest.param(gzip.compress(bytes(40 * 2**20)), "unpacks to more than", id="gzip bomb"),
    ],
)
def test_what_is_no_pattern_or_does_not_fit_is_refused_with_its_line(data, message):
    with pytest.raises(StratalifeError, match=message):
        start_from_pattern(recipe(), parse_pattern(data))


def test_nothing_is_passed_over_without_a_warning():
    assert "line 1" in parse_pattern("Glider\nbo$2bo$3o!").warnings[0]
    assert "letter z" in parse_pattern("x=2,y=1\noz!").warnings[0]
    assert (
        "bounds are not used"
        in start_from_pattern(recipe(world_kind="sphere"), parse_pattern("x=1,y=1,rule=23/3:T9\no!"))[1][0]
    )


def test_an_undecodable_byte_among_the_cells_is_warned_of_and_one_in_a_comment_is_not():
    assert "from line 3" in parse_pattern("!Name\n.O\n\u2026O".encode("cp1252")).warnings[0]
    assert parse_pattern("!Caf\u00e9\n.O\n..O".encode("cp1252")).warnings == ()
