"""The recipe that a command line asks for."""

from argparse import Namespace
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import StratalifeError, prefix_errors
from ..files import check_readable
from ..formats.bounds import split_bounds
from ..formats.rules import guess_rule_dimensions
from ..recipe.presets.catalog import load_recipe
from ..recipe.run import make_run, resolve_rule_and_bounds
from ..recipe.schema.recipe import Recipe, get_setting
from ..recipe.schema.toml import read_value
from ..recipe.starts.patterns import find_pattern, recipe_from_pattern, start_from_pattern
from ..recipe.worlds.registry import DEFAULT_WORLD, WORLD_TYPES, find_world_type, get_sides
from ..recipe.worlds.world_type import Feature, WorldType
from .progress import print_message


class Source(NamedTuple):
    """A saved scene with new render settings for it, or else a recipe with its name."""

    saved: Path | None
    recipe: Recipe
    name: str
    quality: dict[str, Any]
    draft: bool


def recipe_from_arguments(arguments: Namespace, usual: WorldType = DEFAULT_WORLD) -> Recipe:
    chosen = _chosen(arguments)
    if arguments.pattern is None:
        recipe = load_recipe(arguments.source or _implied_world(chosen, usual).default_preset).updated(chosen)
    else:
        pattern = find_pattern(arguments.pattern)
        named = arguments.source or ("world.kind" in chosen and WORLD_TYPES[chosen["world.kind"]].default_preset)
        with prefix_errors(arguments.pattern):
            recipe, warnings = start_from_pattern(
                load_recipe(named) if named else recipe_from_pattern(pattern), pattern, chosen
            )
        print_warnings(warnings)
    recipe = resolve_rule_and_bounds(recipe)
    _check_nothing_ignored(recipe, chosen)
    make_run(recipe)
    return recipe


def source_from_arguments(arguments: Namespace) -> Source:
    draft = getattr(arguments, "quality", "") == "draft"
    if not (arguments.source or "").lower().endswith(".blend"):
        name = (arguments.source or "").removesuffix(".toml")
        return Source(
            None, recipe_from_arguments(arguments), Path(name).name if name != arguments.source else name, {}, draft
        )
    check_readable(Path(arguments.source))
    chosen = _chosen(arguments)
    fixed = [key for key in chosen if not key.startswith("render.") or key == "render.fps"]
    if other := fixed + ["--pattern"] * bool(arguments.pattern):
        raise StratalifeError(f"{other[0]} cannot be set on a .blend, which is taken as it was saved.")
    quality = {key.removeprefix("render."): value for key, value in chosen.items()}
    return Source(Path(arguments.source), Recipe(), "", quality, draft)


def print_warnings(warnings: list[str]) -> None:
    for warning in warnings:
        print_message(f"warning: {warning}")


def _chosen(arguments: Namespace) -> dict[str, Any]:
    values = {}
    for assignment in arguments.settings:
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise StratalifeError(f"--set takes section.key=value, such as view.fur=false, not {assignment!r}.")
        values[key] = get_setting(key).read(read_value(key, text))
    return values


def _implied_world(chosen: dict[str, Any], usual: WorldType) -> WorldType:
    """Without a source, the flags say which world's preset to start from."""
    rule, bounds = split_bounds(chosen.get("run.rule", ""))
    axes = len(chosen.get("world.size", ()))
    if "world.kind" in chosen:
        return WORLD_TYPES[chosen["world.kind"]]
    if 3 in (axes, guess_rule_dimensions(rule)):
        return find_world_type(Feature.EDGES, 3)
    if axes == 2 or bounds or ("world.edges" in chosen and not usual.has(Feature.EDGES)):
        return find_world_type(Feature.EDGES, 2)
    return usual


def _check_nothing_ignored(recipe: Recipe, chosen: dict[str, Any]) -> None:
    for key in chosen:
        if recipe.world.kind not in get_setting(key).worlds:
            raise StratalifeError(
                f"{key} is for a {' or a '.join(get_setting(key).worlds)}, not a {recipe.world.kind}."
            )
    asked = recipe.updated({key: value for key, value in chosen.items() if key.startswith("world.")})
    if (get_sides(asked), asked.world.edges) != (get_sides(recipe), recipe.world.edges):
        raise StratalifeError("The rule's bounds differ from the size or edges given. Give one or the other.")
