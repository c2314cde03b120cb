"""Seeded random rules, grids and soups, against Golly's own engine."""

import base64
import random
import shutil
import subprocess

import pytest
from factories import recipe, states_of

from stratalife.engine.rules import hensel
from stratalife.engine.stepping import simulate
from stratalife.formats.patterns.pattern_files import load_pattern, save_pattern
from stratalife.formats.rules import read_rule
from stratalife.recipe.run import make_run
from stratalife.recipe.starts.patterns import generation_to_pattern

pytestmark = [pytest.mark.thorough, pytest.mark.skipif(not shutil.which("bgolly"), reason="needs bgolly, from Golly")]
BOUNDS = ["T0,0", "P{w},{h}", "T{w},{h}", "T{w}{s:+},{h}", "T{w},{h}{s:+}", "K{w}*,{h}", "K{w},{h}*", "K{w}*+1,{h}"]
BOUNDS += ["K{w},{h}*+1", "C{w},{h}", "S{w}", "T0,{h}", "T{w},0", "P0,{h}", "P{w},0"]


def make_totalistic(rng, states):
    suffix, most = rng.choice([("", 8), ("", 8), ("V", 4), ("H", 6)])
    birth, survival = ("".join(str(n) for n in range(low, most + 1) if rng.random() < 0.4) for low in (1, 0))
    return f"{survival}/{birth}" + f"/{states}" * (states > 2) + suffix


def make_hensel(rng, states):
    def write_count(count):
        letters = "".join(letter for letter in hensel.get_shapes(count) if rng.random() < 0.5)
        return f"{count}{rng.choice(['', '-'])}{letters}" if letters else str(count)

    birth, survival = ("".join(write_count(n) for n in range(low, 9) if rng.random() < 0.7) for low in (1, 0))
    return f"B{birth}/S{survival}" if states == 2 else f"{survival}/{birth}/{states}"


def make_map(rng, states):
    bits = bytearray(rng.randbytes(rng.choice([64, 64, 16, 4])))
    bits[0] &= 127
    return f"MAP{base64.b64encode(bits).decode().rstrip('=')}" + f"/{states}" * (states > 2)


@pytest.mark.parametrize("make_rule", [make_totalistic, make_hensel, make_map])
@pytest.mark.parametrize("states", [2, 4])
@pytest.mark.parametrize("bounds", BOUNDS)
def test_soups_agree_cell_for_cell_whether_stepped_or_skipped(tmp_path, bounds, states, make_rule):
    rng = random.Random(f"{bounds} {states} {make_rule.__name__}")
    width, height = (rng.choice([rng.randint(3, 12), rng.randint(3, 70)]) for _ in range(2))
    rule = f"{make_rule(rng, states)}:{bounds.format(w=width, h=height, s=rng.choice([-2, 1, 2]))}"
    soup = recipe(run_rule=rule, run_seed=rng.randrange(999))
    run = make_run(soup)
    history = simulate(run, 21)
    assert not save_pattern(generation_to_pattern(soup, history, 0), tmp_path / "start.rle")
    # Golly reads the rule as it was typed, not as we write it.
    options = ["-a", "QuickLife" if states == 2 else "Generations", "-r", rule, "-i", "1", "-o", "end.rle"]
    for generation, ours in [(1, history), (21, history), (21, simulate(run, 21, first=21))]:
        subprocess.run(
            ["bgolly", *options, "-m", str(generation), "start.rle"], cwd=tmp_path, check=True, capture_output=True
        )
        theirs = load_pattern(tmp_path / "end.rle")
        # bgolly does not write where the pattern lies.
        assert states_of(generation_to_pattern(soup, ours, generation).centred()) == states_of(theirs.centred()), rule


@pytest.mark.parametrize("shape", "MNC")
@pytest.mark.parametrize("grid", ["", ":T{},{}", ":P{},{}"])
@pytest.mark.parametrize("seed", range(6))
def test_larger_than_life_agrees_cell_for_cell(tmp_path, seed, grid, shape):
    rng = random.Random(f"{seed} {grid} {shape}")
    reach = rng.randint(2, 9)
    most = read_rule(f"R{reach},C2,S,B1,N{shape}", 2).size
    birth, survival = (
        "{}..{}".format(*(round(most * rng.uniform(*each)) for each in [(0.15, 0.3), (0.35, 0.6)])) for _ in range(2)
    )
    rule = f"R{reach},C{rng.choice([0, 0, 5])},M{seed % 2},S{survival},B{birth},N{shape}"
    rule += grid.format(rng.randint(20, 70), rng.randint(20, 70))
    soup = recipe(run_rule=rule, run_seed=seed, start_density=0.3, world_edges="open")
    run = make_run(soup)
    history = simulate(run, 12)
    assert not save_pattern(generation_to_pattern(soup, history, 0), tmp_path / "start.rle")
    command = ["bgolly", "-a", "Larger than Life", "-i", "1", "-o", "end.rle", "-m"]
    for generation, ours in [(1, history), (12, history), (12, simulate(run, 12, first=12))]:
        subprocess.run([*command, str(generation), "start.rle"], cwd=tmp_path, check=True, capture_output=True)
        theirs = load_pattern(tmp_path / "end.rle")
        assert states_of(generation_to_pattern(soup, ours, generation).centred()) == states_of(theirs.centred()), rule
    assert len(history.alive(1))
