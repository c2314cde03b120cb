"""The recipe that a command line asks for."""

from argparse import Namespace
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import StratalifeError, naming
from ..files import check_readable
from ..formats.bounds import split_bounds
from ..formats.rules import dimensions_of
from ..recipe.importing import as_it_asks, find_pattern, starting_from
from ..recipe.presets import PLAIN, load_recipe
from ..recipe.running import run_of, settled
from ..recipe.schema import Recipe, setting
from ..recipe.toml import read_value
from ..recipe.worlds import sides_of
from .progress import say


class Source(NamedTuple):
    """A saved scene with new render settings for it, or else a recipe with its name."""

    saved: Path | None
    recipe: Recipe
    name: str
    quality: dict[str, Any]
    draft: bool


def recipe_from(arguments: Namespace, usual: str = "sphere") -> Recipe:
    chosen = _chosen(arguments)
    if arguments.pattern is None:
        recipe = load_recipe(arguments.source or PLAIN[_implied_world(chosen, usual)]).updated(chosen)
    else:
        pattern = find_pattern(arguments.pattern)
        named = arguments.source or PLAIN.get(chosen.get("world.kind", ""))
        with naming(arguments.pattern):
            recipe, warnings = starting_from(load_recipe(named) if named else as_it_asks(pattern), pattern, chosen)
        warn(warnings)
    recipe = settled(recipe)
    _check_nothing_ignored(recipe, chosen)
    run_of(recipe)
    return recipe


def source_from(arguments: Namespace) -> Source:
    draft = getattr(arguments, "quality", "") == "draft"
    if not (arguments.source or "").lower().endswith(".blend"):
        name = (arguments.source or "").removesuffix(".toml")
        return Source(None, recipe_from(arguments), Path(name).name if name != arguments.source else name, {}, draft)
    check_readable(Path(arguments.source))
    chosen = _chosen(arguments)
    fixed = [key for key in chosen if not key.startswith("render.") or key == "render.fps"]
    if other := fixed + ["--pattern"] * bool(arguments.pattern):
        raise StratalifeError(f"{other[0]} cannot be set on a .blend, which is taken as it was saved.")
    quality = {key.removeprefix("render."): value for key, value in chosen.items()}
    return Source(Path(arguments.source), Recipe(), "", quality, draft)


def warn(warnings: list[str]) -> None:
    for warning in warnings:
        say(f"warning: {warning}")


def _chosen(arguments: Namespace) -> dict[str, Any]:
    values = {}
    for assignment in arguments.settings:
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise StratalifeError(f"--set takes section.key=value, such as view.fur=false, not {assignment!r}.")
        values[key] = setting(key).read(read_value(key, text))
    return values


def _implied_world(chosen: dict[str, Any], usual: str) -> str:
    """Without a source, the flags say which world's preset to start from."""
    rule, bounds = split_bounds(chosen.get("run.rule", ""))
    axes = len(chosen.get("world.size", ()))
    flat = "plane" if axes == 2 or bounds or ("world.edges" in chosen and usual == "sphere") else usual
    return str(chosen.get("world.kind", "volume" if 3 in (axes, dimensions_of(rule)) else flat))


def _check_nothing_ignored(recipe: Recipe, chosen: dict[str, Any]) -> None:
    for key in chosen:
        if recipe.world.kind not in setting(key).worlds:
            raise StratalifeError(f"{key} is for a {' or a '.join(setting(key).worlds)}, not a {recipe.world.kind}.")
    asked = recipe.updated({key: value for key, value in chosen.items() if key.startswith("world.")})
    if (sides_of(asked), asked.world.edges) != (sides_of(recipe), recipe.world.edges):
        raise StratalifeError("The rule's bounds differ from the size or edges given. Give one or the other.")
