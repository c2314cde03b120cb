"""One step of a spread. Its cost follows the front, and not what has been covered."""

from functools import lru_cache
from itertools import product
from typing import NamedTuple, cast

import numpy as np

from .arrays import NOWHERE, Floats, Ints, find_indices
from .decay import Decay
from .randomness import Purpose, RandomDraws
from .rules.neighbourhoods import sort_offsets
from .rules.spread import SpreadRule
from .run import Run
from .worlds.table import TableWorld
from .worlds.world import World

_MAX_CACHED_CELLS = 2**21
_OCTAVES = 3
_MAX_LOG_EASE = 2.2
_LAST_SHARE = 0.1
_MAX_HURRY = 12


class SpreadStep(NamedTuple):
    survivors: Ints
    """Indices among the living."""
    born: Ints
    """Sorted cells."""
    parents: Ints
    """For each of those, an index among the living."""


def step_spread(run: Run, rule: SpreadRule, generation: int, alive: Ints, decay: Decay) -> SpreadStep:
    """Return how `generation` follows from the cells that lived and decayed in the one before."""
    world = run.world
    has_end = rule.coverage and not rule.recovery
    covered = (len(alive) + decay.count) / (world.cell_count or len(world.spawn_cells)) if has_end else 0
    if has_end and covered >= rule.coverage:
        return SpreadStep(np.arange(0), alive[:0], np.arange(0))

    neighbours, weights = list_neighbours(world, rule, alive)
    parents, slots = np.nonzero((neighbours != NOWHERE) & decay.find_empty(neighbours, alive))
    targets = neighbours[parents, slots]
    rates = rule.chance * weights[parents, slots] * compute_ease(world, rule, run.seed, targets)
    # Otherwise the last holes, and a thin tail, would take as long as all the rest.
    rates *= max(_LAST_SHARE / max(1 - covered, _LAST_SHARE / _MAX_HURRY), 1)
    rates *= run.influences.compute_pace(targets, generation)
    rates[run.influences.find_barred(targets, generation)] = 0

    # A cell waits beside a barrier only while that may yet move.
    is_waiting = np.zeros(len(alive), bool)
    is_waiting[parents if generation < run.influences.last_change else parents[rates > 0]] = True
    if rule.recovery:
        is_waiting |= find_indices(alive, run.first_cells) != NOWHERE

    # Each pair draws the time that it takes, and the first to arrive within the generation is the parent.
    waits = -np.log(RandomDraws(run.seed, generation).draw_for(Purpose.SPREAD, alive[parents], targets))
    (succeeding,) = np.nonzero(waits < rates)
    succeeding = succeeding[np.argsort(waits[succeeding] / rates[succeeding], kind="stable")]
    born, first = np.unique(targets[succeeding], return_index=True)
    return SpreadStep(np.flatnonzero(is_waiting), born.astype(world.dtype), parents[succeeding[first]])


def list_neighbours(world: World, rule: SpreadRule, cells: Ints) -> tuple[Ints, Floats]:
    """Return two (cells, most neighbours) tables: the neighbours, and what each one's chance is multiplied by."""
    if not world.has_coordinates:
        neighbours, weights = _make_tables(cast(TableWorld, world))
        return neighbours.take(cells, axis=0), weights.take(cells, axis=0)
    offsets = np.array(sort_offsets(rule.neighbourhood))[:, : world.dimensions]
    neighbours = world.cells_at_offsets(cells.repeat(len(offsets)), np.tile(offsets, (len(cells), 1)))
    shape = len(cells), len(offsets)
    return neighbours.reshape(shape), np.broadcast_to(_weigh_steps(offsets[None].astype(float), 1.0), shape)


@lru_cache(maxsize=2)
def _make_tables(world: TableWorld) -> tuple[Ints, Floats]:
    cells = world.spawn_cells
    neighbours = np.ascontiguousarray(world.neighbours(cells))
    centres = world.centres(cells).astype(float)
    steps = centres[np.where(neighbours == NOWHERE, cells[:, None], neighbours)] - centres[:, None]
    lengths = np.linalg.norm(steps, axis=2)
    width = np.median(lengths[lengths > 0]) / 1.2 if lengths.any() else 1
    batches = np.array_split(steps, steps.size * steps.shape[1] // 2**22 + 1)
    return neighbours, np.concatenate([_weigh_steps(batch, width) for batch in batches])


def _weigh_steps(steps: Floats, width: float) -> Floats:
    """Return weights for (cells, neighbours, axes) steps, with which a front goes as fast in every direction.

    A long step is taken less often, and steps that point the same way share their chance. Along stretched cells many
    ways lie side by side and the quickest counts, so steps that way are rarer still. The power is a measured one.
    """
    lengths = np.linalg.norm(steps, axis=2)
    directions = steps / lengths.clip(1e-30)[..., None]
    overlaps = (directions @ directions.transpose(0, 2, 1)).clip(0)
    for _ in range(2):
        overlaps *= overlaps
    stretches = np.linalg.norm(directions @ steps.transpose(0, 2, 1), axis=2).clip(1e-30)
    least = np.where(lengths > 0, stretches, stretches.max(axis=1, keepdims=True)).min(axis=1, keepdims=True)
    evenness = np.minimum(least / stretches, 1) ** 1.5
    weights: Floats = 1.5 * width * evenness / (lengths * overlaps.sum(axis=2)).clip(width / 4)
    return weights


def compute_ease(world: World, rule: SpreadRule, seed: int, cells: Ints) -> Floats:
    """Return what each cell's chance of being infected is multiplied by."""
    if world.cell_count is not None and world.cell_count <= _MAX_CACHED_CELLS:
        return _compute_all_ease(world, rule.irregularity, rule.scale, seed).take(cells)
    distinct, numbers = np.unique(cells, return_inverse=True)
    return _compute_ease(world, rule.irregularity, rule.scale, seed, distinct)[numbers]


@lru_cache(maxsize=2)
def _compute_all_ease(world: World, irregularity: float, scale: float, seed: int) -> Floats:
    return _compute_ease(world, irregularity, scale, seed, world.spawn_cells)


def _compute_ease(world: World, irregularity: float, scale: float, seed: int, cells: Ints) -> Floats:
    points = world.centres(cells).astype(float) / (scale * _measure_size(world))
    noise = sum(_compute_noise(points * 2**octave + 0.37, seed, octave) / 2**octave for octave in range(_OCTAVES))
    own = RandomDraws(seed, _OCTAVES).draw_for(Purpose.EASE, cells) - 0.5
    ease: Floats = np.exp((irregularity * (5 * noise + 1.7 * own)).clip(-_MAX_LOG_EASE, _MAX_LOG_EASE))
    return ease


@lru_cache(maxsize=2)
def _measure_size(world: World) -> float:
    cells = world.spawn_cells
    spread = cells[[0, -1]] if world.has_coordinates else cells
    return float(np.ptp(world.centres(spread), axis=0).max()) or 1.0


def _compute_noise(points: Floats, seed: int, octave: int) -> Floats:
    """Return a smooth value from -0.5 to 0.5, which is random at whole coordinates."""
    corners = np.floor(points).astype(np.int64) @ (1, 2**21, 2**42)
    shares = (points - np.floor(points)).T
    shares = shares * shares * (3 - 2 * shares)
    sides = 1 - shares, shares
    noise = np.full(len(points), -0.5)
    for x, y, z in product((0, 1), repeat=3):
        values = RandomDraws(seed, octave).draw_for(Purpose.EASE, corners + (x + (y << 21) + (z << 42)))
        noise += values * sides[x][0] * sides[y][1] * sides[z][2]
    return noise
