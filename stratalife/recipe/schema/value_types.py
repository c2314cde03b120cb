"""The kinds of value that a setting can hold."""

import difflib
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, NamedTuple, cast

from ...engine.worlds.world import CellName
from ...errors import StratalifeError


class ValueType(ABC):
    """Checks a setting's values, and converts them to and from TOML's types."""

    @property
    @abstractmethod
    def expected(self) -> str:
        """A description of the valid values, worded to follow "must be" in an error message."""

    @abstractmethod
    def read(self, value: Any) -> Any:
        """Return the value in its normal form, or None if it is not valid."""

    def validate(self, name: str, value: Any) -> Any:
        """Return the value in its normal form, or raise an error that calls it `name`."""
        normalized = self.read(value)
        if normalized is None:
            value_text = str(value).lower() if isinstance(value, bool) else repr(value)
            raise StratalifeError(f"{name} must be {self.expected}, not {value_text:.80}.")
        return normalized

    def write(self, value: Any) -> Any:
        """Return the value in types that TOML can hold."""
        return value


@dataclass(frozen=True)
class Boolean(ValueType):
    expected = "true or false"

    def read(self, value: Any) -> bool | None:
        return {"true": True, "false": False}.get(str(value).lower())


@dataclass(frozen=True)
class Number(ValueType):
    low: float
    high: float
    degrees: bool = False

    @property
    def expected(self) -> str:
        return f"{'an angle in degrees' if self.degrees else 'a number'} from {self.low:g} to {self.high:g}"

    def read(self, value: Any) -> float | None:
        is_number = isinstance(value, Real) and not isinstance(value, bool)
        return float(value) if is_number and self.low <= value <= self.high else None


@dataclass(frozen=True)
class Integer(ValueType):
    low: int
    high: int

    @property
    def expected(self) -> str:
        return f"a whole number from {self.low} to {self.high}"

    def read(self, value: Any) -> int | None:
        number = Number(self.low, self.high).read(value)
        return int(number) if number is not None and number.is_integer() else None

    def round_and_clamp(self, value: float) -> int:
        """Return the valid whole number that is nearest to a value."""
        return min(max(round(value), self.low), self.high)


def validate_whole_number(name: str, value: Any) -> int:
    """Return a whole number of any size as an int, or raise an error that calls it `name`."""
    if isinstance(value, bool) or not (
        isinstance(value, Integral) or (isinstance(value, Real) and float(value).is_integer())
    ):
        raise StratalifeError(f"{name} must be a whole number, not {value!r:.80}.")
    return int(cast(Any, value))


@dataclass(frozen=True)
class Text(ValueType):
    expected = "text in quotes"

    def read(self, value: Any) -> str | None:
        return value if isinstance(value, str) else None


@dataclass(frozen=True)
class DataName(Text):
    """The name of a data-block. A modifier input holds the data-block itself."""

    of: str
    """Its type, such as "object" or "material"."""


@dataclass(frozen=True)
class Choice(ValueType):
    options: tuple[str, ...]

    @property
    def expected(self) -> str:
        return "one of " + ", ".join(self.options)

    def read(self, value: Any) -> str | None:
        word = value.strip().lower() if isinstance(value, str) else None
        return word if word in self.options else None


@dataclass(frozen=True)
class Color(ValueType):
    expected = 'an sRGB colour such as "#3a7cff"'

    def read(self, value: Any) -> str | None:
        match = isinstance(value, str) and re.fullmatch(r"#?([0-9a-f]{6})", value.strip().lower())
        return f"#{match[1]}" if match else None


@dataclass(frozen=True)
class Colors(ValueType):
    expected = 'a list of sRGB colours, such as ["#3a7cff", "#ff8a30"]'

    def read(self, value: Any) -> tuple[str, ...] | None:
        return _read_list(Color(), value) or None


@dataclass(frozen=True)
class Swatch(Text):
    """A small picture: rows of colours, each of three hexadecimal digits."""

    expected = "rows of equal length, with three hexadecimal digits for each pixel"

    def read(self, value: Any) -> str | None:
        if not isinstance(value, str):
            return None
        rows = value.lower().split()
        if not all(len(row) == len(rows[0]) and re.fullmatch("(?:[0-9a-f]{3})+", row) for row in rows):
            return None
        return "".join(f"{row}\n" for row in rows)


@dataclass(frozen=True)
class Direction(ValueType):
    expected = "three numbers from -1 to 1, such as [0, -1, 0]"

    def read(self, value: Any) -> tuple[float, ...] | None:
        parts = _read_list(Number(-1, 1), value)
        return parts if parts and len(parts) == 3 else None


@dataclass(frozen=True)
class Points(ValueType):
    expected = "a list of points, such as [[0, -1, 0.5]]"

    def read(self, value: Any) -> tuple[tuple[float, ...], ...] | None:
        if not isinstance(value, list | tuple):
            return None
        points = tuple(_read_list(Number(-1e12, 1e12), item) or () for item in value)
        return points if all(len(point) == 3 for point in points) else None


@dataclass(frozen=True)
class Extent(ValueType):
    """Lengths along several axes."""

    side: Integer
    axis_counts: tuple[int, ...]
    """How many lengths may be given."""
    example: str

    @property
    def expected(self) -> str:
        return f"like {self.example}, with each side from {self.side.low} to {self.side.high}"

    def read(self, value: Any) -> tuple[int, ...] | None:
        if isinstance(value, str) and re.fullmatch(r"[0-9]{1,12}( *[xX\u00d7] *[0-9]{1,12})*", value.strip()):
            value = [int(digits) for digits in re.findall(r"[0-9]+", value)]
        sides = _read_list(self.side, value if isinstance(value, list | tuple) else [value])
        return sides if sides and len(sides) in self.axis_counts else None

    def write(self, value: tuple[int, ...]) -> int | str:
        return value[0] if len(value) == 1 else "x".join(map(str, value))


@dataclass(frozen=True)
class Cells(ValueType):
    expected = "a list of cells, each a number or coordinates, such as [412, 97] or [[0, 0], [3, -1]]"

    def read(self, value: Any) -> tuple[CellName, ...] | None:
        if not isinstance(value, list | tuple):
            return None
        names = [_read_cell_name(item) for item in value]
        return None if None in names else cast(tuple[CellName, ...], tuple(dict.fromkeys(names)))


class Pick(NamedTuple):
    """A highlighted record, given by its cell and generation. None stands for the recipe's last generation."""

    cell: CellName
    generation: int | None = None


@dataclass(frozen=True)
class Picks(ValueType):
    expected = "a list of cells, such as [412, { cell = 97, generation = 40 }] or [[3, -1]]"

    def read(self, value: Any) -> tuple[Pick, ...] | None:
        # A single Pick is a tuple too, so isinstance would take it for a list of picks.
        items = value if type(value) in (list, tuple) else [value]
        picks = [self._read_pick(item) for item in items]
        return None if None in picks else cast(tuple[Pick, ...], tuple(dict.fromkeys(picks)))

    def write(self, value: tuple[Pick, ...]) -> list[Any]:
        return [pick.cell if pick.generation is None else pick._asdict() for pick in value]

    @staticmethod
    def _read_pick(item: Any) -> Pick | None:
        if isinstance(item, Pick):
            return item
        table = item if isinstance(item, dict) else {"cell": item}
        cell = _read_cell_name(table.get("cell"))
        generation = Integer(0, 2**31).read(table.get("generation", 0))
        if cell is None or generation is None or set(table) - {"cell", "generation"}:
            return None
        return Pick(cell, generation if "generation" in table else None)


@dataclass(frozen=True)
class Tables(ValueType):
    """A list of tables with these fields. Only the first field is required, and a bare string is short for it."""

    name: str
    fields: dict[str, ValueType]
    max_length: int | None = None

    @property
    def required_field(self) -> str:
        return next(iter(self.fields))

    @property
    def expected(self) -> str:
        limit = f"at most {self.max_length} " if self.max_length else ""
        return f"a list of {limit}tables that each have a {self.required_field}"

    def read(self, value: Any) -> tuple[dict[str, Any], ...] | None:
        if not isinstance(value, list | tuple) or (self.max_length and len(value) > self.max_length):
            return None
        tables = [{self.required_field: item} if isinstance(item, str) else item for item in value]
        if not all(isinstance(table, dict) and self.required_field in table for table in tables):
            return None
        return tuple({name: self._validate_field(name, item) for name, item in table.items()} for table in tables)

    def _validate_field(self, name: str, value: Any) -> Any:
        if name not in self.fields:
            raise make_unknown_name_error(f"key in {self.name} named", name, self.fields)
        return self.fields[name].validate(f"In {self.name}, {name}", value)


def make_unknown_name_error(noun: str, name: str, known_names: Iterable[str]) -> StratalifeError:
    """Return an error that says there is no `noun` of this name, and suggests the most similar known name."""

    def measure_similarity(known_name: str) -> float:
        whole = difflib.SequenceMatcher(None, name.lower(), known_name).ratio()
        last_word = difflib.SequenceMatcher(
            None, name.lower().rpartition(".")[2], known_name.rpartition(".")[2]
        ).ratio()
        # A key in the wrong section is as likely as a misspelt one, so its last word counts double.
        return whole + 2 * last_word

    nearest = max(known_names, key=measure_similarity)
    return StratalifeError(f"There is no {noun} {name!r}. The nearest is {nearest!r}.")


def _read_list(item_type: ValueType, values: Any) -> tuple[Any, ...] | None:
    """Return a list's items in their normal form, or None if it is not a list or any item is not valid."""
    if not isinstance(values, list | tuple):
        return None
    items = tuple(item_type.read(value) for value in values)
    return None if None in items else items


def _read_cell_name(value: Any) -> CellName | None:
    if isinstance(value, list | tuple):
        return _read_list(Integer(-(2**23), 2**23), value) if len(value) in (2, 3) else None
    return Integer(0, 2**53).read(value)
