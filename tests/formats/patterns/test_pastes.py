"""What people copy from forums, chats, spreadsheets and programs."""

import io

import pytest
from factories import states_of

from stratalife import api
from stratalife.cli import main
from stratalife.errors import StratalifeError
from stratalife.formats.patterns.library import LIBRARY
from stratalife.formats.patterns.pattern_files import parse_pattern

GLIDER = {(0, -1): 1, (1, 0): 1, (-1, 1): 1, (0, 1): 1, (1, 1): 1}
RLE = "x = 3, y = 3, rule = B36/S23\nbo$2bo$3o!"
ROWS = ["010", "001", "111"]


def draw(dead, alive, between="", line="{}", end="\n"):
    return end.join(line.format(between.join(alive if bit == "1" else dead for bit in row)) for row in ROWS)


GRIDS = [
    *(draw(dead, alive) for dead, alive in [".O", ".o", ".x", ".#", ".@", ".0", "01", "-*", "_X", " #", "0X"]),
    *(draw(dead, alive) for dead, alive in ["\u25a1\u25a0", "\u00b7\u2588", "\u2b1b\U0001f7e9"]),
    *(
        draw(dead, alive)
        for dead, alive in ["_1", "-1", "_0", ".A", "-+", "0\u2588", "\u2591#", ".\U0001f41b", " A", "02"]
    ),
    draw("_", "1", ","),
    f"[{draw('0', '7', ', ', '[{}]')}]",
    *(
        f"{size}\n{draw(dead, alive, line='{}' + dead * 7)}"
        for size in ["10", "10 3", "10\n11"]
        for dead, alive in [".0", "01"]
    ),
    *(draw("0", "1", between) for between in [",", ", ", ";", "\t", " "]),
    *(draw("", "x", between) for between in ",\t"),
    draw(".", "O", " "),
    draw("FALSE", "TRUE", ","),
    draw('"0"', '"1"', ","),
    draw(".", "O", " | ", "| {} |").replace("\n", "\n|---|---|---|\n", 1),
    f"+---+\n{draw(' ', '#', line='|{}|')}\n+---+",
    f"[{draw('0', '1', ', ', '[{}]', ', ')}]",
    f"glider = np.array([\n{draw('0', '1', ', ', '    [{}],  # a row')}\n], dtype=np.uint8)",
    f"[{draw('0.', '1.', ' ', '[{}]')}]",
    f"[{draw('False', 'True', ', ', '[{}]')}]",
    f"{{{draw('0', '1', ',', '{{{}}}', ',')}}};",
    f"[{draw('0', '1', ' ', end='; ')}]",
    "[" + draw(".", "O", line='"{}"', end=", ") + "]",
    "[" + draw("'.'", "'#'", ", ", "[{}]", ",\n") + "]",
    f"3 3\n{draw('0', '1', ' ')}",
    f"3x3\n{draw('.', 'X')}",
    f"##########\n# A glider\n##########\n{draw('.', 'O')}",
    "[(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]",
    "1,0\n2,1\n0,2\n1,2\n2,2",
    "xq4_456",
]
WRAPPINGS = [
    "{}",
    "```\n{}\n```",
    "```text\n{}```",
    "~~~\n{}\n~~~",
    "[code]{}[/code]",
    "[CODE]\n{}",
    '<pre class="rle"><code>{}</code></pre>',
    "`{}`",
    'pattern = """\n{}\n"""',
    "\u200b{}",
]


@pytest.mark.parametrize("wrapping", WRAPPINGS)
def test_any_grid_or_rle_is_read_in_any_wrapping_without_a_warning(wrapping):
    for text in [RLE, *GRIDS]:
        for quote in ("", "> ", ">> "):
            pattern = parse_pattern(quote + wrapping.format(text).replace("\n", f"\n{quote}"))
            assert (states_of(pattern.centred()), pattern.warnings) == (GLIDER, ()), quote + text
            assert (pattern.rule == "B36/S23") == (text == RLE)


@pytest.mark.parametrize(
    "text",
    [
        f"Try this: {RLE}",
        f"Code: Select all\n{RLE}",
        f"Look at [code]{RLE}[/code] and tell me",
        f"#N Glider #C It flies {' '.join(RLE.splitlines())}",
        f"rle = {RLE!r}",
        "x = 3, y = 3, rule = HighLife, h = 2\nbo$2bo$3o!",
        "x = 3, y = 3, rule = B36/S23 bo$\n2bo$3o!",
        "#C Rule: High Life\nbo$2bo$3o!",
        f"B36/S23\n{draw('.', 'O')}",
        f"{draw('.', 'O')}\nrule = b36s23",
        f"Rule: B36/S23 (HighLife)\n```\n{draw('.', '#')}\n```",
        "https://catagolue.example/object/xq4_456/b36s23",
        "#MCell 4.20\n#GAME Life\n#RULE 23/36\n#L .A$2.B\n#L $3A",
    ],
)
def test_the_rule_comes_with_the_cells(text, recwarn):
    recipe = api.read_pattern(text)
    assert (recipe["run.rule"], states_of(parse_pattern(recipe["start.pattern"]).centred())) == ("B36/S23", GLIDER)


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        (f"A ship.\n{draw('.', '*')}\n\nIt is common.", "prose, not as cells: lines 1, 6"),
        (f"It lives in B36/S23 too.\n{draw('.', 'O')}", "Line 1 mentions B36/S23"),
        (f"{RLE}\n\n2o$2o!", "second pattern, from line 4"),
        (f"{RLE[:-1]}\n{RLE}", "second pattern, from line 3"),
        (f"{draw('.', 'O')}\nand then\nOO\nOO", "second pattern, from line 5"),
        (f"```\n{draw('.', 'O')}\n```\n```\nOO\n```", "second pattern, from line 7"),
        ("x = 3, y = 9\nbo$2bo$3o", "ends before the 3 x 9"),
        (f"{RLE}\n#C [[ PASTE 2o! 9 9 ]]", "LifeViewer script pastes on line 3"),
        (draw(".", "O", end="\n\n"), "blank line after each row"),
        (draw("\u2b1c", "\u2b1b"), "black squares"),
    ],
)
def test_the_api_warns_of_what_is_left_out_or_guessed(text, warning):
    with pytest.warns(UserWarning) as caught:  # noqa: PT030
        recipe = api.read_pattern(text)
    assert any(warning in str(each.message) for each in caught)
    assert states_of(parse_pattern(recipe["start.pattern"]).centred()) == GLIDER


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[[0, 1], [1, 1]]", "a grid two cells wide, or coordinates"),
        ("OXO\nOOX\nXXX", "either O or X"),
        ("0 1 0\n0 2 1\n1 1 1", "Line 2: '2' is not a cell"),
        ("x = 0, y = 0\n!\n#C [[ ZOOM 4\n#C PASTE 3o! 0 0 ]]", "Line 4: the cells are in a LifeViewer script"),
        ("!Rule: WireWorld\n.O\nOO", "named rule"),
        ("Dear Bob\n-----\nHello", "Line 1: 'Dear Bob' begins no pattern"),
        ("NaN,1,0\n0,0,1\n1,1,1", "Line 1: 'NaN,1,0' looks like part of a pattern"),
        ("xs6_69", "still life of 6 cells, but this code has 4"),
        ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "only names an object"),
        ("#MCell 4.0\n#GAME Rules table\n#L A", "MCell file for Rules table"),
        ("#DIV/0!,1,0\n0,0,1\n1,1,1", "Line 1: cell 1 of this row is the spreadsheet's error #DIV/0!"),
        ("0;1;0\n0;0;1\n#WERT!;1;1", "Line 3: cell 1 .* #WERT!"),
        ("x,\n,x\nx,#N/A", "Line 3: cell 2 .* #N/A"),
        ("1,0\n#REF!,1\n0,2", "Line 2: cell 1 .* #REF!"),
        ("100\n01000\n00100\n11100", "neither a whole row nor the grid's size"),
        ("ABA\nAAB\nBBB", "begins no pattern"),
        (f"-- A ship\nlocal g = golly()\nlocal ship = [[\n{RLE}\n]]", "Line 2: this is a script for Golly"),
        ('import golly as g\ng.putcells(g.parse("bo$2bo$3o!"))', "script for Golly"),
        ("missing (1).rle", "no such file"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_cause(text, cause):
    with pytest.raises(StratalifeError, match=cause):
        api.read_pattern(text)


@pytest.mark.parametrize(
    ("code", "name"),
    [("xs4_33", "block"), ("XP2_7", "blinker"), ("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", "pulsar")],
)
def test_an_apgcode_is_a_phase_of_its_pattern(code, name):
    life = api.simulate(api.read_pattern(code).updated({"run.generations": 2}))
    assert sorted(states_of(LIBRARY[name].to_pattern())) in [sorted(life.alive(each)) for each in range(3)]


def test_an_apgcode_has_gaps_of_any_width():
    assert parse_pattern("xs4_1w1x1y11").cells[:, 0].tolist() == [-7, -4, 0, 6]


def test_a_row_of_spaces_is_an_empty_line():
    spaces, empty = (parse_pattern(f"0,1,1,0\n{blank}\n1,1,0,0\n0,1,0,0") for blank in ("   ", ""))
    assert (states_of(spaces), spaces.warnings) == (states_of(empty), empty.warnings)
    assert "Line 2 is blank" in spaces.warnings[0]


def test_a_first_row_of_ones_is_no_size():
    assert [len(parse_pattern(text).cells) for text in ("110\n011\n010", "1\n101\n111", "1,1,1\n0,1,0")] == [5, 6, 4]


def test_mcell_has_golly_s_high_states_and_place():
    header = "#MCell 4.20\n#GAME Generations\n#RULE 23/3/60\n#BOARD 21x21\n#L "
    assert parse_pattern(header + "AbAB").states.tolist() == [1, 49, 2]
    assert parse_pattern(header + "4A").cells[0].tolist() == [-1, 0]


def test_the_command_takes_text_and_standard_input(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(RLE.encode("utf-16"))))
    for source in ("-", RLE + "\n#C " + "long " * 999):
        assert main(["run", "--pattern", source]) == 0
        assert "Moves by (1, 1) every 4" in capsys.readouterr().out
