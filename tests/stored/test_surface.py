"""What has been released stays. UPDATE_SURFACE=1 adds what is new to the list, and never takes from it."""

import argparse
import inspect
import os
from pathlib import Path

import bpy

from stratalife import api, ui
from stratalife.cli.arguments import make_parser
from stratalife.recipe.presets.catalog import list_built_in_files
from stratalife.recipe.schema.looks import LOOKS
from stratalife.recipe.schema.recipe import SETTINGS

LIST = Path(__file__).parent / "surface.txt"


def python_names():
    for module in (api, api.blender):
        for name in module.__all__:
            found = getattr(module, name)
            members = [f"{name}.{each}" for each in vars(found) if each[0] != "_"] if found is api.Life else []
            yield from (
                f"python {each}"
                for each in [name, *members, *(f"{name}.{each}" for each in getattr(found, "_fields", ()))]
            )
            for label, function in [
                (name, found),
                *((each, getattr(found, each.partition(".")[2])) for each in members),
            ]:
                for at, parameter in enumerate(
                    inspect.signature(function).parameters if inspect.isfunction(function) else ()
                ):
                    yield f"python {label} {at} {parameter}"


def operators():
    ui.register()
    try:
        for name in dir(bpy.ops.stratalife):
            yield from (
                f"operator {name} {each.identifier}"
                for each in getattr(bpy.ops.stratalife, name).get_rna_type().properties
            )
    finally:
        ui.unregister()


def flags():
    (verbs,) = [each for each in make_parser()._actions if isinstance(each, argparse._SubParsersAction)]
    return (f"flag {verb} {flag}" for verb, command in verbs.choices.items() for flag in command._option_string_actions)


def recipe_keys():
    """With their defaults and their looks' values, which presets leave out and so depend on."""
    for key, declared in SETTINGS.items():
        yield f"key {key} {declared.default!r}"
        yield from (f"key {key} may be {each}" for each in getattr(declared.value_type, "options", ()))
    yield from (f"look {name} {key} {value}" for name, look in LOOKS.items() for key, value in look.values.items())
    yield from (f"preset {name}" for name in list_built_in_files())


def test_no_public_name_goes_away(make):
    figures = [make(), make("life-2d", run_rule="23/3/4"), make("life-2d", world_edges="open", run_generations=3)]
    names = {each.name for figure in figures for each in figure.object.data.attributes if not each.is_internal}
    found = {*python_names(), *operators(), *flags(), *recipe_keys(), *(f"attribute {name}" for name in names)}
    released = set(LIST.read_text().splitlines())
    if os.environ.get("UPDATE_SURFACE"):
        released |= found
        LIST.write_text("".join(f"{line}\n" for line in sorted(released)))
    assert not released - found, "These were released, and must stay"
    assert not found - released, "These are new: if they are meant to be public, run with UPDATE_SURFACE=1"
