"""The verbs and their flags."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from ..errors import StratalifeError
from ..recipe.presets import DEFAULT
from ..recipe.schema import setting
from . import verbs

_RECIPE_FLAGS = [
    ("--world", "world.kind", "sphere|plane|volume"),
    ("--size", "world.size", "N|WxH|WxDxH"),
    ("--edges", "world.edges", "dead|wrapped|open"),
    ("--rule", "run.rule", "RULE"),
    ("--generations", "run.generations", "N"),
    ("--seed", "run.seed", "N"),
    ("--density", "start.density", "FRACTION"),
    ("--spontaneous", "run.spontaneous", "FRACTION"),
]
_RENDER_FLAGS = [
    ("--resolution", "render.resolution", "WxH"),
    ("--samples", "render.samples", "N"),
    ("--engine", "render.engine", "cycles|eevee"),
]


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise StratalifeError(f"{message[0].upper()}{message[1:]}. See {self.prog} --help.")


def parser() -> argparse.ArgumentParser:
    top = _Parser(prog="stratalife", description="The whole history of a Game of Life as one figure.")
    commands = top.add_subparsers(required=True, metavar="VERB")

    def verb(name: str, action: Callable[[argparse.Namespace], None]) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=action.__doc__, description=action.__doc__, allow_abbrev=False)
        command.set_defaults(verb=action)
        return command

    verb("presets", verbs.presets)

    run = _with_recipe(verb("run", verbs.run), "a preset's name or a recipe file", _RECIPE_FLAGS)
    run.add_argument("--json", action="store_true", help="Print the counts as one JSON object")
    run.add_argument("--save-history", type=Path, metavar="H.npz", help="Write all records and links as arrays")
    run.add_argument(
        "--save-pattern", type=Path, metavar="P.rle", help="Write the last generation: .rle, .cells, .rle3"
    )
    run.add_argument("--save-census", type=Path, metavar="C.csv", help="Write the counts of every generation")

    build = _with_recipe(verb("build", verbs.build), "a preset's name or a recipe file", _RECIPE_FLAGS + _RENDER_FLAGS)
    build.add_argument("-o", "--output", type=Path, required=True, metavar="SCENE.blend", help="The file to write")

    render = _with_recipe(verb("render", verbs.render), "a preset, a recipe or a .blend", _RECIPE_FLAGS + _RENDER_FLAGS)
    render.add_argument("-o", "--output", type=Path, required=True, metavar="OUT", help="A .png, .jpg or .exr file")
    render.add_argument("--frames", metavar="A-B", help="One frame, or a range written as numbered pictures")
    return top


def _with_recipe(
    command: argparse.ArgumentParser, sources: str, flags: list[tuple[str, str, str]]
) -> argparse.ArgumentParser:
    command.add_argument("source", nargs="?", metavar="SOURCE", help=f"{sources.capitalize()} (default: {DEFAULT})")
    command.add_argument("--pattern", metavar="FILE", help="Start from a pattern file, or a library pattern by name")
    command.set_defaults(settings=[])
    for flag, key, metavar in flags:
        # Each flag is short for a --set, so the last one given wins whichever way it is spelt.
        as_setting = f"{key}={{}}".format
        command.add_argument(
            flag, dest="settings", action="append", type=as_setting, metavar=metavar, help=setting(key).tooltip
        )
    command.add_argument("--set", dest="settings", action="append", metavar="section.key=value", help="Any setting")
    return command
