"""The names that a released manual shows stay. UPDATE_NAMES=1 adds new ones to the list, and never takes from it."""

import argparse
import inspect
import os
import re
from pathlib import Path

import bpy

from stratalife import api, ui
from stratalife.cli.arguments import make_parser
from stratalife.recipe.presets.catalog import list_built_in_files
from stratalife.recipe.schema.looks import LOOKS
from stratalife.recipe.schema.recipe import SETTINGS

LIST = Path(__file__).with_name("public_names.txt")
ROOT = Path(__file__).parents[2]
PAGES = [
    path for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")] if path.stem not in ("architecture", "contributing")
]
MANUAL = "\n".join(path.read_text("utf-8") for path in PAGES)


def is_in_manual(word):
    return re.search(rf"(?<![\w-]){re.escape(word)}(?![\w-])", MANUAL) is not None


def list_keywords_in_manual(function, names):
    return [name for name in names if re.search(rf"\b{function}\(.*\b{name}=", MANUAL)]


def python_names():
    members = {name: getattr(module, name) for module in (api, api.blender) for name in module.__all__}
    members |= {f"Life.{name}": each for name, each in vars(api.Life).items() if name[0] != "_"}
    for label, member in members.items():
        name = label.rpartition(".")[2]
        if is_in_manual(name):
            yield f"python {label}"
            parameters = inspect.signature(member).parameters if inspect.isfunction(member) else ()
            yield from (f"python {label} {each}" for each in list_keywords_in_manual(name, parameters))


def operators():
    """The manual says that every button is one, so all their ids count."""
    ui.register()
    try:
        for name in dir(bpy.ops.stratalife):
            properties = getattr(bpy.ops.stratalife, name).get_rna_type().properties.keys()
            yield f"operator {name}"
            yield from (f"operator {name} {each}" for each in list_keywords_in_manual(name, properties))
    finally:
        ui.unregister()


def flags():
    (verbs,) = [each for each in make_parser()._actions if isinstance(each, argparse._SubParsersAction)]
    for verb, command in verbs.choices.items():
        yield f"verb {verb}"
        yield from (f"flag {flag}" for flag in command._option_string_actions if is_in_manual(flag))


def recipe_keys():
    """With their defaults and their looks' values, which presets leave out and so depend on."""
    for key, declared in SETTINGS.items():
        yield f"key {key} {declared.default!r}"
        yield from (f"key {key} may be {each}" for each in getattr(declared.value_type, "options", ()))
    yield from (f"look {name} {sorted(look.values.items())}" for name, look in LOOKS.items())
    yield from (f"preset {name}" for name in list_built_in_files())


def test_no_public_name_goes_away(make):
    attributes = (f"attribute {name}" for name in make().mesh.attributes.keys() if f"| `{name}` |" in MANUAL)  # noqa: SIM118
    found = {*python_names(), *operators(), *flags(), *recipe_keys(), *attributes}
    released = set(LIST.read_text().splitlines())
    if os.environ.get("UPDATE_NAMES"):
        released |= found
        LIST.write_text("".join(f"{line}\n" for line in sorted(released)))
    assert not released - found, "These were released, and must stay, in the code and in the manual"
    assert not found - released, "These are new: if they are meant to be public, run with UPDATE_NAMES=1"
