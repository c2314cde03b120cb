"""The mark by which our node groups and materials are known, and the version that it ends with."""

from bpy.types import ID

# The first change to a tree or a material after a release raises this, so that new figures do not reuse older ones.
VERSION = 6
MARK = "stratalife_part"
"""The custom property that says under which name a group or material was built, and ends with the VERSION."""
SQUARE_BOARD = "stratalife_square_board"
"""On a plane's tree that shows a square of the open plane, whatever shape the cells on it have."""


def is_ours(data: ID | None) -> bool:
    """Return whether Stratalife built this group or material, or the one that it is a copy of."""
    return data is not None and data.get(MARK) is not None


def read_version(data: ID) -> int:
    """Return the VERSION that built one of our groups or materials."""
    return int(data[MARK].rpartition(" ")[2])


def is_outdated(data: ID) -> bool:
    return read_version(data) < VERSION
