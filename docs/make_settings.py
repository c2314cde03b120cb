"""Write docs/settings.md from the schema: `python3 bootstrap.py settings`."""

from itertools import groupby
from pathlib import Path

from stratalife.recipe.schema.recipe import SETTINGS, Recipe
from stratalife.recipe.schema.toml import write_recipe
from stratalife.recipe.worlds.registry import WORLD_TYPES

PAGE = Path(__file__).with_name("settings.md")


def page() -> str:
    lines = [
        "# Settings",
        "",
        "Every key of a [recipe](presets.md#the-file), and of `--set section.key=value`. This page is made",
        "from the schema. View and look settings are also the modifier's inputs, and take keyframes.",
    ]
    for section, settings in groupby(SETTINGS.values(), key=lambda each: each.section):
        lines += ["", f"## {section}", "", "| Key | Label | Default | Takes | Meaning |", "|---|---|---|---|---|"]
        for each in settings:
            default = write_recipe(Recipe(), [each]).splitlines()[-1].partition(" = ")[2]
            only = "" if each.worlds == tuple(WORLD_TYPES) else f". For a {' or a '.join(each.worlds)}"
            lines.append(
                f"| `{each.name}` | {each.label} | `{default}` | {each.value_type.expected} | {each.tooltip}{only} |"
            )
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
