"""Well-known patterns, by name."""

from typing import NamedTuple

from .pattern import Pattern
from .pattern_files import parse_pattern

_PULSAR_BAR = "2b3o3b3o"
_PULSAR_SIDES = "o4bobo4bo$o4bobo4bo$o4bobo4bo"
_PULSAR = f"{_PULSAR_BAR}2${_PULSAR_SIDES}${_PULSAR_BAR}2${_PULSAR_BAR}${_PULSAR_SIDES}2${_PULSAR_BAR}"
_GUN = "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o"


class LibraryEntry(NamedTuple):
    title: str
    about: str
    cells: str
    """RLE without a header. A `/` begins the next layer of a volume."""
    rule: str = "B3/S23"

    @property
    def dimensions(self) -> int:
        return 3 if "/" in self.cells else 2

    def to_pattern(self) -> Pattern:
        """Return the entry as a pattern that is centred on the origin."""
        header = "x=0 y=0 z=0" if self.dimensions == 3 else "x=0 y=0"
        parsed = parse_pattern(f"{header} rule={self.rule}\n{self.cells}!").centred()
        return Pattern.from_cells(parsed.cells, rule=self.rule)


LIBRARY = {
    entry.title.lower().replace(" ", "-"): entry
    for entry in [
        LibraryEntry("Glider", "A spaceship that moves one cell diagonally every 4 generations", "bo$2bo$3o"),
        LibraryEntry("Lightweight Spaceship", "Moves two cells every 4 generations", "o2bo$4bo$o3bo$b4o"),
        LibraryEntry("Middleweight Spaceship", "Moves two cells every 4 generations", "2bo$o3bo$5bo$o4bo$b5o"),
        LibraryEntry("Heavyweight Spaceship", "Moves two cells every 4 generations", "2b2o$o4bo$6bo$o5bo$b6o"),
        LibraryEntry("Gosper Gun", "Fires a glider every 30 generations", _GUN),
        LibraryEntry("Block", "A still life", "2o$2o"),
        LibraryEntry("Beehive", "A still life", "b2o$o2bo$b2o"),
        LibraryEntry("Loaf", "A still life", "b2o$o2bo$bobo$2bo"),
        LibraryEntry("Boat", "A still life", "2o$obo$bo"),
        LibraryEntry("Blinker", "An oscillator of period 2", "3o"),
        LibraryEntry("Toad", "An oscillator of period 2", "b3o$3o"),
        LibraryEntry("Beacon", "An oscillator of period 2", "2o$o$3bo$2b2o"),
        LibraryEntry("Pulsar", "An oscillator of period 3", _PULSAR),
        LibraryEntry("Pentadecathlon", "An oscillator of period 15", "2bo4bo$2ob4ob2o$2bo4bo"),
        LibraryEntry("R-pentomino", "A methuselah that settles after 1,103 generations", "b2o$2o$bo"),
        LibraryEntry("Acorn", "A methuselah that settles after 5,206 generations", "bo$3bo$2o2b3o"),
        LibraryEntry("B-heptomino", "A methuselah that settles after 148 generations", "ob2o$3o$bo"),
        LibraryEntry("Pi-heptomino", "A methuselah that settles after 173 generations", "3o$obo$obo"),
        LibraryEntry("Thunderbird", "A methuselah that settles after 243 generations", "3o2$bo$bo$bo"),
        LibraryEntry("Diehard", "Dies at generation 130", "6bo$2o$bo3b3o"),
        LibraryEntry("Row of Six", "Dies at generation 12", "6o"),
        LibraryEntry("Diagonal", "Dies at generation 3", "o$bo$2bo$3bo$4bo"),
        LibraryEntry("Glider 4555", "Carter Bays' glider for the rule 4555", "b2o$o2bo/b2o$o2bo$b2o", "3D4,5/5"),
        LibraryEntry("Glider 5766", "Carter Bays' glider for the rule 5766", "bo$2bo$3o/bo$2bo$3o", "3D5..7/6"),
    ]
}
