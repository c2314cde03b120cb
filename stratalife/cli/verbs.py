"""One function for each verb. Its docstring is the verb's --help text."""

import json
import os
import re
from argparse import Namespace
from pathlib import Path

from ..engine.fate import find_fate
from ..errors import StratalifeError
from ..files import (
    ANIMATION_SUFFIXES,
    IMAGE_FORMATS,
    MASK_SUFFIXES,
    MESH_SUFFIXES,
    VIDEO_SUFFIXES,
    check_output,
    check_separate,
    check_writable,
)
from ..formats.patterns.pattern_files import check_suffix, save_pattern
from ..formats.tables import check_history_output, list_history_files, save_census, save_history
from ..recipe.presets.catalog import read_catalog
from ..recipe.rule_finder import NO_RULE_FOUND, find_rules
from ..recipe.run import make_run
from ..recipe.schema.features import Feature
from ..recipe.schema.scene_settings import MAX_FRAME
from ..recipe.schema.value_types import Integer
from ..recipe.spreads import compute_recipe_history
from ..recipe.starts.lettering import warn_if_illegible
from ..recipe.starts.patterns import generation_to_pattern, list_pattern_suffixes
from ..recipe.worlds.registry import find_world_type, get_world_type
from ..recipe.worlds.world_type import describe_counted_span
from .blender_modules import import_with_blender
from .progress import mute_blender, report_warning, run_with_progress_bar
from .recipes import SceneSource, list_input_paths, recipe_from_arguments, source_from_arguments

_MAX_NAME_WIDTH = 24
_SEARCH_COUNT = Integer(1, 10**6)


def list_presets(arguments: Namespace) -> None:
    """List the presets: the built-in ones, then your own"""
    catalog = read_catalog()
    width = min(max(map(len, catalog.presets)), _MAX_NAME_WIDTH)
    for name, preset in catalog.presets.items():
        print(f"{name:<{width}}  {' '.join(preset.recipe.description.split())}".rstrip())
    for problem in catalog.problems:
        report_warning(problem)


def run_recipe(arguments: Namespace) -> None:
    """Run a recipe without Blender, and print the counts of its last generation and its fate"""
    recipe = recipe_from_arguments(arguments)
    run = make_run(recipe)
    warn_if_illegible(recipe)
    if arguments.save_pattern:
        check_suffix(arguments.save_pattern, list_pattern_suffixes(run.world))
    history_paths = list_history_files(arguments.save_history) if arguments.save_history else []
    paths = [path for path in (*history_paths, arguments.save_census, arguments.save_pattern) if path]
    check_separate(paths, list_input_paths(arguments))
    for path in paths:
        check_writable(path)
    if arguments.save_history:
        check_history_output(arguments.save_history)

    history, limit_warning = run_with_progress_bar(compute_recipe_history(recipe, run))
    if limit_warning:
        report_warning(limit_warning)

    if arguments.save_pattern:
        pattern = generation_to_pattern(recipe, history, history.last_generation)
        for warning in save_pattern(pattern, arguments.save_pattern):
            report_warning(warning)
    if arguments.save_history:
        save_history(history, arguments.save_history)
    if arguments.save_census:
        save_census(history, arguments.save_census)

    census = history.census(history.last_generation)
    if arguments.json:
        print(json.dumps(census._asdict() | ({"since": history.first_generation} if recipe.run.keep else {})))
    else:
        for label, count in get_world_type(recipe).label_census(census):
            print(f"{label:<26}{count:>12}")
        if history.first_generation:
            print(describe_counted_span(history.first_generation))
        print(find_fate(run, history))


def search_for_rules(arguments: Namespace) -> None:
    """Search for rules that stay alive, grow at a watchable pace and keep changing"""
    recipe = recipe_from_arguments(arguments, find_world_type(Feature.NONE, 3))
    tries = _SEARCH_COUNT.validate("--tries", arguments.tries)
    count = _SEARCH_COUNT.validate("--count", arguments.count)
    offers = run_with_progress_bar(find_rules(recipe, tries, count, arguments.near, arguments.masks))
    if not offers:
        report_warning(NO_RULE_FOUND)
        return
    width = max(len(offer.rule) for offer in offers)
    for offer in offers:
        print(f"{offer.rule:<{width}}  {offer.about}")


def build_blend_file(arguments: Namespace) -> None:
    """Write a staged scene that plays and renders in any Blender"""
    source = source_from_arguments(arguments)
    _check_outputs(source, [arguments.output], ".blend")
    with mute_blender():
        import_with_blender("scenes").write_blend_file(source, arguments.output)
    print(f"Wrote {arguments.output}")


def render_scene(arguments: Namespace) -> None:
    """Render a still, numbered frames, or a film that resumes if it is stopped"""
    source = source_from_arguments(arguments)
    output = arguments.output
    frames = _parse_frames(arguments.frames)
    paths = [output]
    if output.suffix.lower() in IMAGE_FORMATS and frames and len(frames) > 1:
        paths = [output.with_stem(f"{output.stem}_{frame:04}") for frame in frames]
    _check_outputs(source, paths, *IMAGE_FORMATS, *VIDEO_SUFFIXES)
    with mute_blender():
        if output.suffix.lower() in VIDEO_SUFFIXES:
            import_with_blender("scenes").render_film(source, output, frames)
        else:
            import_with_blender("scenes").render_stills(source, list(zip(frames or [None], paths, strict=True)))
    print(f"Wrote {paths[0]} to {paths[-1]}" if len(paths) > 1 else f"Wrote {paths[0]}")


def export_figure(arguments: Namespace) -> None:
    """Write a coloured mesh, an animation or a printable solid, for other programs"""
    source = source_from_arguments(arguments)
    output = arguments.output
    frame = _parse_frames(arguments.frame, "--frame")
    if frame and len(frame) > 1:
        raise StratalifeError(f"--frame takes one frame, not {arguments.frame!r}. For an animation, use --frames.")
    frames = frame or _parse_frames(arguments.frames)
    _check_outputs(source, [output], *MESH_SUFFIXES)
    if frames and len(frames) > 1 and output.suffix.lower() not in ANIMATION_SUFFIXES:
        raise StratalifeError(f"A {output.suffix} file holds one frame. Choose {' or '.join(ANIMATION_SUFFIXES)}.")
    with mute_blender():
        import_with_blender("scenes").export_frames(source, output, frames)
    print(f"Wrote {output}")


def bake_mask(arguments: Namespace) -> None:
    """Write a plane's or an object's cells as images: red is alive, green the trail and blue the age"""
    source = source_from_arguments(arguments, find_world_type(Feature.MASK, 2))
    frames = _parse_frames(arguments.frames)
    check_output(arguments.output, *MASK_SUFFIXES)
    with mute_blender():
        first, *_, arrival = import_with_blender("scenes").bake_frames(
            source, arguments.output, frames, arguments.pixels, arguments.figure
        )
    print(f"Wrote the frames from {first} on, and {arrival}")


def prepare_farm_job(arguments: Namespace) -> None:
    """Write a scene and an Open Job Description template, for a render farm"""
    source = source_from_arguments(arguments)
    frames = _parse_frames(arguments.frames)
    chunk_size = Integer(1, MAX_FRAME).validate("--chunk", arguments.chunk)
    if not os.path.isdir(arguments.output):  # noqa: PTH112 (Path.is_dir raises for a name that is too long)
        check_writable(arguments.output)
        if arguments.output.exists():
            raise StratalifeError(f"Cannot write {arguments.output}: it is a file, and a farm needs a folder.")
    with mute_blender():
        template = import_with_blender("scenes").export_farm(
            source, arguments.output, chunk_size, frames, f".{arguments.format}"
        )
    print(f"Wrote {template}")


def _check_outputs(source: SceneSource, paths: list[Path], *suffixes: str) -> None:
    """Raise unless all the files can be written without harm. Their names differ only in a rising number."""
    check_separate(paths, source.input_paths)
    # If the longest name is legal, so are the others, and only those that are taken can be refused.
    check_output(paths[-1], *suffixes)
    for path in filter(Path.exists, paths[:-1]):
        check_writable(path)


def _parse_frames(text: str | None, flag: str = "--frames") -> range | None:
    """Return the frames that "7" or "1-48" names, or None if the flag was not given."""
    if text is None:
        return None
    match = re.fullmatch(r"([0-9]{1,7})(?:-([0-9]{1,7}))?", text.strip())
    if match:
        first = int(match[1])
        last = int(match[2] or first)
        if first <= last <= MAX_FRAME:
            return range(first, last + 1)
    raise StratalifeError(f"{flag} must be a frame or a rising range up to {MAX_FRAME}, like 1-48, not {text!r}.")
