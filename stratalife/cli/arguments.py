"""The verbs and their flags."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from ..engine.worlds.edges import EDGES
from ..errors import StratalifeError
from ..recipe.presets.catalog import DEFAULT_PRESET
from ..recipe.rule_finder import DEFAULT_OFFERS, DEFAULT_TRIES
from ..recipe.schema.looks import LOOKS
from ..recipe.schema.recipe import get_setting
from ..recipe.worlds.registry import WORLD_TYPES
from . import verbs

_RECIPE_FLAGS = [
    ("--world", "world.kind", "|".join(WORLD_TYPES)),
    ("--size", "world.size", "N|WxH|WxDxH"),
    ("--edges", "world.edges", "|".join([*EDGES, "open"])),
    ("--rule", "run.rule", "RULE"),
    ("--generations", "run.generations", "N"),
    ("--seed", "run.seed", "N"),
    ("--density", "start.density", "FRACTION"),
    ("--spontaneous", "run.spontaneous", "FRACTION"),
]
_LOOK_FLAGS = [("--look", "look.name", "|".join(LOOKS)), ("--shots", "film.shots", "SHOT,SHOT,...")]
_RENDER_FLAGS = [
    ("--resolution", "render.resolution", "WxH"),
    ("--samples", "render.samples", "N"),
    ("--engine", "render.engine", "cycles|eevee"),
]


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise StratalifeError(f"{message[0].upper()}{message[1:]}. See {self.prog} --help.")


def make_parser() -> argparse.ArgumentParser:
    top = _Parser(prog="stratalife", description="The whole history of a Game of Life as one figure.")
    commands = top.add_subparsers(required=True, metavar="VERB")

    def verb(name: str, action: Callable[[argparse.Namespace], None]) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=action.__doc__, description=action.__doc__, allow_abbrev=False)
        command.set_defaults(verb=action)
        return command

    verb("presets", verbs.run_presets_verb)

    run = _with_recipe(verb("run", verbs.run_run_verb), "a preset's name or a recipe file", _RECIPE_FLAGS)
    run.add_argument("--json", action="store_true", help="Print the counts as one JSON object")
    run.add_argument("--save-history", type=Path, metavar="H.npz", help="Write all records and links as arrays")
    run.add_argument(
        "--save-pattern", type=Path, metavar="P.rle", help="Write the last generation: .rle, .cells, .rle3"
    )
    run.add_argument("--save-census", type=Path, metavar="C.csv", help="Write the counts of every generation")

    finder = _with_recipe(
        verb("find-rules", verbs.run_find_rules_verb), "the preset or recipe to try rules in", _RECIPE_FLAGS, "life-3d"
    )
    finder.add_argument("--near", action="store_true", help="Search near the recipe's own rule")
    finder.add_argument("--masks", action="store_true", help="Search neighbourhoods too")
    finder.add_argument(
        "--tries", type=int, default=DEFAULT_TRIES, metavar="N", help=f"Rules to try (default: {DEFAULT_TRIES})"
    )
    finder.add_argument(
        "--count", type=int, default=DEFAULT_OFFERS, metavar="N", help=f"Most to offer (default: {DEFAULT_OFFERS})"
    )

    def scene_verb(name: str, output: str, about: str, renders: bool = True) -> argparse.ArgumentParser:
        flags = _RECIPE_FLAGS + _LOOK_FLAGS + _RENDER_FLAGS * renders
        command = _with_recipe(verb(name, getattr(verbs, f"run_{name}_verb")), "a preset, a recipe or a .blend", flags)
        command.add_argument("-o", "--output", type=Path, required=True, metavar=output, help=about)
        if renders:
            command.add_argument(
                "--quality", choices=("draft", "final"), help="A draft has half the size and a quarter of the samples"
            )
        return command

    scene_verb("build", "SCENE.blend", "The file to write")
    render = scene_verb("render", "OUT", "A .png, .jpg, .exr or .mp4 file")
    render.add_argument("--frames", metavar="A-B", help="One frame, or a range: numbered pictures, or part of a film")
    export = scene_verb("export", "OUT", "A .glb, .usdc or .ply file", renders=False)
    export.add_argument("--frame", metavar="N", help="The frame to export, if not the still's")
    farm = scene_verb("farm", "FOLDER", "Where the scene, the worker and template.json go")
    farm.add_argument("--frames", metavar="A-B", help="A part of the film")
    farm.add_argument("--chunk", type=int, default=24, metavar="N", help="Frames in each task (default: 24)")
    return top


def _with_recipe(
    command: argparse.ArgumentParser, sources: str, flags: list[tuple[str, str, str]], default: str = DEFAULT_PRESET
) -> argparse.ArgumentParser:
    command.add_argument("source", nargs="?", metavar="SOURCE", help=f"{sources.capitalize()} (default: {default})")
    command.add_argument("--pattern", metavar="FILE", help="Start from a pattern file, or a library pattern by name")
    command.set_defaults(settings=[])
    for flag, key, metavar in flags:
        # Each flag is short for a --set, so the last one given wins whichever way it is spelt.
        as_setting = f"{key}={{}}".format
        command.add_argument(
            flag, dest="settings", action="append", type=as_setting, metavar=metavar, help=get_setting(key).tooltip
        )
    command.add_argument("--set", dest="settings", action="append", metavar="section.key=value", help="Any setting")
    return command
