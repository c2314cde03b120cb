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
from .recipe import SETTINGS, Recipe, Setting, get_setting
from .value_types import Cells, Tables, Text

FORMAT = 1


def read_recipe(text: str) -> Recipe:
    """Settings that the text leaves out keep their defaults."""
    return read_named_recipe(text)[1]


def read_named_recipe(text: str) -> tuple[str, Recipe]:
    """With the name that a preset gives itself, if it does."""
    table = _parse(text)
    if not table:
        raise StratalifeError("The recipe is empty.")
    version = table.pop("format", FORMAT)
    if type(version) is not int or version < 1:
        raise StratalifeError(f"format must be a whole number such as {FORMAT}, not {version!r}.")
    if version > FORMAT:
        raise StratalifeError(
            f"The recipe has format {version}, and this Stratalife reads {FORMAT}. Update Stratalife."
        )
    title, description = (Text().validate(key, table.pop(key, "")) for key in ("name", "description"))
    values: dict[str, Any] = {}
    for section, entries in table.items():
        if isinstance(entries, dict):
            values |= {f"{section}.{name}": value for name, value in entries.items()}
        else:
            values[section] = entries
    return title, Recipe(description).updated(values)


def write_recipe(recipe: Recipe, settings: Iterable[Setting] = SETTINGS.values(), name: str = "") -> str:
    lines = [f"format = {FORMAT}"]
    lines += [
        f"{key} = {_literal(text)}" for key, text in [("name", name), ("description", recipe.description)] if text
    ]
    for section, group in groupby(settings, key=lambda declared: declared.section):
        lines += ["", f"[{section}]"]
        lines += [f"{each.name} = {_literal(each.value_type.write(recipe[each.key]))}" for each in group]
    return "\n".join(lines) + "\n"


def read_value(key: str, text: str) -> Any:
    """A value as typed on a command line: TOML, but text needs no quotes."""
    kind = get_setting(key).value_type
    value = _typed(text)
    if isinstance(kind, Tables) and isinstance(value, str):
        return re.findall(r"[^,\s]+", value)
    fits = isinstance(value, str) if isinstance(kind, Text) else kind.read(text) is None
    return value if fits else text


def read_cells(text: str) -> tuple[CellName, ...]:
    """A list of cells, written as in a recipe."""
    cells: tuple[CellName, ...] = Cells().validate("The cells", _typed(text))
    return cells


def _typed(text: str) -> Any:
    with suppress(StratalifeError):
        return _parse(f"value = {text}")["value"]
    # People type `.3` and `007`, which TOML refuses.
    with suppress(ValueError):
        return float(text)
    return text


def _parse(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        if "\u00a0" in text:
            # Text copied from a web page has non-breaking spaces, which TOML takes only inside strings.
            return _parse(text.replace("\u00a0", " "))
        last_line = len(text.rstrip("\n").split("\n"))
        reason = str(error).replace("at end of document", f"at line {last_line}, the end")
        raise StratalifeError(f"This is not valid TOML: {reason}.") from None


def _literal(value: Any) -> str:
    if isinstance(value, list | tuple) and len(value) > 1 and isinstance(value[0], dict):
        return "[\n" + "".join(f"    {_literal(item)},\n" for item in value) + "]"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_literal, value))}]"
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{name} = {_literal(item)}' for name, item in value.items())} }}"
    if isinstance(value, str) and "\n" in value and re.fullmatch(r"[ -&(-~\n]*", value):
        return f"'''\n{value}'''"
    # JSON's strings, numbers and booleans are TOML's too, but for one control character.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
