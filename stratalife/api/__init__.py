"""Stratalife for scripts and notebooks. This part needs only numpy; `api.blender` has the part that needs Blender."""

from collections.abc import Iterable, Mapping
from importlib import import_module
from os import PathLike, fspath
from pathlib import Path
from typing import Any, NamedTuple
from warnings import warn

import numpy as np
from numpy.typing import NDArray

from ..engine import fate as _fate
from ..engine import lineage as _lineage
from ..engine.fate import Fate
from ..engine.history import Census, History
from ..engine.lineage import Portrait, TraceMode
from ..engine.worlds import world as _world
from ..errors import StratalifeError
from ..formats import tables as _tables
from ..formats.patterns import pattern_files as _pattern_files
from ..recipe import rule_finder as _rule_finder
from ..recipe import run as _run
from ..recipe import spans as _spans
from ..recipe import spreads as _spreads
from ..recipe import traits as _traits
from ..recipe.presets import catalog as _catalog
from ..recipe.presets import user_presets as _user_presets
from ..recipe.rule_finder import RuleOffer
from ..recipe.schema import recipe as _schema
from ..recipe.schema import value_types as _value_types
from ..recipe.schema.recipe import Recipe
from ..recipe.starts import patterns as _patterns
from ..recipe.starts import pictures as _pictures
from ..recipe.starts import sources as _sources
from ..tasks import run_task as _run_task

__all__ = [
    "Census",
    "Fate",
    "Life",
    "Portrait",
    "Recipe",
    "RuleOffer",
    "StratalifeError",
    "Trace",
    "color_from_pixels",
    "find_rules",
    "load_recipe",
    "read_pattern",
    "save_recipe",
    "simulate",
    "start_from_pixels",
]

Cell = _world.CellName
"""A cell's name: a number on the sphere, and coordinates on a plane or in a volume."""

File = str | PathLike[str]


def __getattr__(name: str) -> Any:
    """Import `api.blender` when it is first used, so that the rest works without Blender."""
    if name != "blender":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module(f"{__name__}.blender")


def load_recipe(source: File = "stratasphere", settings: Mapping[str, Any] | None = None) -> Recipe:
    """Return the recipe of a preset or a TOML file.

    `source` is the preset's name or the file's path. `settings` are values to change, such as `{"run.seed": 3}`.
    """
    return _catalog.load_recipe(fspath(source)).updated(settings or {})


def save_recipe(recipe: Recipe, path: File) -> None:
    """Write a recipe to a TOML file that `load_recipe` can read. It names fonts without their folders."""
    _user_presets.write_preset_file(Path(path), "", recipe)


def read_pattern(source: File, into: Recipe | None = None) -> Recipe:
    """Return a recipe that starts from a pattern: a file, a name in the library, pattern text or an apgcode.

    The pattern runs in the world that it asks for. Give `into` to put it in that recipe instead. `-` reads standard
    input. Whatever is left out or guessed is told in a Python warning.
    """
    pattern = _patterns.find_pattern(fspath(source))
    recipe, warnings = _patterns.start_from_pattern(into or _patterns.recipe_from_pattern(pattern), pattern)
    for warning in warnings:
        warn(warning, stacklevel=2)
    return recipe


def start_from_pixels(
    recipe: Recipe, pixels: NDArray[Any], threshold: float = 0.5, invert: bool = False, channel: str = "auto"
) -> Recipe:
    """Return a copy of the recipe whose cells start alive where a picture is bright.

    `pixels` is a grey, RGB or RGBA array with the top row first. `channel` is "brightness" or "alpha", and "auto" takes
    the alpha of a cut-out. Cells live at or above `threshold`, which is from 0 to 1, or below it with `invert`.
    """
    return _sources.start_from_pixels(recipe, pixels, threshold, invert, channel)


def color_from_pixels(recipe: Recipe, pixels: NDArray[Any]) -> Recipe:
    """Return a copy of the recipe coloured by family, where each founder takes a picture's colour at its place."""
    return recipe.updated(_pictures.make_family_settings(pixels))


def find_rules(
    recipe: Recipe,
    *,
    near: bool = False,
    masks: bool = False,
    tries: int = _rule_finder.DEFAULT_TRIES,
    count: int = _rule_finder.DEFAULT_OFFERS,
) -> list[RuleOffer]:
    """Return up to `count` rules that stay alive and keep changing in the recipe's world, best first.

    The search tests `tries` rules, chosen by the recipe's seed. With `near` they are small variations of the recipe's
    own rule. With `masks` the neighbourhood varies too.
    """
    return _run_task(_rule_finder.find_rules(recipe, tries, count, near, masks))


def simulate(recipe: Recipe) -> "Life":
    """Run a recipe and return the result. A run that reaches the size limit stops early, with a warning."""
    history, warning = _run_task(_spreads.compute_recipe_history(recipe, _run.make_run(recipe)))
    if warning:
        warn(warning, stacklevel=2)
    return Life(_run.fit_recipe_to_span(recipe, history.generations), history)


class Trace(NamedTuple):
    """The records that `Life.trace` found."""

    records: NDArray[np.intp]
    """Their numbers in ascending order, which index the arrays of `Life.arrays`."""
    latest: int | None
    """The last generation among them. For a shared ancestry, this is the generation in which the lines meet."""


class Life:
    """A finished run, as `simulate` returns it.

    A record is one living cell in one generation. Every `generation` parameter defaults to the last generation.
    """

    def __init__(self, recipe: Recipe, history: History, traits: _traits.Traits | None = None) -> None:
        self.recipe = recipe
        self._run = _run.make_run(recipe)
        self._history = history
        self._traits = traits

    @property
    def generations(self) -> range:
        """The generations that it holds. With `run.keep`, lineage and the counts of lives cover only these."""
        return self._history.generations

    @property
    def fate(self) -> str:
        """How the run ends, in words, such as "Dies at generation 130"."""
        return str(self.fate_data)

    @property
    def fate_data(self) -> Fate:
        """How the run ends, as its `kind`, `generation`, `period` and `shift`, and the ships that leave."""
        return _fate.find_fate(self._run, self._history)

    def census(self, generation: int | None = None) -> Census:
        """Return a generation's counts, such as the cells alive in it and the lives so far."""
        return self._history.census(self._resolve_generation(generation))

    def alive(self, generation: int | None = None) -> list[Cell]:
        """Return the cells that are alive in a generation."""
        return self._history.world.get_cell_names(self._history.alive(self._resolve_generation(generation)))

    def record(self, cell: Cell, generation: int | None = None) -> int:
        """Return the record number of a cell that is alive in a generation."""
        (number,) = self._history.world.find_cells([cell])
        return self._history.find_record(number, self._resolve_generation(generation))

    def trace(self, records: Iterable[int], mode: TraceMode = "ancestors") -> Trace:
        """Return the "ancestors" or "descendants" of some records, or the ancestors that are "shared" by them all.

        A record counts among its own ancestors and its own descendants.
        """
        numbers = [self._validate_record(record) for record in records]
        is_traced = _lineage.trace_lineage(self._history, numbers, _schema.get_setting("highlight.mode").read(mode))
        return Trace(np.flatnonzero(is_traced), _lineage.find_latest_generation(self._history, is_traced))

    def living_founders(self, generation: int | None = None) -> NDArray[np.intp]:
        """Return the records of the founders that still have a descendant in a generation, or live in it."""
        history = self._history
        generation = self.census(generation).generation
        return np.flatnonzero(history.is_founder & (history.generation <= generation) & (history.reach >= generation))

    def describe(self, record: int) -> Portrait:
        """Return a record's cell, generation, birth, age and parents, and how many ancestors and founders it has."""
        return _lineage.describe_record(self._history, self._validate_record(record))

    def arrays(self) -> dict[str, NDArray[Any]]:
        """Return copies of the history's arrays, by name.

        They are the arrays that `--save-history` writes, and also `age`, `spontaneous` and `family` (linear RGB).
        """
        recipe = _run.resolve_rule_and_bounds(self.recipe)
        traits = self._traits or _run_task(_spans.compute_span_traits(recipe, self._run, self._history))
        arrays = _tables.get_history_arrays(self._history) | traits._asdict()
        return {name: values.copy() for name, values in arrays.items()}

    def save_pattern(self, path: File, generation: int | None = None) -> None:
        """Write a generation as a pattern file: .rle3 or .vox from a volume, and otherwise .rle or .cells."""
        pattern = _patterns.generation_to_pattern(self.recipe, self._history, self._resolve_generation(generation))
        for warning in _pattern_files.save_pattern(pattern, Path(path)):
            warn(warning, stacklevel=2)

    def save_census(self, path: File) -> None:
        """Write the counts of every generation as CSV."""
        _tables.save_census(self._history, Path(path))

    def save_history(self, path: File) -> None:
        """Write all records and links as .npz or .graphml, or as NAME.csv with the links in NAME_links.csv."""
        _tables.save_history(self._history, Path(path))

    def _resolve_generation(self, generation: int | None) -> int:
        if generation is None:
            return self._history.last_generation
        return _value_types.validate_whole_number("The generation", generation)

    def _validate_record(self, record: int) -> int:
        record = _value_types.validate_whole_number("A record", record)
        record_count = len(self._history.cell)
        if not 0 <= record < record_count:
            raise StratalifeError(f"There is no record {record}: the run has {record_count:,}, counted from 0.")
        return record
