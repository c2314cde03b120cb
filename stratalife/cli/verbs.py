"""What each verb does. Blender is imported late: `run` never needs it, and bad input should not wait for it."""

import json
import re
from argparse import Namespace
from pathlib import Path
from typing import Any

from ..engine.fate import fate_of
from ..engine.stepping import simulating
from ..errors import StratalifeError
from ..files import check_writable, replacing
from ..formats.patterns import check_suffix, save_pattern
from ..formats.tables import write_census, write_history
from ..recipe.importing import pattern_at, pattern_dimensions
from ..recipe.presets import load_recipe, preset_files
from ..recipe.running import run_of
from ..recipe.sections import LAST_FRAME
from .progress import blender_muted, with_bar
from .recipes import quality_for_saved, recipe_from, warn


def presets(arguments: Namespace) -> None:
    """List the presets"""
    names = list(preset_files())
    for name in names:
        print(f"{name:<{max(map(len, names))}}  {load_recipe(name).description}")


def run(arguments: Namespace) -> None:
    """Run a recipe without Blender, and print the counts of its last generation and its fate"""
    recipe = recipe_from(arguments)
    wanted = [(arguments.save_history, write_history), (arguments.save_census, write_census)]
    outputs = [(path, write) for path, write in wanted if path]
    for path, _ in outputs:
        check_writable(path)
    whole_run = run_of(recipe)
    if arguments.save_pattern:
        check_suffix(arguments.save_pattern, pattern_dimensions(whole_run.world))
        check_writable(arguments.save_pattern)
    history = with_bar(simulating(whole_run, recipe.run.generations))
    if arguments.save_pattern:
        warn(save_pattern(pattern_at(whole_run, history, history.last), arguments.save_pattern))
    for path, write in outputs:
        with replacing(path) as partial:
            write(history, partial)
    census = history.census(history.last)
    if arguments.json:
        print(json.dumps(census._asdict()))
    else:
        for label, count in census.labelled(recipe.world.kind):
            print(f"{label:<26}{count:>12}")
        print(fate_of(whole_run, history))


def build(arguments: Namespace) -> None:
    """Write a staged scene that plays and renders in any Blender"""
    recipe = recipe_from(arguments)
    _check_output(arguments.output, ".blend")
    with blender_muted():
        _blender().build(recipe, arguments.output)
    print(f"Wrote {arguments.output}")


def render(arguments: Namespace) -> None:
    """Render a still of the last generation, or of the frames given"""
    saved = Path(arguments.source) if (arguments.source or "").lower().endswith(".blend") else None
    quality = quality_for_saved(saved, arguments) if saved else {}
    source = saved or recipe_from(arguments)
    _check_output(arguments.output, ".png", ".jpg", ".jpeg", ".exr")
    pictures = _pictures(arguments.output, arguments.frames)
    with blender_muted():
        _blender().render(source, quality, pictures)
    print(f"Wrote {pictures[0][1]}" + (f" to {pictures[-1][1]}" if len(pictures) > 1 else ""))


def _check_output(path: Path, *suffixes: str) -> None:
    if path.suffix.lower() not in suffixes:
        raise StratalifeError(f"Cannot write {path}: its name must end in {' or '.join(suffixes)}.")
    check_writable(path)


def _pictures(output: Path, frames: str | None) -> list[tuple[int | None, Path]]:
    """Each frame to render, or None for the current one, with its file."""
    if frames is None:
        return [(None, output)]
    found = re.fullmatch(r"([0-9]{1,7})(?:-([0-9]{1,7}))?", frames.strip())
    if not found or not int(found[1]) <= int(found[2] or found[1]) <= LAST_FRAME:
        raise StratalifeError(
            f"--frames must be a frame or a rising range up to {LAST_FRAME}, like 1-48, not {frames!r}."
        )
    first, last = int(found[1]), int(found[2] or found[1])
    if first == last:
        return [(first, output)]
    return [(frame, output.with_stem(f"{output.stem}_{frame:04}")) for frame in range(first, last + 1)]


def _blender() -> Any:
    try:
        from . import scenes
    except ImportError as error:
        raise StratalifeError(
            f"Blender's Python module does not load: {error}. The README lists what it needs."
        ) from None
    return scenes
