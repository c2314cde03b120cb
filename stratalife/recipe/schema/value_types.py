"""The kinds of value that a setting can hold."""

import difflib
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Any, NamedTuple, cast

from ...engine.worlds.world import CellName
from ...errors import StratalifeError


class ValueType(ABC):
    @property
    @abstractmethod
    def expected(self) -> str:
        """What fits, worded to follow "must be"."""

    @abstractmethod
    def read(self, value: Any) -> Any:
        """The value in its one normal form, or None if it does not fit."""

    def validate(self, name: str, value: Any) -> Any:
        normal = self.read(value)
        if normal is None:
            shown = str(value).lower() if isinstance(value, bool) else repr(value)
            raise StratalifeError(f"{name} must be {self.expected}, not {shown:.80}.")
        return normal

    def write(self, value: Any) -> Any:
        """The value in TOML's types."""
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

    def nearest(self, value: float) -> int:
        return min(max(round(value), self.low), self.high)


@dataclass(frozen=True)
class Text(ValueType):
    expected = "text in quotes"

    def read(self, value: Any) -> str | None:
        return value if isinstance(value, str) else None


@dataclass(frozen=True)
class DataName(Text):
    """The name of an object or a material. In Blender, the thing itself."""

    of: str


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
        found = isinstance(value, str) and re.fullmatch(r"#?([0-9a-f]{6})", value.strip().lower())
        return f"#{found[1]}" if found else None


@dataclass(frozen=True)
class Colors(ValueType):
    expected = 'a list of sRGB colours, such as ["#3a7cff", "#ff8a30"]'

    def read(self, value: Any) -> tuple[str, ...] | None:
        return _each(Color(), value) or None


@dataclass(frozen=True)
class Swatch(Text):
    """A small picture: rows of colours, each of three hexadecimal digits."""

    expected = "rows of equal length, with three hexadecimal digits for each pixel"

    def read(self, value: Any) -> str | None:
        rows = value.lower().split() if isinstance(value, str) else ["?"]
        fits = all(len(row) == len(rows[0]) and len(row) % 3 == 0 and not row.strip("0123456789abcdef") for row in rows)
        return "".join(f"{row}\n" for row in rows) if fits else None


@dataclass(frozen=True)
class Direction(ValueType):
    expected = "three numbers from -1 to 1, such as [0, -1, 0]"

    def read(self, value: Any) -> tuple[float, ...] | None:
        parts = _each(Number(-1, 1), value)
        return parts if parts and len(parts) == 3 else None


@dataclass(frozen=True)
class Extent(ValueType):
    """Lengths along several axes."""

    side: Integer
    axes: tuple[int, ...]
    example: str

    @property
    def expected(self) -> str:
        return f"like {self.example}, with each side from {self.side.low} to {self.side.high}"

    def read(self, value: Any) -> tuple[int, ...] | None:
        if isinstance(value, str) and re.fullmatch(r"[0-9]{1,12}( *[xX\u00d7] *[0-9]{1,12})*", value.strip()):
            value = [int(digits) for digits in re.findall(r"[0-9]+", value)]
        sides = _each(self.side, value if isinstance(value, list | tuple) else [value])
        return sides if sides and len(sides) in self.axes else None

    def write(self, value: tuple[int, ...]) -> int | str:
        return value[0] if len(value) == 1 else "x".join(map(str, value))


@dataclass(frozen=True)
class Cells(ValueType):
    expected = "a list of cells, each a number or coordinates, such as [412, 97] or [[0, 0], [3, -1]]"

    def read(self, value: Any) -> tuple[CellName, ...] | None:
        names = [_cell_name(item) for item in value] if isinstance(value, list | tuple) else [None]
        return None if None in names else cast(tuple[CellName, ...], tuple(dict.fromkeys(names)))


def _cell_name(value: Any) -> CellName | None:
    if isinstance(value, list | tuple):
        return _each(Integer(-(2**23), 2**23), value) if len(value) in (2, 3) else None
    return Integer(0, 2**53).read(value)


class Pick(NamedTuple):
    """A record, named by its cell. Without a generation, it is of the recipe's last."""

    cell: CellName
    generation: int | None = None


@dataclass(frozen=True)
class Picks(ValueType):
    expected = "a list of cells, such as [412, { cell = 97, generation = 40 }] or [[3, -1]]"

    def read(self, value: Any) -> tuple[Pick, ...] | None:
        picks = [self._pick(item) for item in (value if type(value) in (list, tuple) else [value])]
        return None if None in picks else cast(tuple[Pick, ...], tuple(dict.fromkeys(picks)))

    def write(self, value: tuple[Pick, ...]) -> list[Any]:
        return [pick.cell if pick.generation is None else pick._asdict() for pick in value]

    @staticmethod
    def _pick(item: Any) -> Pick | None:
        if isinstance(item, Pick):
            return item
        parts = item if isinstance(item, dict) else {"cell": item}
        cell, generation = _cell_name(parts.get("cell")), Integer(0, 2**31).read(parts.get("generation", 0))
        if cell is None or generation is None or set(parts) - {"cell", "generation"}:
            return None
        return Pick(cell, generation if "generation" in parts else None)


@dataclass(frozen=True)
class Tables(ValueType):
    """A list of tables that each have the first of these fields, and any others. A word stands for the first."""

    name: str
    fields: dict[str, ValueType]
    most: int | None = None

    @property
    def expected(self) -> str:
        most = f"at most {self.most} " if self.most else ""
        return f"a list of {most}tables that each have a {next(iter(self.fields))}"

    def read(self, value: Any) -> tuple[dict[str, Any], ...] | None:
        first = next(iter(self.fields))
        if not isinstance(value, list | tuple) or len(value) > (self.most or len(value)):
            return None
        tables = [{first: each} if isinstance(each, str) else each for each in value]
        if not all(isinstance(table, dict) and first in table for table in tables):
            return None
        return tuple({name: self._field(name, item) for name, item in table.items()} for table in tables)

    def _field(self, name: str, value: Any) -> Any:
        if name not in self.fields:
            raise make_unknown_name_error(f"key in {self.name} named", name, self.fields)
        return self.fields[name].validate(f"In {self.name}, {name}", value)


def _each(kind: ValueType, values: Any) -> tuple[Any, ...] | None:
    if not isinstance(values, list | tuple):
        return None
    parts = tuple(kind.read(value) for value in values)
    return None if None in parts else parts


def make_unknown_name_error(what: str, name: str, known: Iterable[str]) -> StratalifeError:
    """The error for a name that is not known, with the nearest that is."""

    def likeness(other: str) -> float:
        # A key in the wrong section is as likely as a misspelt one, so its last word counts most.
        pairs = [(name.lower(), other), *[(name.lower().rpartition(".")[2], other.rpartition(".")[2])] * 2]
        return sum(difflib.SequenceMatcher(None, *pair).ratio() for pair in pairs)

    return StratalifeError(f"There is no {what} {name!r}. The nearest is {max(known, key=likeness)!r}.")
