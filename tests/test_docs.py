import re
import runpy
import shlex
from pathlib import Path

import pytest

from stratalife.cli import main
from stratalife.cli.arguments import make_parser
from stratalife.cli.recipes import source_from_arguments
from stratalife.files import VIDEO_SUFFIXES
from stratalife.recipe.run import make_run
from stratalife.recipe.schema.toml import read_recipe

ROOT = Path(__file__).parent.parent
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8") for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
}


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", PAGES[page])


def commands(page):
    return re.findall(r"(?m)^    stratalife ((?!.*\[SOURCE)(?!presets).*)$", PAGES[page])


def test_the_settings_page_is_the_schemas():
    assert PAGES["docs/settings.md"] == runpy.run_path(str(ROOT / "docs" / "make_settings.py"))["page"]()


def test_the_examples_on_the_python_page_run(scene, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in blocks("docs/python.md", "python"):
        exec(example, names)
    assert {"ash.rle", "counts.csv", "life.png", "mine.toml"} <= {path.name for path in tmp_path.iterdir()}


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere_and_recipes_and_commands_are_understood(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page]):
        path = (ROOT / page).parent / target if target else ROOT / page
        assert path.exists()
        assert not anchor or re.search(rf"(?mi)^#+ {anchor.replace('-', '.')}$", path.read_text("utf-8")), anchor
    for recipe in blocks(page, "toml"):
        make_run(read_recipe(recipe.replace("[run]\nchanges", '[world]\nkind = "plane"\n[run]\nchanges')))
    for command in commands(page):
        source_from_arguments(make_parser().parse_args(shlex.split(command)))


@pytest.mark.slow
@pytest.mark.parametrize("command", [command for page in PAGES for command in commands(page)])
def test_a_command_in_the_manual_runs(command, tmp_path, monkeypatch, capsys):
    """Pictures are made small, and films and searches short."""
    monkeypatch.chdir(tmp_path)
    words = shlex.split(command)
    small = ["--resolution", "64x48", "--samples", "1"] * (words[0] == "render")
    small += ["--tries", "40"] * (words[0] == "find-rules")
    assert main([*words, *small, *["--frames", "1-2"] * any(word.endswith(VIDEO_SUFFIXES) for word in words)]) == 0
    printed = capsys.readouterr().out
    assert Path(words[words.index("-o") + 1]).exists() if "-o" in words else printed
