"""What each record gets from its ancestry: its family colour, its age, and its share of spontaneous descent."""

from typing import NamedTuple

import numpy as np

from ..engine.arrays import NOWHERE, Flags, Floats, Ints, find_indices, hash_integers, remove_rounding_error
from ..engine.history import History
from ..engine.inheritance import inherit_by_blending, inherit_by_majority, number_records
from ..engine.lineage import compute_ages
from ..engine.run import Run
from ..engine.snapshot import drop_generations_before
from ..formats.colors import hex_to_srgb, srgb_to_linear
from ..tasks import Task
from .run import find_start_cells
from .schema.recipe import Recipe
from .starts.pictures import sample_family_picture
from .worlds.registry import get_world_type

_HUES_PER_PALETTE_COLOR = 4
"""When founders are coloured by position, each colour of the palette blends into the next in this many steps."""


class Traits(NamedTuple):
    family: Floats
    """(records, 3) linear RGB."""
    age: Ints
    spontaneous: Floats
    """(records,) the share of its descent that is from founders that appeared by chance after generation 0."""

    def select(self, records: slice) -> "Traits":
        return Traits(self.family[records], self.age[records], self.spontaneous[records])


def compute_traits(recipe: Recipe, run: Run, history: History, known: Traits | None = None) -> Task[Traits]:
    """`known` has the traits of the history's first generations, which then carry on what came before it."""
    if known is None or not len(known.age) or not history.first_generation:
        return (yield from _inherit_traits(recipe, run, history, None))
    last_known = history.generation_of(len(known.age) - 1)
    count = history.first_record(last_known)
    rest = drop_generations_before(run, history, last_known)
    later = yield from _inherit_traits(recipe, run, rest, known.select(slice(count, None)))
    return Traits._make(np.concatenate(parts) for parts in zip(known.select(slice(count)), later, strict=True))


def _inherit_traits(recipe: Recipe, run: Run, history: History, first: Traits | None) -> Task[Traits]:
    """`first` has the traits of the first generation, if that does not take those of founders."""
    family = yield from compute_family_colors(recipe, run, history, first.family if first else None)

    founders = np.flatnonzero(history.is_founder)
    is_spontaneous = history.generation[founders] > history.first_generation
    for generation, drawing in run.drawings.items():
        was_drawn = (history.generation[founders] == generation) & np.isin(history.cell[founders], drawing.drawn)
        is_spontaneous &= ~was_drawn
    for is_sown in _list_sown_founders(run, history):
        is_spontaneous &= ~is_sown
    founder_shares = is_spontaneous.astype(float)
    if first:
        founder_shares[: len(first.spontaneous)] = first.spontaneous

    if founder_shares.any():
        shares = yield from inherit_by_blending(history, founder_shares[:, None])
    else:
        shares = np.zeros((len(family), 1), np.float32)
    return Traits(family, compute_ages(history, first.age if first else 0), shares[:, 0])


def compute_family_colors(
    recipe: Recipe, run: Run, history: History, first_colors: Floats | None = None
) -> Task[Floats]:
    """Return the linear RGB colour that each record inherits. `first_colors` replace those of the first generation."""
    palette, color_indices = _choose_founder_colors(recipe, history)
    for table, is_sown in zip(recipe.run.influences, _list_sown_founders(run, history), strict=True):
        if "color" in table:
            color_indices[is_sown] = len(palette)
            palette = np.vstack([palette, hex_to_srgb(table["color"])])
    palette = srgb_to_linear(palette).astype(np.float32)
    if first_colors is not None:
        palette, color_indices[: len(first_colors)] = _add_to_palette(palette, first_colors)
    if recipe.family.mixing == "blend":
        return (yield from inherit_by_blending(history, palette[color_indices]))
    inherited_indices = yield from inherit_by_majority(history, color_indices)
    return palette.take(inherited_indices, axis=0)


def _list_sown_founders(run: Run, history: History) -> list[Flags]:
    """Return for each influence which founders it has seeded."""
    founders = np.flatnonzero(history.is_founder) if run.influences else np.arange(0)
    generations, firsts = np.unique(history.generation[founders], return_index=True)
    flags = [np.zeros(len(founders), bool) for _ in run.influences.members]
    for influence, is_sown in zip(run.influences.members, flags, strict=True):
        for generation, rows in zip(generations.tolist(), np.split(np.arange(len(founders)), firsts[1:]), strict=False):
            if influence.effect == "seed":
                is_sown[rows] = (
                    find_indices(history.cell[founders[rows]], influence.sow(run.seed, generation)) != NOWHERE
                )
    return flags


def _add_to_palette(palette: Floats, colors: Floats) -> tuple[Floats, Ints]:
    """Return a longer palette that has these colours too, and the first index in it of each."""
    longer = np.concatenate([palette, colors], dtype=np.float32)
    rows = longer.view(np.dtype((np.void, longer.strides[0]))).ravel()
    _, first_indices, inverse = np.unique(rows, return_index=True, return_inverse=True)
    return longer, first_indices[inverse[len(palette) :]]


def _choose_founder_colors(recipe: Recipe, history: History) -> tuple[Floats, Ints]:
    """Return a list of sRGB colours, and each founder's index into it."""
    founders = np.flatnonzero(history.is_founder)
    cells = history.cell[founders]
    if recipe.family.source == "picture":
        samples = sample_family_picture(recipe, cells)
        # Rounding makes colours that are nearly the same count as one in a majority vote.
        colors, color_indices = np.unique(np.rint(samples * 15) / 15, axis=0, return_inverse=True)
        return colors, color_indices.ravel()

    palette = np.array([hex_to_srgb(code) for code in recipe.family.palette])
    if recipe.family.source == "start":
        starts = history.world.centres(find_start_cells(recipe, history.world))
        gaps = [((history.world.centres(cells) - start) ** 2).sum(axis=1) for start in starts]
        return palette, np.argmin(gaps, axis=0) % len(palette)
    if recipe.family.source == "palette":
        hashes = hash_integers(hash_integers(number_records(history, founders) + np.uint32(recipe.run.seed)))
        return palette, (hashes >> np.uint32(8)).astype(int) % len(palette)

    # By position: the palette is spread round the world's centre as a colour wheel.
    centres = history.world.centres(cells).astype(float)
    turns = np.arctan2(centres[:, 0], centres[:, get_world_type(recipe).color_wheel_axis]) / (2 * np.pi) % 1
    steps = np.arange(len(palette) * _HUES_PER_PALETTE_COLOR) / _HUES_PER_PALETTE_COLOR
    wheel = np.column_stack(
        [np.interp(steps, range(len(palette)), channel, period=len(palette)) for channel in palette.T]
    )
    return wheel, remove_rounding_error(turns * len(wheel)).astype(int) % len(wheel)
