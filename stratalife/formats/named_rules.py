"""Well-known rules by name, each with a random start that lives."""

import re
from typing import NamedTuple


class NamedRule(NamedTuple):
    title: str
    text: str
    about: str
    density: float = 0.3
    region: int = 0
    """As in `start.region`."""
    other_names: tuple[str, ...] = ()
    width: int = 0
    """The fewest cells across a plane on which that start lives."""


_LIFE_NAMES = ("Conway", "Conway's Life", "Game of Life", "Conway's Game of Life")
_SPREAD = NamedRule("Spread", "Spread", "Creeps out from a point by chance, as roots or frost do", 1, 1)
NAMED_RULES = {
    2: [
        NamedRule("Life", "B3/S23", "Conway's rule, with its gliders, guns and long chaos", other_names=_LIFE_NAMES),
        NamedRule("HighLife", "B36/S23", "Like Life, with a small pattern that copies itself"),
        NamedRule("DryLife", "B37/S23", "Like Life, but its chaos spreads slowly"),
        NamedRule("Pedestrian Life", "B38/S23", "Like Life, with guns that arise by themselves"),
        NamedRule("EightLife", "B3/S238", "Very near to Life, and richer in oscillators"),
        NamedRule("tlife", "B3/S2-i34q", "Like Life, but the T shape flies"),
        NamedRule("Just Friends", "B2-a/S12", "A cell is born of two parents that do not touch"),
        NamedRule("2x2", "B36/S125", "Blocks of two by two cells beget more such blocks"),
        NamedRule("34 Life", "B34/S34", "Boils without end, and has many small oscillators"),
        NamedRule("Morley", "B368/S245", "Settles soon, leaving slow ships and puffers", 0.5, other_names=("Move",)),
        NamedRule("Day & Night", "B3678/S34678", "Living and empty regions behave alike", 0.5),
        NamedRule("Diamoeba", "B35678/S5678", "Large diamonds with restless edges", 0.6, 24),
        NamedRule("Amoeba", "B357/S1358", "Seething blobs that grow and shrink"),
        NamedRule("Anneal", "B4678/S35678", "Noise melts into smooth islands", 0.5),
        NamedRule("Assimilation", "B345/S4567", "Diamonds that grow and swallow each other", 0.4, 16),
        NamedRule("Coagulations", "B378/S235678", "Spreads, and clots behind its edge", 0.4, 10),
        NamedRule("Coral", "B3/S45678", "Grows slowly into a rough reef", 0.6, 16),
        NamedRule("Maze", "B3/S12345", "Spreads into a labyrinth", 0.4, 10),
        NamedRule("Mazectric", "B3/S1234", "A labyrinth of long, straight corridors", 0.4, 10),
        NamedRule("Life without Death", "B3/S012345678", "An ink blot that sends out ladders", 0.3, 10, ("Flakes",)),
        NamedRule("Long Life", "B345/S5", "Oscillators with very long periods", 0.5, 16),
        NamedRule("Walled Cities", "B45678/S2345", "Busy patches behind fixed walls", 0.4, 16),
        NamedRule("Stains", "B3678/S235678", "Spreads a little, and then sets", 0.3, 16),
        NamedRule("Seeds", "B2/S", "Every cell dies at once, and yet it explodes", 0.4, 6),
        NamedRule("Serviettes", "B234/S", "Explodes into lace", 1, 2, ("Persian Rug",)),
        NamedRule("Gnarl", "B1/S1", "One cell grows into a knotted square", 1, 1),
        NamedRule("Replicator", "B1357/S1357", "Every pattern makes copies of itself", 0.6, 3),
        NamedRule("Brian's Brain", "/2/3", "Swarms of ships with short trails"),
        NamedRule("Star Wars", "345/2/4", "Ships and shots fly between fixed bases", 0.2),
        NamedRule("Frogs", "12/34/3", "Small things hop about"),
        NamedRule("Sticks", "3456/2/6", "Ships lay down rigid bars"),
        NamedRule("Transers", "345/26/5", "Like Star Wars, with longer trails"),
        NamedRule("Lava", "12345/45678/8", "Flows out, and cools into a crust"),
        NamedRule("Bloomerang", "234/34678/24", "Soft waves that curl back", 0.35),
        NamedRule(
            "Bugs",
            "R5,C0,M1,S34..58,B34..45,NM",
            "Bosco's rule, whose hollow creatures swim",
            0.45,
            0,
            ("Bosco", "Bosco's Rule"),
            160,
        ),
        NamedRule("Bugsmovie", "R10,C0,M1,S123..212,B123..170,NM", "Larger and rounder bugs", 0.45, width=240),
        NamedRule("Minibugs", "R3,C0,M1,S14..23,B14..18,NM", "Small, busy creatures of range 3", 0.3, width=96),
        NamedRule("Waffle", "R7,C0,M1,S100..200,B75..170,NM", "A blot that grows into a lattice", 0.7, 24, width=120),
        NamedRule("Globe", "R8,C0,M0,S163..223,B74..252,NM", "A disc that swells with rings", 0.4, 60, width=160),
        NamedRule("Majority", "R4,C0,M1,S41..81,B41..81,NM", "Noise votes itself into smooth islands", 0.5, width=96),
        NamedRule("Modern Art", "R10,C255,M1,S2..3,B3..3,NM", "Fine lines that stay long", 0.04, 12, width=160),
        _SPREAD,
    ],
    3: [
        NamedRule("Slow Growth", "3D4..6/5", "A cloud that swells slowly", 0.3, 12),
        NamedRule("Life 4555", "3D4,5/5", "Carter Bays' 3D Life, which settles into small objects", 0.2),
        NamedRule("Life 5766", "3D5..7/6", "Bays' other 3D Life, in which Conway's patterns work in pairs", 0.3),
        NamedRule("445", "4/4/5/M", "Sparse, twitching structures", 0.1),
        NamedRule("Amoeba", "9-26/5-7,12-13,15/5/M", "A solid blob with a seething skin", 0.5, 10),
        NamedRule("Builder", "2,6,9/4,6,8-9/10/M", "Scaffolds that go up and come down", 0.5, 10),
        NamedRule("Clouds", "13-26/13-14,17-19/2/M", "Noise condenses into smooth masses", 0.5),
        NamedRule("Coral", "5-8/6-7,9,12/4/M", "Grows slowly into a porous reef", 0.5, 10),
        NamedRule("Crystal", "0-6/1,3/2/N", "One cell grows into a crystal", 1, 1, ("Crystal Growth",)),
        NamedRule("Pyroclastic", "4-7/6-8/10/M", "A billowing eruption", 0.5, 10),
        _SPREAD,
    ],
}
"""By the dimensions of the world."""


def _simplify(name: str) -> str:
    return re.sub(r"and|[-_&'\u2019\s]", "", name.lower())


_BY_NAME = {
    (_simplify(name), dimensions): rule
    for dimensions, rules in NAMED_RULES.items()
    for rule in rules
    for name in (rule.title, *rule.other_names)
}


def find_named_rule(name: str, dimensions: int) -> NamedRule | None:
    """Case, spaces and punctuation make no difference."""
    return _BY_NAME.get((_simplify(name), dimensions))
