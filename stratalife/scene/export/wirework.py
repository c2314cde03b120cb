"""Laying a figure out for print: wires and balls, in millimetres, that all hang together and stand on a base."""

import math
from dataclasses import dataclass, field

import numpy as np

from ...engine.arrays import Flags, Floats, Ints, find_indices
from ...engine.history import History
from ...errors import StratalifeError
from ...recipe.schema.export_settings import PrintSettings
from ...recipe.schema.features import Feature
from ..figure.figure import Figure, get_placement
from ..storage import history_mesh

_CORE_DEPTH = 0.25
_ANCESTRY_CORE_DEPTH = 0.08
_SHELL_SPACING = 2.6
_LAYER_SPACING = 1.7
_MIN_CELL_WIDTH = 1.8
"""In wires: the least distances at which shells, a tower's layers and neighbouring cells can be told apart."""
_MAX_CORE_POINTS = 3000
_MAX_VOLUME_CELLS = 20_000
_CURVE_STEPS = 4


@dataclass
class Wirework:
    """Each part is a wire from a start to an end, with a radius. A ball is a wire of no length."""

    parts: list[Floats] = field(default_factory=list)
    """Arrays of (parts, 7): the start, the end and the radius."""
    notes: list[str] = field(default_factory=list)
    """What the user should know, such as what was left out."""
    base_parts: int = 0
    """How many of the last parts are the base."""

    def add(self, starts: Floats, ends: Floats, radii: Floats | float) -> None:
        self.parts.append(np.column_stack([starts, ends, np.broadcast_to(radii, len(starts))]))

    @property
    def array(self) -> Floats:
        return np.concatenate(self.parts)

    def measure_bounds(self) -> tuple[Floats, Floats]:
        parts = self.array
        ends = parts[:, :6].reshape(-1, 2, 3)
        radii = parts[:, 6:]
        return (ends.min(axis=1) - radii).min(axis=0), (ends.max(axis=1) + radii).max(axis=0)

    def measure_length(self) -> float:
        """Return the length of all wires but those that make the base."""
        parts = self.array[: -self.base_parts or None]
        return float(np.linalg.norm(parts[:, 3:6] - parts[:, :3], axis=1).sum())

    def fit(self, size: float) -> None:
        """Make the longest side this long. Wires keep their thickness."""
        parts = self.array
        low, high = self.measure_bounds()
        margin = 2 * parts[:, 6].min()
        parts[:, :6] *= (size - margin) / ((high - low).max() - margin)
        self.parts = [parts]

    def find_centre_of_mass(self) -> Floats:
        """Parts overlap, so this is an estimate."""
        parts = self.array
        lengths = np.linalg.norm(parts[:, 3:6] - parts[:, :3], axis=1)
        masses = parts[:, 6] ** 2 * (lengths + parts[:, 6] * (lengths == 0))
        centre: Floats = np.average((parts[:, :3] + parts[:, 3:6]) / 2, axis=0, weights=masses)
        return centre


def lay_out_solid(figure: Figure, settings: PrintSettings, max_length: float) -> Wirework:
    """Return the generation on display with its lineage, or the highlight's, in at most so many millimetres of wire."""
    history = figure.read_history().until(figure.generation)
    if not figure.world_type.has(Feature.STACKED):
        return _lay_out_cloud(figure, history, settings)

    is_board = figure.world_type.has(Feature.BOARD)
    lineage = _find_lineage(figure, history)
    first, last = history.generation[lineage][[0, -1]].tolist()
    depth = settings.size * (0.95 if is_board else _measure_depth(figure) * (1 - _CORE_DEPTH) / 2)
    # One ancestry has the whole size to itself, and no neighbours to crowd it.
    is_single = bool(figure.stored_recipe.highlight.cells)
    depth *= 1.5 if is_single and not is_board else 1
    legible = max(int(depth / (settings.wire * (_LAYER_SPACING if is_board or is_single else _SHELL_SPACING))), 3)
    count = min(settings.generations or legible, last - first)
    while True:
        work = Wirework()
        records, links = _select_hanging(history, lineage, last - count, last, work.notes)
        (_lay_out_tower if is_board else _lay_out_shells)(work, figure, history, records, links, settings)
        length = work.measure_length()
        if length <= max_length or count <= 2 or settings.generations:
            break
        count = max(min(int(count * math.sqrt(max_length / length)), count - 1), 2)
    if last - count > first:
        work.notes.insert(
            0, f"Generations {first:,} to {last - count - 1:,} are left out, so that the rest stay legible."
        )
    work.notes.insert(0, f"The solid has generations {last - count:,} to {last:,}, without their dead ends.")
    return work


def lay_out_body(centres: Floats, radii: Floats, settings: PrintSettings) -> Wirework:
    """Return a fused body's balls on a stand. Its legs hold it where it is dense, and not by a loose piece."""
    work = Wirework()
    work.add(centres, centres, radii.clip(settings.wire / 2))
    boxes = np.floor(centres / (0.08 * settings.size)).astype(int) @ (1, 2**20, 2**40)
    _, box_numbers, counts = np.unique(boxes, return_inverse=True, return_counts=True)
    _add_stand(work, centres[counts[box_numbers] >= np.percentile(counts, 75)], settings)
    return work


def _find_lineage(figure: Figure, history: History) -> Flags:
    """Return which records are lit, or without a highlight which lead to the last generation."""
    lineage: Flags = history.reach == history.last_generation
    if figure.stored_recipe.highlight.cells:
        lineage = (
            history_mesh.read_by_record(figure.mesh, "highlight")[: len(lineage), 0] > history_mesh.Highlight.DIMMED
        )
    if not lineage.any():
        raise StratalifeError(
            f"Nothing lives or is highlighted in generation {history.last_generation:,}, so there is nothing to print."
        )
    return lineage


def _select_hanging(history: History, lineage: Flags, first: int, last: int, notes: list[str]) -> tuple[Ints, Ints]:
    """Return a lineage's records that descend from its generation `first`, and their links as indices into them."""
    wraps = history.world.compute_link_wraps(history.world.centres(history.cell), history.links)
    is_usable = lineage[history.links[:, 0]] & lineage[history.links[:, 1]]
    if wraps is not None:
        is_usable &= np.abs(wraps).sum(axis=1) == 0
    hangs = lineage & (history.generation == first)
    for generation in range(first + 1, last + 1):
        rows = slice(history.first_link(generation), history.first_link(generation + 1))
        parents, children = history.links[rows][is_usable[rows]].T
        hangs[children[hangs[parents]]] = True
    if lost := int((lineage & ~hangs)[history.get_records(last)].sum()):
        notes.append(f"Cells that would float are left out: {lost:,}. Their lines begin late, or cross a wrapped edge.")
    records = np.flatnonzero(hangs)
    return records, find_indices(history.links[is_usable & hangs[history.links].all(axis=1)], records)


def _measure_depth(figure: Figure) -> float:
    """Return how far the past lies from the present, against half the figure's size."""
    placement = get_placement(figure)
    cells = figure.world.spawn_cells
    distances = np.linalg.norm(
        placement.compute_cell_positions(cells) - placement.compute_deepest_positions(cells), axis=1
    )
    return float(np.median(distances) / placement.half_size.max())


def _ease(figure: Figure, history: History, records: Ints) -> Floats:
    """Return the records' eased places. Those of the last generation stay on their cells."""
    centres = history.world.centres(history.cell[records])
    ages = history.generation[records[-1]] - history.generation[records]
    eased: Floats = (
        centres
        + (history_mesh.read_by_record(figure.mesh, "eased")[records] - centres) * (ages / 2).clip(0, 1)[:, None]
    )
    return eased


def _lay_out_tower(
    work: Wirework, figure: Figure, history: History, records: Ints, links: Ints, settings: PrintSettings
) -> None:
    layers = history.generation[records] - history.generation[records[0]]
    places = _ease(figure, history, records).astype(float)
    cell_width = 0.88 * settings.size / max(np.ptp(places[:, :2], axis=0).max(), 8)
    spacing = min(0.95 * settings.size / max(layers[-1], 1), 1.3 * cell_width)
    cell_width = min(cell_width, 1.7 * spacing)
    # A short run of a small pattern is enlarged to the whole size.
    growth = (
        0.95
        * settings.size
        / max(np.ptp(places[:, :2], axis=0).max() * cell_width * 1.08, layers[-1] * spacing, 8 * cell_width)
    )
    cell_width, spacing = cell_width * growth, spacing * growth
    positions = np.column_stack([places[:, :2] * cell_width, layers * spacing])
    _add_lineage(work, positions, links, layers == layers[-1], cell_width, settings)
    feet = positions[layers == 0]
    work.add(feet, feet - (0, 0, settings.wire), settings.wire / 2)
    _add_base(work, feet, -settings.wire, settings)


def _lay_out_shells(
    work: Wirework, figure: Figure, history: History, records: Ints, links: Ints, settings: PrintSettings
) -> None:
    placement = get_placement(figure)
    layers = history.generation[records] - history.generation[records[0]]
    core_depth = _ANCESTRY_CORE_DEPTH if figure.stored_recipe.highlight.cells else _CORE_DEPTH
    depths = core_depth + (1 - core_depth) * layers / max(layers[-1], 1)
    positions = placement.compute_record_positions(_ease(figure, history, records), depths, records)
    cells = figure.world.spawn_cells
    cells = cells[np.random.default_rng(0).permutation(len(cells))[:_MAX_CORE_POINTS]]
    deepest = placement.compute_deepest_positions(cells)
    core = deepest + (placement.compute_cell_positions(cells) - deepest) * core_depth

    # The solid stands as the object does, but for Turn Slowly.
    orientation = np.array(figure.object.matrix_world.to_quaternion().to_matrix()).T
    positions, core = positions @ orientation, core @ orientation
    scale = 0.92 * settings.size / np.ptp(np.concatenate([positions, core]), axis=0).max()
    positions, core = positions * scale, np.concatenate([core, positions[layers == 0]]) * scale
    _add_lineage(work, positions, links, layers == layers[-1], placement.cell_width * scale, settings)

    # A core of loose parts, such as letters, is joined by the same tree that ties the first generation to it.
    starts, ends = core[_span_points(core)].transpose(1, 0, 2)
    work.add(starts, ends, settings.wire * 0.8)
    work.add(core, core, max(settings.wire * 0.8, 1.3 * float(np.median(np.linalg.norm(ends - starts, axis=1)))))
    _add_stand(work, core, settings)


def _lay_out_cloud(figure: Figure, history: History, settings: PrintSettings) -> Wirework:
    """A volume's generations lie in the same space, so its solid is the present: cells joined by struts."""
    cells = history.alive(history.last_generation)
    if figure.stored_recipe.highlight.cells:
        cells = np.unique(history.cell[_find_lineage(figure, history)])
    if not 0 < len(cells) <= _MAX_VOLUME_CELLS:
        raise StratalifeError(
            f"{len(cells):,} cells live in generation {history.last_generation:,}, and a solid takes from 1 to "
            f"{_MAX_VOLUME_CELLS:,}. Go to another generation, or lower world.size."
        )
    world = history.world
    centres = world.centres(cells).astype(float)
    cell_width = 0.92 * settings.size / (np.ptp(centres, axis=0).max() + 1)
    positions = centres * cell_width
    pairs = [_span_points(positions)]
    for step in np.eye(3, dtype=int):
        beside = find_indices(world.cells_at(world.coordinates(cells) + step), cells)
        pairs.append(np.column_stack([np.arange(len(cells)), beside])[beside >= 0])
    starts, ends = positions[np.concatenate(pairs)].transpose(1, 0, 2)

    work = Wirework(notes=[f"The solid has the {len(cells):,} cells of generation {history.last_generation:,}."])
    work.add(starts, ends, settings.wire / 2)
    _add_cells(work, positions, cell_width * 1.2, settings)
    _add_stand(work, positions, settings)
    return work


def _add_lineage(
    work: Wirework, positions: Floats, links: Ints, is_present: Flags, cell_width: float, settings: PrintSettings
) -> None:
    """Add the links as curves that pass smoothly through each record, and the present's cells."""
    starts, ends = positions[links].transpose(1, 0, 2)
    tangents = np.zeros_like(positions)
    np.add.at(tangents, links, (ends - starts)[:, None])
    tangents /= np.bincount(links.ravel(), minlength=len(positions)).clip(1)[:, None]
    t = np.linspace(0, 1, _CURVE_STEPS + 1)[:, None, None]
    bend = (tangents[links[:, 0]] * (1 - t) - tangents[links[:, 1]] * t) * t * (1 - t)
    points = starts + (ends - starts) * t * t * (3 - 2 * t) + bend
    work.add(points[:-1].reshape(-1, 3), points[1:].reshape(-1, 3), settings.wire / 2)
    _add_cells(work, positions[is_present], cell_width, settings)


def _add_cells(work: Wirework, positions: Floats, cell_width: float, settings: PrintSettings) -> None:
    work.add(positions, positions, max(0.32 * cell_width, 0.7 * settings.wire))
    if cell_width < _MIN_CELL_WIDTH * settings.wire:
        work.notes.append(
            f"Cells are {cell_width:.1f} mm wide, so neighbours fuse. "
            "Raise print.size, or lower print.wire or world.size."
        )


def _add_stand(work: Wirework, holds: Floats, settings: PrintSettings) -> None:
    """Add a base under all that there is, and three legs from it to the nearest of these points."""
    low, _ = work.measure_bounds()
    floor = low[2] - 0.03 * settings.size
    x, y, _ = work.find_centre_of_mass()
    angles = np.radians([90, 210, 330])
    feet = np.column_stack([np.cos(angles), np.sin(angles), angles * 0]) * 0.15 * settings.size + (x, y, floor)
    nearest = np.linalg.norm(holds - feet[:, None], axis=2).argmin(axis=1)
    work.add(feet, holds[nearest], max(settings.wire, 0.012 * settings.size))
    _add_base(work, feet, floor, settings)


def _add_base(work: Wirework, feet: Floats, height: float, settings: PrintSettings) -> None:
    """Add a plate that reaches past all the feet, and far past the centre of mass. It is as round as they allow."""
    angles = np.linspace(0, 2 * math.pi, 129)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    held = np.vstack([feet[:, :2], work.find_centre_of_mass()[:2] + circle * 0.19 * settings.size])
    middle = (held.min(axis=0) + held.max(axis=0)) / 2
    half = np.ptp(held, axis=0) / 2 + 0.025 * settings.size
    power = next(
        (each for each in (2, 3, 4, 8, 16) if ((np.abs(held - middle) / half) ** each).sum(axis=1).max() < 1), 32
    )
    outline = half * circle / (np.abs(circle) ** power).sum(axis=1, keepdims=True) ** (1 / power)

    half_thickness = max(settings.wire, 0.015 * settings.size)
    for share in np.linspace(1, 0, math.ceil(4 * half.max() / half_thickness)):
        points = np.column_stack([middle + outline * share, np.full(len(outline), height - half_thickness / 2)])
        work.add(points[:-1], points[1:], half_thickness)
        work.base_parts += len(points) - 1


def _span_points(points: Floats) -> Ints:
    """Return the pairs of points in the shortest tree that joins them all, by Prim's method."""
    points = points.astype(np.float32)
    squares = (points**2).sum(axis=1)
    distances = np.full(len(points), np.inf, np.float32)
    nearest = np.zeros(len(points), int)
    is_loose = np.ones(len(points), bool)
    newest = 0
    for _ in range(len(points) - 1):
        is_loose[newest] = False
        distances[newest] = np.inf
        to_newest = squares - 2 * (points @ points[newest]) + squares[newest]
        is_nearer = (to_newest < distances) & is_loose
        distances[is_nearer] = to_newest[is_nearer]
        nearest[is_nearer] = newest
        newest = int(distances.argmin())
    return np.column_stack([nearest, np.arange(len(points))])[1:]
