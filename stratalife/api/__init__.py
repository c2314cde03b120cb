"""Stratalife for scripts and notebooks. This part needs only numpy; `api.blender` has the part that needs Blender."""

from collections.abc import Iterable, Mapping
from importlib import import_module
from os import PathLike, fspath
from pathlib import Path
from typing import Any, NamedTuple
from warnings import warn

import numpy as np
from numpy.typing import NDArray

from .. import files as _files
from ..engine import fate as _fate
from ..engine import lineage as _lineage
from ..engine import stepping as _stepping
from ..engine.history import Census, History
from ..engine.lineage import Portrait, TraceMode
from ..engine.worlds import world as _world
from ..errors import StratalifeError
from ..formats import tables as _tables
from ..formats.patterns import pattern_files as _patterns
from ..recipe import rule_finder as _rule_finder
from ..recipe import run as _running
from ..recipe import traits as _traits
from ..recipe.presets import catalog as _presets
from ..recipe.presets import user_presets as _saving
from ..recipe.rule_finder import RuleOffer
from ..recipe.schema import recipe as _schema
from ..recipe.schema.recipe import Recipe
from ..recipe.starts import patterns as _importing
from ..recipe.starts import pictures as _pictures
from ..recipe.starts import sources as _sources
from ..tasks import run_task as _finish

__all__ = [
    "Census",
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
"""A number on the sphere, and coordinates on a plane or in a volume."""

File = str | PathLike[str]


def __getattr__(name: str) -> Any:
    """`api.blender` is imported when it is first used, so that the rest works without Blender."""
    if name != "blender":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module(f"{__name__}.blender")


def load_recipe(source: File = "stratasphere", settings: Mapping[str, Any] | None = None) -> Recipe:
    """A preset by name, or a recipe file, with some settings changed: `{"run.seed": 3}`."""
    return _presets.load_recipe(fspath(source)).updated(settings or {})


def save_recipe(recipe: Recipe, path: File) -> None:
    _files.write_text(Path(path), _saving.format_preset("", recipe))


def read_pattern(source: File, into: Recipe | None = None) -> Recipe:
    """A recipe that starts from a pattern file or a library pattern: in the world that it asks for, or in another's."""
    pattern = _importing.find_pattern(fspath(source))
    return _importing.start_from_pattern(into or _importing.recipe_from_pattern(pattern), pattern)[0]


def start_from_pixels(recipe: Recipe, pixels: NDArray[Any], threshold: float = 0.5, invert: bool = False) -> Recipe:
    """Cells live where a picture is bright. It is grey, RGB or RGBA, with the top row first."""
    return _sources.start_from_pixels(recipe, pixels, threshold, invert)


def color_from_pixels(recipe: Recipe, pixels: NDArray[Any]) -> Recipe:
    """Founders take the colour that a picture has at their place."""
    return recipe.updated(_pictures.make_family_settings(pixels))


def find_rules(
    recipe: Recipe,
    *,
    near: bool = False,
    masks: bool = False,
    tries: int = _rule_finder.DEFAULT_TRIES,
    count: int = _rule_finder.DEFAULT_OFFERS,
) -> list[RuleOffer]:
    """Rules that stay alive and keep changing in the recipe's world, best first. Its seed is the search's."""
    return _finish(_rule_finder.find_rules(recipe, tries, count, near, masks))


def simulate(recipe: Recipe) -> "Life":
    """A run that outgrows the limit keeps the generations it has, and warns."""
    history, warning = _finish(_stepping.compute_history_to_limit(_running.make_run(recipe), recipe.run.generations))
    if warning:
        warn(warning, stacklevel=2)
    return Life(recipe.updated({"run.generations": history.last}), history)


class Trace(NamedTuple):
    records: NDArray[np.intp]
    """In order. They index the arrays of `Life.arrays`."""
    latest: int | None
    """The last generation among them. For a shared ancestry, that in which the lines meet."""


class Life:
    """A finished run, as `simulate` returns it. Where a generation is left out, it is the last."""

    def __init__(self, recipe: Recipe, history: History) -> None:
        self.recipe = recipe
        self._run, self._history = _running.make_run(recipe), history

    @property
    def fate(self) -> str:
        return str(_fate.find_fate(self._run, self._history))

    def census(self, generation: int | None = None) -> Census:
        return self._history.census(self._at(generation))

    def alive(self, generation: int | None = None) -> list[Cell]:
        return self._history.world.get_cell_names(self._history.alive(self._at(generation)))

    def record(self, cell: Cell, generation: int | None = None) -> int:
        """The number of a living cell's record."""
        (number,) = self._history.world.find_cells([cell])
        return self._history.record(number, self._at(generation))

    def trace(self, records: Iterable[int], mode: TraceMode = "ancestors") -> Trace:
        """A record counts among its own ancestors and its own descendants."""
        lit = _lineage.trace_lineage(
            self._history, list(map(self._checked, records)), _schema.get_setting("highlight.mode").read(mode)
        )
        return Trace(np.flatnonzero(lit), _lineage.find_latest_generation(self._history, lit))

    def describe(self, record: int) -> Portrait:
        return _lineage.describe_record(self._history, self._checked(record))

    def arrays(self) -> dict[str, NDArray[Any]]:
        """Those that `--save-history` writes, with `age`, `spontaneous` and `family`, which is linear RGB."""
        traits = _finish(_traits.compute_traits(self.recipe, self._run, self._history))
        return {
            name: values.copy()
            for name, values in (_tables.get_history_arrays(self._history) | traits._asdict()).items()
        }

    def save_pattern(self, path: File, generation: int | None = None) -> None:
        """As .rle or .cells, or from a volume as .rle3."""
        _patterns.save_pattern(
            _importing.generation_to_pattern(self._run, self._history, self._at(generation)), Path(path)
        )

    def save_census(self, path: File) -> None:
        """The counts of every generation, as CSV."""
        with _files.replace_atomically(Path(path)) as partial:
            _tables.write_census_csv(self._history, partial)

    def _at(self, generation: int | None) -> int:
        return self._history.last if generation is None else generation

    def _checked(self, record: int) -> int:
        if not 0 <= record < len(self._history.cell):
            raise StratalifeError(
                f"There is no record {record}: the run has {len(self._history.cell):,}, counted from 0."
            )
        return int(record)
