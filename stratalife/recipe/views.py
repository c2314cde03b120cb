"""How each world is usually seen: from where, and how deep its past lies. The trees have the same depths as nodes."""

import numpy as np

from ..engine.arrays import Floats, Ints

USUAL_VIEWS = {"sphere": (24.0, 18.0), "plane": (32.0, 24.0), "volume": (20.0, 13.0)}
"""Degrees round from the front, and up."""
HORIZON_PER_CELL = 3.5
"""A sphere's generations for each cell along an edge."""
PLANE_HORIZON = 1.6, 30, 240
"""A plane's generations for each cell of the longer side, and the least and the most."""
ANCESTRY_GENERATIONS = 11.0
"""A volume's horizon."""


def suited_horizon(world: str, sides: tuple[int, ...]) -> float:
    """How many generations are seen at once, unless the user says."""
    scale, low, high = PLANE_HORIZON
    suited = {"sphere": HORIZON_PER_CELL * sides[0], "plane": min(max(scale * max(sides), low), high)}
    return suited.get(world, ANCESTRY_GENERATIONS)


def shell_radii(generations: Ints, present: float, horizon: float, gradient: float) -> Floats:
    """The present sits at 1. Past the horizon, the outer shells keep their spacing."""
    radii: Floats = np.minimum((generations + 1) / (present + 1), 1) ** (gradient * max((present + 1) / horizon, 1))
    return radii


def box_depths(generations: Ints, present: float, horizon: float) -> Floats:
    """1 on a plane's board and 0 on the floor of its box."""
    return 1 - (present - generations) / min(max(present, horizon / 8), horizon)
