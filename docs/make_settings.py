"""Write docs/settings.md from the schema: `python3 bootstrap.py settings`."""

from itertools import groupby
from operator import attrgetter
from pathlib import Path

from stratalife.recipe.schema.recipe import SETTINGS, Recipe, Setting
from stratalife.recipe.schema.toml import write_recipe
from stratalife.recipe.worlds.registry import WORLD_TYPES

PAGE = Path(__file__).with_name("settings.md")


def format_row(setting: Setting) -> str:
    default = write_recipe(Recipe(), [setting]).splitlines()[-1].partition(" = ")[2]
    meaning = setting.tooltip
    if setting.worlds != tuple(WORLD_TYPES):
        meaning += f". For a {' or a '.join(setting.worlds)}"
    return f"| `{setting.name}` | {setting.label} | `{default}` | {setting.value_type.expected} | {meaning} |"


def page() -> str:
    """Return the page as Markdown, with a table for each section."""
    lines = [
        "# Settings",
        "",
        "Every key of a [recipe](presets.md#the-file), and of `--set section.key=value`. This page is made",
        "from the schema. View, look and mask settings are also the modifier's inputs, and take keyframes.",
    ]
    for section, settings in groupby(SETTINGS.values(), key=attrgetter("section")):
        lines += ["", f"## {section}", "", "| Key | Label | Default | Takes | Meaning |", "|---|---|---|---|---|"]
        lines += [format_row(setting) for setting in settings]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
