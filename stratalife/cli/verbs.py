"""What each verb does. Blender is imported late: `run` never needs it, and bad input should not wait for it."""

import json
import re
from argparse import Namespace
from typing import Any

from ..engine.fate import fate_of
from ..engine.stepping import simulating_to_limit
from ..errors import StratalifeError
from ..files import MESHES, PICTURES, check_output, check_writable, replacing
from ..formats.patterns import check_suffix, save_pattern
from ..formats.tables import write_census, write_history
from ..recipe.importing import pattern_at, pattern_dimensions
from ..recipe.kinds import Whole
from ..recipe.presets import read_shelf
from ..recipe.rule_finder import NONE_FOUND, finding_rules
from ..recipe.running import run_of
from ..recipe.sections.scene import LAST_FRAME
from .progress import blender_muted, with_bar
from .recipes import recipe_from, source_from, warn


def presets(arguments: Namespace) -> None:
    """List the presets: the built-in ones, then your own"""
    shelf = read_shelf()
    width = min(max(map(len, shelf.presets)), 24)
    for name, preset in shelf.presets.items():
        print(f"{name:<{width}}  {' '.join(preset.recipe.description.split())}".rstrip())
    warn(shelf.problems)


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
    history, warning = with_bar(simulating_to_limit(whole_run, recipe.run.generations))
    warn([warning] if warning else [])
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


def find_rules(arguments: Namespace) -> None:
    """Search for rules that stay alive, grow at a watchable pace and keep changing"""
    recipe = recipe_from(arguments, "volume")
    tries, count = (Whole(1, 10**6).checked(f"--{name}", getattr(arguments, name)) for name in ("tries", "count"))
    offers = with_bar(finding_rules(recipe, tries, count, arguments.near, arguments.masks))
    for offer in offers:
        print(f"{offer.rule:<{max(len(each.rule) for each in offers)}}  {offer.about}")
    warn([] if offers else [NONE_FOUND])


def build(arguments: Namespace) -> None:
    """Write a staged scene that plays and renders in any Blender"""
    source = source_from(arguments)
    check_output(arguments.output, ".blend")
    with blender_muted():
        _blender().build(source, arguments.output)
    print(f"Wrote {arguments.output}")


def render(arguments: Namespace) -> None:
    """Render a still, numbered frames, or a film that resumes if it is stopped"""
    source, output, frames = source_from(arguments), arguments.output, _frames(arguments.frames)
    check_output(output, *PICTURES, ".mp4")
    written = [output]
    with blender_muted():
        if output.suffix.lower() == ".mp4":
            _blender().film(source, output, frames)
        else:
            if frames and len(frames) > 1:
                written = [output.with_stem(f"{output.stem}_{frame:04}") for frame in frames]
            _blender().stills(source, list(zip(frames or [None], written, strict=True)))
    print(f"Wrote {written[0]}" + (f" to {written[-1]}" if len(written) > 1 else ""))


def export(arguments: Namespace) -> None:
    """Write one frame as a coloured mesh, for other programs"""
    source, frames = source_from(arguments), _frames(arguments.frame, "--frame")
    if frames and len(frames) > 1:
        raise StratalifeError(f"--frame takes one frame, not {arguments.frame!r}.")
    check_output(arguments.output, *MESHES)
    with blender_muted():
        _blender().export(source, arguments.output, frames[0] if frames else None)
    print(f"Wrote {arguments.output}")


def farm(arguments: Namespace) -> None:
    """Write a scene and an Open Job Description template, for a render farm"""
    source, frames = source_from(arguments), _frames(arguments.frames)
    chunk = Whole(1, LAST_FRAME).checked("--chunk", arguments.chunk)
    if not arguments.output.is_dir():
        check_writable(arguments.output)
        if arguments.output.exists():
            raise StratalifeError(f"Cannot write {arguments.output}: it is a file, and a farm needs a folder.")
    with blender_muted():
        template = _blender().farm(source, arguments.output, chunk, frames)
    print(f"Wrote {template}")


def _frames(text: str | None, flag: str = "--frames") -> range | None:
    if text is None:
        return None
    found = re.fullmatch(r"([0-9]{1,7})(?:-([0-9]{1,7}))?", text.strip())
    if not found or not int(found[1]) <= int(found[2] or found[1]) <= LAST_FRAME:
        raise StratalifeError(f"{flag} must be a frame or a rising range up to {LAST_FRAME}, like 1-48, not {text!r}.")
    return range(int(found[1]), int(found[2] or found[1]) + 1)


def _blender() -> Any:
    try:
        from . import scenes
    except ImportError as error:
        raise StratalifeError(
            f"Blender's Python module does not load: {error}. The README lists what it needs."
        ) from None
    return scenes
