"""Adding and withholding cells after the rule is applied: spontaneous births, autospawn and the population limits."""

import math
from functools import lru_cache

import numpy as np

from .arrays import NOWHERE, Ints, disjoint_union, find_indices, set_difference
from .randomness import Purpose, RandomDraws
from .rules.rule import Rule
from .rules.spread import SpreadRule
from .run import StepSettings
from .worlds.grid import Grid
from .worlds.world import World, list_block_offsets

_UNLIMITED = 2**62
_MAX_CLUMP_ROUNDS = 8
"""How many times clumps are scattered to reach the lower limit, before single cells are used."""
_CLUMP_CANDIDATES = 48
_LARGE_CLUMP = 2000
"""Few clumps of so many cells are tried, since that takes long."""
_CLUMP_TRIAL_GENERATIONS = 12


def add_and_withhold_cells(
    world: World,
    settings: StepSettings,
    draws: RandomDraws,
    survivor_count: int,
    born_cells: Ints,
    occupied_sets: list[Ints],
    steady_generations: int,
) -> tuple[Ints, Ints]:
    """Return those of `born_cells` that the upper limit allows, and the founders that are added.

    `occupied_sets` hold the cells that were not empty in the generation before. `steady_generations` is how long the
    number of living cells has stayed the same.
    """
    room = settings.upper_limit - survivor_count if settings.upper_limit else _UNLIMITED
    born_cells = draws.choose_cells(Purpose.UPPER_LIMIT, born_cells, room)
    founders = born_cells[:0]

    def add_founders(cells: Ints, max_count: int = _UNLIMITED) -> None:
        """Add those of the cells that are empty, as far as the upper limit allows."""
        nonlocal founders
        empty_cells = set_difference(cells, born_cells, founders, *occupied_sets)
        count = min(room - len(born_cells) - len(founders), max_count)
        founders = disjoint_union(founders, draws.choose_cells(Purpose.UPPER_LIMIT, empty_cells, count))

    def count_shortfall() -> int:
        return settings.lower_limit - survivor_count - len(born_cells) - len(founders)

    if settings.spontaneous:
        spawn_cells = world.spawn_cells
        add_founders(spawn_cells[draws.toss_coins(Purpose.SPONTANEOUS, len(spawn_cells), settings.spontaneous)])

    if 0 < settings.autospawn <= steady_generations:
        add_founders(_place_clumps(world, settings.rule, draws.draw_bits(Purpose.AUTOSPAWN, 1)))

    used_draws = 0
    for _ in range(_MAX_CLUMP_ROUNDS):
        if count_shortfall() <= 0:
            break
        max_clump_size = max(map(len, _find_clump_shapes(settings.rule, world.dimensions)))
        clump_count = math.ceil(count_shortfall() / max_clump_size)
        random_bits = draws.draw_bits(Purpose.LOWER_LIMIT, used_draws + clump_count)[used_draws:]
        add_founders(_place_clumps(world, settings.rule, random_bits))
        used_draws += clump_count

    if count_shortfall() > 0:
        # The world is too crowded for clumps, so fill single cells.
        add_founders(world.spawn_cells, count_shortfall())
    return born_cells, founders


def _place_clumps(world: World, rule: Rule, random_bits: Ints) -> Ints:
    """Return the cells of one clump for each random number, which picks the clump's shape and position."""
    shapes = _find_clump_shapes(rule, world.dimensions)
    spawn_cells = world.spawn_cells
    shape_indices = (random_bits % np.uint64(len(shapes))).astype(int)
    anchor_indices = ((random_bits >> np.uint64(16)) % np.uint64(len(spawn_cells))).astype(int)

    clumps = [shapes[index] for index in shape_indices]
    anchors = np.repeat(spawn_cells[anchor_indices], [len(clump) for clump in clumps])
    cells = np.unique(world.cells_at_offsets(anchors, np.concatenate(clumps)))
    return cells.compress(find_indices(cells, spawn_cells) != NOWHERE)


@lru_cache(maxsize=16)
def _find_clump_shapes(rule: Rule, dimensions: int) -> list[Ints]:
    """Try random clumps, from sparse to dense, and return the offsets of those that live longest under the rule."""
    if isinstance(rule, SpreadRule):
        return [np.zeros((1, dimensions), int)]
    side = 2 * rule.range + 2
    block = list_block_offsets((side,) * dimensions)
    shapes = []
    for number in range(_CLUMP_CANDIDATES if len(block) < _LARGE_CLUMP else 4):
        density = (2 + number % 8) / 9
        shapes.append(block[RandomDraws(0, number).toss_coins(Purpose.CLUMP_SHAPES, len(block), density)])

    grid = Grid((4 * side,) * dimensions)
    lifetimes = [_measure_lifetime(grid, rule, shape) for shape in shapes]
    return [shape for shape, lifetime in zip(shapes, lifetimes, strict=True) if lifetime == max(lifetimes)]


def _measure_lifetime(grid: Grid, rule: Rule, shape: Ints) -> int:
    """Return for how many generations a clump lives alone in the grid, up to the end of a short trial."""
    population = grid.populate(rule, grid.cells_at(shape))
    deaths_by_generation: list[Ints] = []
    lifetime = 0
    while len(population) and lifetime <= _CLUMP_TRIAL_GENERATIONS * min(rule.range, 4):
        step = population.step(rule)
        decaying_sets = deaths_by_generation[max(lifetime - (rule.states - 2), 0) :]
        deaths_by_generation.append(population.cells[~step.survives])
        population = grid.populate(rule, set_difference(step.population.cells, *decaying_sets))
        lifetime += 1
    return lifetime
