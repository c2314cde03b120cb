"""Repeatable, randomly damaged patterns, rules and recipes. STRATALIFE_FUZZ sets how many of each are made."""

import gzip
import os
import random

import numpy as np

from stratalife.errors import StratalifeError
from stratalife.formats.patterns.pattern import Pattern
from stratalife.formats.patterns.vox import write_vox
from stratalife.recipe.presets.catalog import list_built_in_files
from stratalife.recipe.schema.recipe import SETTINGS
from stratalife.recipe.schema.toml import read_recipe

ROUNDS = int(os.environ.get("STRATALIFE_FUZZ", "1500"))

PATTERNS = [
    b"#N Glider\n#CXRLE Pos=-3,4\nx = 3, y = 3, rule = B3/S23:T20,20\nbo$2bo$3o!\n",
    b"x = 4, y = 2, rule = 345/2/30\n.AB2C$pA3.!",
    b"x = 2, y = 1, rule = LifeHistory\nAD!",
    b"3D version=1 size=10 pos=2,3,4 sides=9,10,11 edges=dead\nx=2 y=2 z=2 rule=3D4,5/5\n2o$bo/o!",
    b"!Name: Toad\n.OOO\nOOO.\n",
    b"#Life 1.05\n#R 23/3\n#P -1 -1\n.*.\n***\n",
    b"#Life 1.06\n0 -1\n1 0\n-1 1\n",
    b"[M2] (golly)\n#R B3/S23\n.*$..*$***$\n4 0 1 0 1\n5 2 0 0 2\n",
    b"[M2]\n#R 23/3/4\n1 1 0 2 3\n2 1 0 1 1\n",
    b"> Look:\n> ```\n> x = 2, y = 1, h = 1, rule = B2-a/S12:K8*+1,6\n> 2o!```",
    b"Rule: Seeds\n3 2\n[[0, 1, 0],\n [1, 1, 0]]\nNice.",
    b"| # | . |\n|---|---|\n| . | # |",
    b"[(0, 1), (2, -3)]",
    b"xq4_15y03z1",
    b"#MCell 4.0\n#GAME Generations\n#RULE 2/2/4\n#BOARD 9x9\n#WRAP 1\n#L A.B$\n#L 2C",
    b"#C Stratalife net: kind=sphere cells=24 size=2\nx = 2, y = 1, rule = B3/S23:P2,12\n2o!",
    b"#CXRLE Pos=0,0\n#C Stratalife net: kind=surface cells=16 size=4x4 shape=torus\nx = 2, y = 1\n2o!",
    write_vox(Pattern.from_cells(np.eye(3, dtype=int))),
    gzip.compress(b"x = 1, y = 1\no!", mtime=0),
]
RULES = [
    b"B3/S23",
    b"23/36/5",
    b"B2/S34H",
    b"B2/S/C3V",
    b"B3/S23:P9,7",
    b"3D4..6/5,7F",
    b"4555",
    b"0-6/1,3/2/N",
    b"B3/S23@1ff",
    b"B2-ac3/S1e2k",
    b"MAPAAD//w/3",
    b"Day & Night",
]

_PIECES = [
    *b"0 1 -1 9 27 255 256 65536 4194304 99999999999 1e999 nan inf 0.5 true [] [[]] {} ' \\u0000 \\ud800".split(),
    *b"$ ! / , .. - : @ = # . * o b A x y z B S C V H M rule= \xff \xc2\xb2 \xd9\xa3 \xef\xbb\xbf".split(),
    *b":T :P :K :S + [ ] ` > |".split(),
    *(b"\n", b" ", b"\r", b"\0", b'"', b"9" * 5000, b"9" * 30),
]
_VALUES = """
    0 1 -1 2 3 0.5 1e400 -inf nan 99999999999999999999 true [] [1] [[1,2]] [[0,0,0]] [{}] {} 1979-05-27
    "" "x" "#fff" "#ff00ff" "2x2" "3x3x3" "net" "pattern" "picture" "open" "sphere" "plane" "volume" "solid"
    "glider" "o!" "B0/S8" "3D/" "fff000" ["dive"] [{generation=1,drawn=[0]}] [{cell=0,generation=0}]
"""


def damage_sample(rng, samples):
    """Return one of the samples with a few pieces inserted, replaced or removed."""
    data = rng.choice(samples)
    for _ in range(rng.choice([1, 1, 2, 3, 6])):
        index = rng.randrange(len(data) + 1)
        other = rng.choice(samples)
        piece = rng.choice([b"", rng.choice(_PIECES), rng.choice(_PIECES), other[rng.randrange(len(other)) :][:30]])
        data = data[:index] + piece + data[index + rng.choice([0, 0, 1, 1, 2, 9]) :]
    return data


def generate_damaged(samples):
    rng = random.Random(len(samples))
    return (damage_sample(rng, samples) for _ in range(ROUNDS))


def generate_recipes():
    """Yield damaged presets, and recipes that are valid TOML but have unusual values."""
    rng = random.Random(0)
    samples = [path.read_bytes() for path in list_built_in_files().values()]
    # The settings that affect the run are chosen more often.
    keys = [*SETTINGS, *[key for key in SETTINGS if key.startswith(("world", "start", "run", "family"))] * 6]
    values = _VALUES.split()
    valid_values = {key: [value for value in values if _is_valid(key, value)] or values for key in SETTINGS}

    for _ in range(ROUNDS):
        yield damage_sample(rng, samples).decode(errors="replace")
        chosen_keys = dict.fromkeys(rng.sample(keys, rng.randint(1, 9)))
        yield "".join(
            f"{key} = {rng.choice(valid_values[key] if rng.random() < 0.95 else values)}\n" for key in chosen_keys
        )


def _is_valid(key, value):
    try:
        return bool(read_recipe(f"{key} = {value}"))
    except StratalifeError:
        return False
