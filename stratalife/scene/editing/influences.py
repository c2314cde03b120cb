"""Adding, changing and removing a figure's influences."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from bpy.types import Collection, Image, Object

from ...errors import StratalifeError, warn_user
from ...formats.touches import write_touches
from ...recipe.schema.recipe import get_setting
from ...recipe.spreads import is_spread
from ...tasks import Task, run_task
from ..figure.figure import Figure, find_figures, is_figure
from ..influences.baking import bake_touches
from ..influences.fingerprints import compute_fingerprint, list_outdated
from ..influences.links import Link, Source, read_links, write_links
from ..sources.objects import has_surface
from .change import change_figure
from .data import FigureData
from .runs import compute_change


class InfluenceChange(NamedTuple):
    """The result of a task, for `apply_influences`."""

    data: FigureData
    baked: dict[str, Source]
    """By the influence's name."""


def compute_added(figure: Figure, sources: Iterable[Source], effect: str, **options: Any) -> Task[InfluenceChange]:
    """`options` are an influence's fields. Those that are None have their defaults."""
    tables = list(figure.stored_recipe.run.influences)
    baked = {}
    for source in sources:
        _check_source(source)
        if effect == "slow" and not is_spread(figure.stored_recipe):
            raise StratalifeError("Only the rule Spread can be slowed. Use block, or kill.")
        stem = options.get("vertex_group") or source.name
        taken = {table.get("name") for table in tables}
        name = next(each for each in [stem, *(f"{stem} {n + 2}" for n in range(len(tables)))] if each not in taken)
        tables.append(
            {"effect": effect, "name": name} | {key: each for key, each in options.items() if each is not None}
        )
        baked[name] = source
    return _compute(figure, tables, baked)


def compute_edited(figure: Figure, index: int, values: dict[str, Any] | None) -> Task[InfluenceChange]:
    """Give an influence other values, or with None remove it."""
    tables = list(figure.stored_recipe.run.influences)
    if not 0 <= index < len(tables):
        raise StratalifeError(f"{figure.object.name} has no influence {index + 1}.")
    old = tables.pop(index)
    baked = {}
    if values is not None:
        tables.insert(index, {key: value for key, value in (old | values).items() if value is not None})
        if link := read_links(figure).get(old.get("name", "")):
            baked[old["name"]] = link.source
    return _compute(figure, tables, baked)


def compute_updated(figure: Figure) -> Task[InfluenceChange]:
    """Bake again the influences that have moved."""
    links = read_links(figure)
    baked = {name: links[name].source for name in list_outdated(figure)}
    return _compute(figure, list(figure.stored_recipe.run.influences), baked)


def apply_influences(figure: Figure, change: InfluenceChange) -> None:
    # A board that followed the cells would slide away under the objects.
    settings = {"view.follow": False} if change.baked and "view.follow" in figure.inputs else {}
    change_figure(figure, settings, change.data)
    link_sources(figure, change.baked)
    if change.data.warning:
        warn_user(change.data.warning)


def link_sources(figure: Figure, sources: dict[str, Source]) -> None:
    """Note that these influences, by name, are as their sources are now."""
    links = read_links(figure)
    for table in figure.stored_recipe.run.influences:
        if source := sources.get(table.get("name", "")):
            links[table["name"]] = Link(source, compute_fingerprint(figure, source, table))
    write_links(figure.object, links)


def update_influences(objects: Iterable[Object]) -> None:
    """Bake again whatever has moved, before a render."""
    for figure in find_figures(objects):
        if figure.is_editable and figure.stored_recipe.run.influences and list_outdated(figure):
            apply_influences(figure, run_task(compute_updated(figure)))


def _check_source(source: object) -> None:
    if not isinstance(source, Object | Collection | Image):
        raise StratalifeError(f"An influence is an object, a collection or an image, not {source!r}.")
    if isinstance(source, Object) and (is_figure(source) or not (has_surface(source) or source.type == "EMPTY")):
        raise StratalifeError(f"{source.name} cannot be an influence. Choose a mesh, text, curve, metaball or empty.")


def _compute(figure: Figure, tables: list[dict[str, Any]], baked: dict[str, Source]) -> Task[InfluenceChange]:
    figure.check()
    figure.check_editable()
    tables = [dict(table) for table in get_setting("run.influences").read(tables)]
    for table in tables:
        if source := baked.get(table.get("name", "")):
            touches = yield from bake_touches(figure, source, table)
            table["cells"] = write_touches(touches)
            if not len(touches.cells):
                warn_user(f"{table['name']} never touches a cell. Move it closer, or raise its distance.")
    recipe = figure.stored_recipe.updated({"run.influences": tables})
    return InfluenceChange((yield from compute_change(figure, recipe, 0)), baked)
