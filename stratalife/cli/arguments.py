"""The verbs and their flags."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from ..errors import StratalifeError
from ..files import VIDEO_SUFFIXES
from ..recipe.presets.catalog import DEFAULT_PRESET
from ..recipe.rule_finder import DEFAULT_OFFERS, DEFAULT_TRIES
from ..recipe.schema.looks import LOOKS
from ..recipe.schema.recipe import get_setting
from ..recipe.schema.run_settings import EDGE_NAMES
from ..recipe.worlds.registry import WORLD_TYPES
from ..recipe.worlds.surface import SHAPE_PRESETS
from . import verbs

# Each of these flags is short for --set: (flag, setting key, metavar).
_RECIPE_FLAGS = [
    ("--world", "world.kind", "|".join(WORLD_TYPES)),
    ("--shape", "world.shape", "|".join(SHAPE_PRESETS)),
    ("--size", "world.size", "N|WxH|WxDxH"),
    ("--edges", "world.edges", "|".join(EDGE_NAMES)),
    ("--rule", "run.rule", "RULE"),
    ("--generations", "run.generations", "N"),
    ("--keep", "run.keep", "N"),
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
_EXPORT_FLAGS = [("--detail", "view.detail", "low|medium|high")]


class _Parser(argparse.ArgumentParser):
    """A parser that raises a one-line error where argparse would print its usage and exit."""

    def error(self, message: str) -> NoReturn:
        raise StratalifeError(f"{message[0].upper()}{message[1:]}. See {self.prog} --help.")


def make_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="stratalife", description="The whole history of a Game of Life as one figure.")
    subparsers = parser.add_subparsers(required=True, metavar="VERB")

    def add_verb(name: str, function: Callable[[argparse.Namespace], None]) -> argparse.ArgumentParser:
        command = subparsers.add_parser(name, help=function.__doc__, description=function.__doc__, allow_abbrev=False)
        command.set_defaults(verb=function)
        return command

    add_verb("presets", verbs.list_presets)

    run = add_verb("run", verbs.run_recipe)
    _add_recipe_arguments(run, "A preset's name or a recipe file", _RECIPE_FLAGS)
    run.add_argument("--json", action="store_true", help="Print the counts as one JSON object")
    run.add_argument(
        "--save-history", type=Path, metavar="H.npz", help="Write all records and links: .npz, .csv, .graphml"
    )
    run.add_argument(
        "--save-pattern", type=Path, metavar="P.rle", help="Write the last generation: .rle, .cells, .rle3, .vox"
    )
    run.add_argument("--save-census", type=Path, metavar="C.csv", help="Write the counts of every generation")

    finder = add_verb("find-rules", verbs.search_for_rules)
    _add_recipe_arguments(finder, "The preset or recipe to try rules in", _RECIPE_FLAGS, default_source="life-3d")
    finder.add_argument("--near", action="store_true", help="Search near the recipe's own rule")
    finder.add_argument("--masks", action="store_true", help="Search neighbourhoods too")
    finder.add_argument(
        "--tries", type=int, default=DEFAULT_TRIES, metavar="N", help=f"Rules to try (default: {DEFAULT_TRIES})"
    )
    finder.add_argument(
        "--count", type=int, default=DEFAULT_OFFERS, metavar="N", help=f"Most to offer (default: {DEFAULT_OFFERS})"
    )

    build = add_verb("build", verbs.build_blend_file)
    _add_scene_arguments(build, "SCENE.blend", "The file to write")

    render = add_verb("render", verbs.render_scene)
    _add_scene_arguments(render, "OUT", "A .png, .jpg or .exr picture, or an .mp4, .webm, .mov or .gif film")
    render.add_argument("--frames", metavar="A-B", help="One frame, or a range: numbered pictures, or part of a film")

    export = add_verb("export", verbs.export_figure)
    _add_scene_arguments(
        export, "OUT", "A .glb, .usdc, .abc or .ply file, or an .stl to print", with_render_flags=False
    )
    export_frames = export.add_mutually_exclusive_group()
    export_frames.add_argument("--frame", metavar="N", help="The frame to export, if not the still's")
    export_frames.add_argument("--frames", metavar="A-B", help="Write these frames as an animation")

    bake = add_verb("bake", verbs.bake_mask)
    _add_recipe_arguments(bake, "A preset, a recipe or a .blend", _RECIPE_FLAGS, default_source="life-2d")
    bake.add_argument(
        "-o", "--output", type=Path, required=True, metavar="MASK.png", help="Or .exr. Frame numbers are added"
    )
    bake.add_argument("--frames", metavar="A-B", help="One frame or a range (default: all)")
    bake.add_argument(
        "--pixels",
        type=int,
        metavar="N",
        help="Across a UV map (default: 1024), or across each cell of a plane (default: 1)",
    )
    bake.add_argument("--figure", metavar="NAME", help="Which figure of a .blend (default: the active one)")

    farm = add_verb("farm", verbs.prepare_farm_job)
    _add_scene_arguments(farm, "FOLDER", "Where the scene, the worker and template.json go")
    farm.add_argument("--frames", metavar="A-B", help="A part of the film")
    video_formats = [suffix[1:] for suffix in VIDEO_SUFFIXES]
    farm.add_argument("--format", choices=video_formats, default="mp4", help="The film's format (default: mp4)")
    farm.add_argument("--chunk", type=int, default=24, metavar="N", help="Frames in each task (default: 24)")
    return parser


def _add_recipe_arguments(
    command: argparse.ArgumentParser,
    source_help: str,
    flags: list[tuple[str, str, str]],
    default_source: str = DEFAULT_PRESET,
) -> None:
    """Add the arguments that choose a recipe and override its settings."""
    command.add_argument("source", nargs="?", metavar="SOURCE", help=f"{source_help} (default: {default_source})")
    command.add_argument(
        "--pattern", help="Start from a file, a library name, pattern text, an apgcode, or - for standard input"
    )
    command.add_argument("--mesh", type=Path, metavar="FILE", help="Play on the faces of an .obj, .ply, .stl or .glb")
    command.add_argument("--cells", type=int, metavar="N", help="Remesh that file to about so many even quads")
    command.add_argument("--text", action="append", metavar="LINE", help="Start from text. Repeat it for more lines")
    command.set_defaults(settings=[])
    for flag, key, metavar in flags:
        # A flag appends "key=value" to the same list as --set, so the last one given wins whichever way it is spelt.
        to_assignment = f"{key}={{}}".format
        command.add_argument(
            flag, dest="settings", action="append", type=to_assignment, metavar=metavar, help=get_setting(key).tooltip
        )
    command.add_argument("--set", dest="settings", action="append", metavar="section.key=value", help="Any setting")


def _add_scene_arguments(
    command: argparse.ArgumentParser, output_metavar: str, output_help: str, with_render_flags: bool = True
) -> None:
    """Add the arguments of a verb that builds or opens a scene, and writes something from it."""
    flags = _RECIPE_FLAGS + _LOOK_FLAGS
    flags += _RENDER_FLAGS if with_render_flags else _EXPORT_FLAGS
    _add_recipe_arguments(command, "A preset, a recipe or a .blend", flags)
    command.add_argument("-o", "--output", type=Path, required=True, metavar=output_metavar, help=output_help)
    if with_render_flags:
        command.add_argument(
            "--quality", choices=("draft", "final"), help="A draft has half the size and a quarter of the samples"
        )
        command.add_argument(
            "--device",
            choices=("auto", "cpu", "gpu"),
            default="auto",
            help="What Cycles renders on. The default follows a .blend's own device and the cards in the preferences",
        )
        command.add_argument(
            "--stage",
            action="store_true",
            help="Give a .blend a camera if it has none, and key a film's listed shots. The file is not changed",
        )
