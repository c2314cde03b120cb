"""What each verb does. Blender is imported late: `run` never needs it, and bad input should not wait for it."""

import json
import re
from argparse import Namespace
from typing import Any

from ..engine.fate import find_fate
from ..engine.stepping import compute_history_to_limit
from ..errors import StratalifeError
from ..files import IMAGE_FORMATS, MESH_SUFFIXES, check_output, check_writable, replace_atomically
from ..formats.patterns.pattern_files import check_suffix, save_pattern
from ..formats.tables import write_census_csv, write_history_npz
from ..recipe.presets.catalog import read_catalog
from ..recipe.rule_finder import NO_RULE_FOUND, find_rules
from ..recipe.run import make_run
from ..recipe.schema.scene_settings import MAX_FRAME
from ..recipe.schema.value_types import Integer
from ..recipe.starts.patterns import check_pattern_can_hold, generation_to_pattern
from ..recipe.worlds.registry import find_world_type, get_world_type
from ..recipe.worlds.world_type import Feature
from .progress import mute_blender, run_with_progress_bar
from .recipes import print_warnings, recipe_from_arguments, source_from_arguments


def run_presets_verb(arguments: Namespace) -> None:
    """List the presets: the built-in ones, then your own"""
    shelf = read_catalog()
    width = min(max(map(len, shelf.presets)), 24)
    for name, preset in shelf.presets.items():
        print(f"{name:<{width}}  {' '.join(preset.recipe.description.split())}".rstrip())
    print_warnings(shelf.problems)


def run_run_verb(arguments: Namespace) -> None:
    """Run a recipe without Blender, and print the counts of its last generation and its fate"""
    recipe = recipe_from_arguments(arguments)
    wanted = [(arguments.save_history, write_history_npz), (arguments.save_census, write_census_csv)]
    outputs = [(path, write) for path, write in wanted if path]
    for path, _ in outputs:
        check_writable(path)
    whole_run = make_run(recipe)
    if arguments.save_pattern:
        check_pattern_can_hold(whole_run.world)
        check_suffix(arguments.save_pattern, whole_run.world.dimensions)
        check_writable(arguments.save_pattern)
    history, warning = run_with_progress_bar(compute_history_to_limit(whole_run, recipe.run.generations))
    print_warnings([warning] if warning else [])
    if arguments.save_pattern:
        print_warnings(save_pattern(generation_to_pattern(whole_run, history, history.last), arguments.save_pattern))
    for path, write in outputs:
        with replace_atomically(path) as partial:
            write(history, partial)
    census = history.census(history.last)
    if arguments.json:
        print(json.dumps(census._asdict()))
    else:
        for label, count in get_world_type(recipe).label_census(census):
            print(f"{label:<26}{count:>12}")
        print(find_fate(whole_run, history))


def run_find_rules_verb(arguments: Namespace) -> None:
    """Search for rules that stay alive, grow at a watchable pace and keep changing"""
    recipe = recipe_from_arguments(arguments, find_world_type(Feature.NONE, 3))
    tries, count = (Integer(1, 10**6).validate(f"--{name}", getattr(arguments, name)) for name in ("tries", "count"))
    offers = run_with_progress_bar(find_rules(recipe, tries, count, arguments.near, arguments.masks))
    for offer in offers:
        print(f"{offer.rule:<{max(len(each.rule) for each in offers)}}  {offer.about}")
    print_warnings([] if offers else [NO_RULE_FOUND])


def run_build_verb(arguments: Namespace) -> None:
    """Write a staged scene that plays and renders in any Blender"""
    source = source_from_arguments(arguments)
    check_output(arguments.output, ".blend")
    with mute_blender():
        _blender().build(source, arguments.output)
    print(f"Wrote {arguments.output}")


def run_render_verb(arguments: Namespace) -> None:
    """Render a still, numbered frames, or a film that resumes if it is stopped"""
    source, output, frames = source_from_arguments(arguments), arguments.output, _frames(arguments.frames)
    check_output(output, *IMAGE_FORMATS, ".mp4")
    written = [output]
    with mute_blender():
        if output.suffix.lower() == ".mp4":
            _blender().film(source, output, frames)
        else:
            if frames and len(frames) > 1:
                written = [output.with_stem(f"{output.stem}_{frame:04}") for frame in frames]
            _blender().stills(source, list(zip(frames or [None], written, strict=True)))
    print(f"Wrote {written[0]}" + (f" to {written[-1]}" if len(written) > 1 else ""))


def run_export_verb(arguments: Namespace) -> None:
    """Write one frame as a coloured mesh, for other programs"""
    source, frames = source_from_arguments(arguments), _frames(arguments.frame, "--frame")
    if frames and len(frames) > 1:
        raise StratalifeError(f"--frame takes one frame, not {arguments.frame!r}.")
    check_output(arguments.output, *MESH_SUFFIXES)
    with mute_blender():
        _blender().export(source, arguments.output, frames[0] if frames else None)
    print(f"Wrote {arguments.output}")


def run_farm_verb(arguments: Namespace) -> None:
    """Write a scene and an Open Job Description template, for a render farm"""
    source, frames = source_from_arguments(arguments), _frames(arguments.frames)
    chunk = Integer(1, MAX_FRAME).validate("--chunk", arguments.chunk)
    if not arguments.output.is_dir():
        check_writable(arguments.output)
        if arguments.output.exists():
            raise StratalifeError(f"Cannot write {arguments.output}: it is a file, and a farm needs a folder.")
    with mute_blender():
        template = _blender().farm(source, arguments.output, chunk, frames)
    print(f"Wrote {template}")


def _frames(text: str | None, flag: str = "--frames") -> range | None:
    if text is None:
        return None
    found = re.fullmatch(r"([0-9]{1,7})(?:-([0-9]{1,7}))?", text.strip())
    if not found or not int(found[1]) <= int(found[2] or found[1]) <= MAX_FRAME:
        raise StratalifeError(f"{flag} must be a frame or a rising range up to {MAX_FRAME}, like 1-48, not {text!r}.")
    return range(int(found[1]), int(found[2] or found[1]) + 1)


def _blender() -> Any:
    try:
        from . import scenes
    except ImportError as error:
        raise StratalifeError(
            f"Blender's Python module does not load: {error}. The README lists what it needs."
        ) from None
    return scenes
