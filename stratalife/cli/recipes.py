"""The recipe that a command line asks for."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import StratalifeError, prefix_errors
from ..files import check_readable
from ..formats.bounds import split_bounds
from ..formats.patterns.pattern import Pattern
from ..formats.rules import guess_rule_dimensions
from ..recipe.presets.catalog import find_recipe_file, load_recipe
from ..recipe.run import make_run, resolve_rule_and_bounds
from ..recipe.schema.export_settings import EXPORT_KEYS
from ..recipe.schema.features import Feature
from ..recipe.schema.recipe import Recipe, get_setting
from ..recipe.schema.run_settings import OWN_MESH
from ..recipe.schema.toml import read_value
from ..recipe.starts.lettering import needs_letters
from ..recipe.starts.patterns import find_pattern, name_pattern_source, recipe_from_pattern, start_from_pattern
from ..recipe.worlds.registry import DEFAULT_WORLD, WORLD_TYPES, find_world_type, get_sides
from ..recipe.worlds.surface import SHAPE_PRESETS
from ..recipe.worlds.world_type import WorldType
from .blender_modules import import_with_blender
from .progress import mute_blender, report_warning


class SceneSource(NamedTuple):
    """Where a scene comes from: a .blend file with render settings to override, or else a recipe with its name."""

    blend_path: Path | None
    recipe: Recipe
    name: str
    render_overrides: dict[str, Any]
    is_draft: bool
    input_paths: list[Path]
    """The files that the command line names, which no output may replace."""
    device: str
    needs_staging: bool
    export_overrides: dict[str, Any] = {}
    """The export settings, by key, to change on a .blend file's figures."""
    mesh_path: Path | None = None


def recipe_from_arguments(arguments: Namespace, default_world: WorldType = DEFAULT_WORLD) -> Recipe:
    """Return the recipe that the source, the pattern and the flags describe, after checking that it can run."""
    overrides = _parse_overrides(arguments)
    if arguments.cells is not None and arguments.mesh is None:
        raise StratalifeError("--cells remeshes the file that --mesh names. A built-in shape takes --size.")
    if arguments.mesh is not None:
        recipe = _load_mesh_recipe(arguments, overrides)
        if arguments.pattern is not None:
            recipe = _apply_pattern(recipe, find_pattern(arguments.pattern), arguments.pattern, overrides)
    elif arguments.pattern is None:
        source = arguments.source or _infer_preset(overrides, default_world)
        recipe = load_recipe(source).updated(overrides)
    else:
        recipe = _load_pattern_recipe(arguments.pattern, arguments.source, overrides)

    recipe = resolve_rule_and_bounds(recipe)
    if needs_letters(recipe):
        with mute_blender():
            recipe = import_with_blender("sources").draw_letters(recipe)
    _check_overrides_apply(recipe, overrides)
    make_run(recipe)  # Raises if the recipe cannot run.
    return recipe


def source_from_arguments(arguments: Namespace, default_world: WorldType = DEFAULT_WORLD) -> SceneSource:
    """Return the .blend file or the recipe that the arguments name. Only a .blend's output settings can change."""
    source = arguments.source or ""
    is_draft = getattr(arguments, "quality", "") == "draft"
    device = getattr(arguments, "device", "auto")
    needs_staging = getattr(arguments, "stage", False)
    if not source.lower().endswith(".blend"):
        name = Path(source.removesuffix(".toml")).name if source.endswith(".toml") else source
        recipe = recipe_from_arguments(arguments, default_world)
        inputs = list_input_paths(arguments)
        return SceneSource(None, recipe, name, {}, is_draft, inputs, device, False, mesh_path=arguments.mesh)

    check_readable(Path(source))
    overrides = _parse_overrides(arguments)
    export_overrides = {key: overrides.pop(key) for key in EXPORT_KEYS if key in overrides}
    refused = [key for key in overrides if not key.startswith("render.") or key == "render.fps"]
    refused += [f"--{name}" for name in ("pattern", "mesh", "cells", "text") if getattr(arguments, name) is not None]
    if refused:
        raise StratalifeError(f"{refused[0]} cannot be set on a .blend, which is taken as it was saved.")
    render_overrides = {key.removeprefix("render."): value for key, value in overrides.items()}
    return SceneSource(
        Path(source), Recipe(), "", render_overrides, is_draft, [Path(source)], device, needs_staging, export_overrides
    )


def list_input_paths(arguments: Namespace) -> list[Path]:
    """Return the files that the recipe, the pattern and the mesh are read from. A library pattern's does not exist."""
    paths = [find_recipe_file(arguments.source)] if arguments.source else []
    return paths + [Path(name) for name in (arguments.pattern, arguments.mesh) if name]


def _parse_overrides(arguments: Namespace) -> dict[str, Any]:
    """Return the values that --set and the flags that are short for it give, by setting key."""
    overrides = {}
    for assignment in arguments.settings:
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise StratalifeError(f"--set takes section.key=value, such as view.fur=false, not {assignment!r}.")
        overrides[key] = get_setting(key).read(read_value(key, text))
    if arguments.text is not None:
        overrides |= {"start.kind": "text", "start.text": "\n".join(arguments.text)}
    return overrides


def _load_pattern_recipe(pattern_name: str, source: str | None, overrides: dict[str, Any]) -> Recipe:
    """Return a recipe that starts from a pattern: the source, or else the chosen world's preset, or the pattern's."""
    pattern = find_pattern(pattern_name)
    if not source and "world.kind" in overrides:
        source = WORLD_TYPES[overrides["world.kind"]].default_preset
    return _apply_pattern(
        load_recipe(source) if source else recipe_from_pattern(pattern), pattern, pattern_name, overrides
    )


def _apply_pattern(recipe: Recipe, pattern: Pattern, pattern_name: str, overrides: dict[str, Any]) -> Recipe:
    with prefix_errors(name_pattern_source(pattern_name)):
        recipe, warnings = start_from_pattern(recipe, pattern, overrides)
    for warning in warnings:
        report_warning(warning)
    return recipe


def _load_mesh_recipe(arguments: Namespace, overrides: dict[str, Any]) -> Recipe:
    """Return the source, or else the surface's preset, on the faces of the file that --mesh names."""
    world_type = find_world_type(Feature.FACES, 2)
    implied = {"world.kind": world_type.key, "world.shape": OWN_MESH}
    conflicts = [key for key, value in overrides.items() if key.startswith("world.") and value != implied.get(key)]
    if conflicts:
        raise StratalifeError(f"--mesh gives the world and its cells, so {conflicts[0]} cannot be set.")
    recipe = load_recipe(arguments.source or world_type.default_preset)
    check_readable(arguments.mesh)
    with mute_blender():
        on_mesh: Recipe = import_with_blender("sources").use_mesh_file(recipe, arguments.mesh, arguments.cells)
    return on_mesh.updated(overrides)


def _infer_preset(overrides: dict[str, Any], default_world: WorldType) -> str:
    """Return the source when none is given."""
    shape: str = overrides.get("world.shape", "")
    return SHAPE_PRESETS.get(shape) or _infer_world_type(overrides, default_world).default_preset


def _infer_world_type(overrides: dict[str, Any], default_world: WorldType) -> WorldType:
    """Return the world that the flags imply."""
    rule, bounds = split_bounds(overrides.get("run.rule", ""))
    axis_count = len(overrides.get("world.size", ()))
    if "world.kind" in overrides:
        return WORLD_TYPES[overrides["world.kind"]]
    if "world.shape" in overrides:
        return find_world_type(Feature.FACES, 2)
    if axis_count == 3 or guess_rule_dimensions(rule) == 3:
        return find_world_type(Feature.EDGES, 3)
    if axis_count == 2 or bounds or ("world.edges" in overrides and not default_world.has(Feature.EDGES)):
        return find_world_type(Feature.EDGES, 2)
    return default_world


def _check_overrides_apply(recipe: Recipe, overrides: dict[str, Any]) -> None:
    """Refuse a setting that would be ignored: one that the world lacks, or one that the rule's bounds replace."""
    for key in overrides:
        worlds = get_setting(key).worlds
        if recipe.world.kind not in worlds:
            raise StratalifeError(f"{key} is for a {' or a '.join(worlds)}, not a {recipe.world.kind}.")
    requested = recipe.updated({key: value for key, value in overrides.items() if key.startswith("world.")})
    if get_sides(requested) != get_sides(recipe) or replace(requested.world, size=()) != replace(recipe.world, size=()):
        raise StratalifeError("The rule's bounds differ from the size or edges given. Give one or the other.")
