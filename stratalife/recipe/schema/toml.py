"""Recipes as TOML text."""

import json
import re
import tomllib
from collections.abc import Iterable
from contextlib import suppress
from itertools import groupby
from typing import Any

from ...engine.worlds.world import CellName
from ...errors import StratalifeError
from ...formats.text import UNDECODABLE
from .recipe import SETTINGS, Recipe, Setting, get_setting
from .value_types import Cells, Tables, Text

FORMAT_VERSION = 2
FORMAT_1_DEFAULTS: dict[str, Any] = {"view.at_origin": False, "look.tile_thickness": 0.0}
"""What a recipe of format 1 means by leaving these out. A recipe that names no format has that one."""


def read_recipe(text: str) -> Recipe:
    """Return the recipe in a TOML text. Settings that the text leaves out keep their defaults."""
    return read_named_recipe(text)[1]


def read_named_recipe(text: str) -> tuple[str, Recipe]:
    """Return the name and the recipe in a TOML text. The name is empty if the text has none."""
    table = _parse_toml(text)
    if not table:
        raise StratalifeError("The recipe is empty.")

    version = table.pop("format", 1)
    if type(version) is not int or version < 1:
        raise StratalifeError(f"format must be a whole number such as {FORMAT_VERSION}, not {version!r}.")
    if version > FORMAT_VERSION:
        raise StratalifeError(
            f"The recipe has format {version}, and this Stratalife reads {FORMAT_VERSION}. Update Stratalife."
        )

    preset_name = Text().validate("name", table.pop("name", ""))
    description = Text().validate("description", table.pop("description", ""))
    values = dict(FORMAT_1_DEFAULTS) if version == 1 else {}
    for section, entries in table.items():
        if isinstance(entries, dict):
            values |= {f"{section}.{name}": value for name, value in entries.items()}
        else:
            values[section] = entries
    return preset_name, Recipe(description).updated(values)


def write_recipe(recipe: Recipe, settings: Iterable[Setting] = SETTINGS.values(), name: str = "") -> str:
    """Return TOML text with the recipe's values for these settings, which must be grouped by section."""
    lines = [f"format = {FORMAT_VERSION}"]
    if name:
        lines.append(f"name = {_format_value(name)}")
    if recipe.description:
        lines.append(f"description = {_format_value(recipe.description)}")
    for section, section_settings in groupby(settings, key=lambda setting: setting.section):
        lines += ["", f"[{section}]"]
        for setting in section_settings:
            value = setting.value_type.write(recipe[setting.key])
            lines.append(f"{setting.name} = {_format_value(value)}")
    return "\n".join(lines) + "\n"


def read_value(key: str, text: str) -> Any:
    """Parse a setting's value as it is typed on a command line: TOML, except that text needs no quotes."""
    value_type = get_setting(key).value_type
    value = _parse_typed_value(text)
    if isinstance(value_type, Tables) and isinstance(value, str):
        return re.findall(r"[^,\s]+", value)
    if isinstance(value_type, Text):
        return value if isinstance(value, str) else text
    # Text that is valid as it stands is kept, so that the colour 123456 does not become a number.
    return value if value_type.read(text) is None else text


def read_cells(text: str) -> tuple[CellName, ...]:
    """Parse a list of cells that is written as in a recipe."""
    cells: tuple[CellName, ...] = Cells().validate("The cells", _parse_typed_value(text))
    return cells


def _parse_typed_value(text: str) -> Any:
    """Return the TOML value or the number that a text spells, or else the text itself."""
    with suppress(StratalifeError):
        return _parse_toml(f"value = {text}")["value"]
    # People type `.3` and `007`, which TOML refuses.
    with suppress(ValueError):
        return float(text)
    return text


def _parse_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        blanked = re.sub(f"[\u00a0{UNDECODABLE}]", " ", text)
        if blanked != text:
            # Text copied from a web page has non-breaking spaces, which TOML takes only inside strings.
            return _parse_toml(blanked)
        last_line = len(text.rstrip("\n").split("\n"))
        reason = str(error).replace("at end of document", f"at line {last_line}, the end")
        raise StratalifeError(f"This is not valid TOML: {reason}.") from None


def _format_value(value: Any) -> str:
    """Return a value as TOML. A list of tables, or plain ASCII text with line breaks, takes several lines."""
    if isinstance(value, list | tuple) and len(value) > 1 and isinstance(value[0], dict):
        return "[\n" + "".join(f"    {_format_value(item)},\n" for item in value) + "]"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_format_value, value))}]"
    if isinstance(value, dict):
        entries = ", ".join(f"{name} = {_format_value(item)}" for name, item in value.items())
        return f"{{ {entries} }}"
    # A literal string has no escapes, so it is used only for printable ASCII without an apostrophe.
    if isinstance(value, str) and "\n" in value and re.fullmatch(r"[ -&(-~\n]*", value):
        return f"'''\n{value}'''"
    # JSON's strings, numbers and booleans are valid TOML, except that TOML needs the DEL character escaped.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
