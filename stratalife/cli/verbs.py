"""What each verb does. Blender is imported late: `run` never needs it, and bad input should not wait for it."""

import json
import re
from argparse import Namespace
from pathlib import Path
from typing import Any

from ..engine.run import simulating
from ..errors import StratalifeError
from ..files import check_readable, check_writable, replacing
from ..formats.tables import write_census, write_history
from ..recipe.presets import DEFAULT, load_recipe, preset_files
from ..recipe.running import run_of
from ..recipe.schema import Recipe
from ..recipe.toml import read_value
from .progress import blender_muted, with_bar

_LAST_FRAME = 1_048_574


def presets(arguments: Namespace) -> None:
    """List the presets"""
    names = list(preset_files())
    for name in names:
        print(f"{name:<{max(map(len, names))}}  {load_recipe(name).description}")


def run(arguments: Namespace) -> None:
    """Run a recipe without Blender, and print the counts of its last generation"""
    recipe = _recipe(arguments)
    wanted = [(arguments.save_history, write_history), (arguments.save_census, write_census)]
    outputs = [(path, write) for path, write in wanted if path]
    for path, _ in outputs:
        check_writable(path)
    history = with_bar(simulating(run_of(recipe), recipe.run.generations))
    for path, write in outputs:
        with replacing(path) as partial:
            write(history, partial)
    census = history.census(history.last)
    if arguments.json:
        print(json.dumps(census._asdict()))
    else:
        for label, count in census.labelled(recipe.world.kind):
            print(f"{label:<26}{count:>12}")


def build(arguments: Namespace) -> None:
    """Write a staged scene that plays and renders in any Blender"""
    recipe = _recipe(arguments)
    _check_output(arguments.output, ".blend")
    with blender_muted():
        _blender().build(recipe, arguments.output)
    print(f"Wrote {arguments.output}")


def render(arguments: Namespace) -> None:
    """Render a still of the last generation, or of the frames given"""
    saved = Path(arguments.source) if (arguments.source or "").lower().endswith(".blend") else None
    quality = _quality_for_saved(saved, arguments) if saved else {}
    source = saved or _recipe(arguments)
    _check_output(arguments.output, ".png", ".jpg", ".jpeg", ".exr")
    pictures = _pictures(arguments.output, arguments.frames)
    with blender_muted():
        _blender().render(source, quality, pictures)
    print(f"Wrote {pictures[0][1]}" + (f" to {pictures[-1][1]}" if len(pictures) > 1 else ""))


def _settings(arguments: Namespace) -> dict[str, Any]:
    values = {}
    for assignment in arguments.settings:
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise StratalifeError(f"--set takes section.key=value, such as view.fur=false, not {assignment!r}.")
        values[key] = read_value(key, text)
    return values


def _recipe(arguments: Namespace) -> Recipe:
    recipe = load_recipe(arguments.source or DEFAULT).updated(_settings(arguments))
    run_of(recipe)
    return recipe


def _quality_for_saved(path: Path, arguments: Namespace) -> dict[str, Any]:
    check_readable(path)
    values = _settings(arguments)
    if other := [key for key in values if not key.startswith("render.")]:
        raise StratalifeError(f"{other[0]} cannot be set on a .blend, which is rendered as it was saved.")
    checked = Recipe().updated(values)
    return {key.removeprefix("render."): checked[key] for key in values}


def _check_output(path: Path, *suffixes: str) -> None:
    if path.suffix.lower() not in suffixes:
        raise StratalifeError(f"Cannot write {path}: its name must end in {' or '.join(suffixes)}.")
    check_writable(path)


def _pictures(output: Path, frames: str | None) -> list[tuple[int | None, Path]]:
    """Each frame to render, or None for the current one, with its file."""
    if frames is None:
        return [(None, output)]
    found = re.fullmatch(r"([0-9]{1,7})(?:-([0-9]{1,7}))?", frames.strip())
    if not found or not int(found[1]) <= int(found[2] or found[1]) <= _LAST_FRAME:
        raise StratalifeError(
            f"--frames must be a frame or a rising range up to {_LAST_FRAME}, like 1-48, not {frames!r}."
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
