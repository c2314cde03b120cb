"""What adds or withholds cells besides the rule: spontaneous births, autospawn and the two limits."""

from functools import lru_cache

import numpy as np

from .arrays import NOWHERE, Ints, disjoint_union, find_indices, set_difference
from .randomness import Purpose, RandomDraws
from .rules.rule import Rule
from .run import StepSettings
from .worlds.grid import Grid
from .worlds.world import World, list_block_offsets

_TRIAL_GENERATIONS = 12
_ROUNDS = 8


def add_and_withhold(
    world: World, settings: StepSettings, draws: RandomDraws, survivors: int, born: Ints, taken: list[Ints], steady: int
) -> tuple[Ints, Ints]:
    """The births that happen, and the founders.

    `taken` are the sets of cells that were not empty. `steady` is for how many generations the
    population has not changed.
    """
    room = settings.upper_limit - survivors if settings.upper_limit else 2**62
    born = draws.choose_cells(Purpose.UPPER_LIMIT, born, room)
    founders = born[:0]

    def found(cells: Ints, most: int = 2**62) -> Ints:
        free = set_difference(cells, born, founders, *taken)
        return disjoint_union(
            founders, draws.choose_cells(Purpose.UPPER_LIMIT, free, min(room - len(born) - len(founders), most))
        )

    def missing() -> int:
        return settings.lower_limit - survivors - len(born) - len(founders)

    if settings.spontaneous:
        arena = world.spawn_cells
        founders = found(arena[draws.toss_coins(Purpose.SPONTANEOUS, len(arena), settings.spontaneous)])
    if steady >= settings.autospawn > 0:
        founders = found(_clumps(world, settings.rule, draws.draw_bits(Purpose.AUTOSPAWN, 1)))
    used = 0
    for _ in range(_ROUNDS):
        if missing() > 0:
            count = -(-missing() // max(map(len, _clump_shapes(settings.rule, world.dimensions))))
            founders = found(_clumps(world, settings.rule, draws.draw_bits(Purpose.LOWER_LIMIT, used + count)[used:]))
            used += count
    if missing() > 0:
        # The world is too crowded for clumps.
        founders = found(world.spawn_cells, missing())
    return born, founders


def _clumps(world: World, rule: Rule, bits: Ints) -> Ints:
    """The cells of one clump for each draw, at random places."""
    shapes, arena = _clump_shapes(rule, world.dimensions), world.spawn_cells
    kinds, places = (bits % np.uint64(len(shapes))).astype(int), (bits >> np.uint64(16)) % np.uint64(len(arena))
    anchors = np.repeat(arena[places.astype(int)], [len(shapes[kind]) for kind in kinds])
    cells = np.unique(world.cells_at_offsets(anchors, np.concatenate([shapes[kind] for kind in kinds])))
    return cells.compress(find_indices(cells, arena) != NOWHERE)


@lru_cache(maxsize=16)
def _clump_shapes(rule: Rule, dimensions: int) -> list[Ints]:
    """Of some random clumps, sparse and dense, those that last longest on their own under the rule."""
    block = list_block_offsets((4,) * dimensions)
    trial = Grid((16,) * dimensions)
    shapes, lives = [], []
    for number in range(48):
        shape = block[RandomDraws(0, number).toss_coins(Purpose.CLUMP_SHAPES, len(block), (2 + number % 8) / 9)]
        alive, life = trial.make_population(trial.cells_at(shape)), 0
        resting: list[Ints] = []
        while len(alive) and life <= _TRIAL_GENERATIONS:
            now, stays, _ = alive.step(rule)
            cells = set_difference(now.cells, *resting[max(len(resting) - (rule.states - 2), 0) :])
            resting.append(alive.cells[~stays])
            alive, life = trial.make_population(cells), life + 1
        shapes.append(shape)
        lives.append(life)
    return [shape for shape, life in zip(shapes, lives, strict=True) if life == max(lives)]
