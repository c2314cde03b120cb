"""The settings of what a figure becomes in other programs, and in print."""

from dataclasses import dataclass

from .declaration import declare
from .value_types import Boolean, Choice, Integer, Number

EXPORT_KEYS = [
    "view.detail",
    "export.links",
    "export.all_sides",
    "export.limit",
    "print.size",
    "print.wire",
    "print.generations",
]


@dataclass(frozen=True)
class ExportSettings:
    links: str = declare(
        "curves",
        Choice(("curves", "tubes")),
        "Links",
        "In Alembic and USD animations. Curves are far smaller, but Blender writes them to Alembic without colours",
    )
    all_sides: bool = declare(
        False,
        Boolean(),
        "From All Sides",
        "Empty tiles are small all round, so that the inside shows from anywhere. Otherwise they suit the scene camera",
    )
    limit: int = declare(
        2000, Integer(1, 10**6), "Limit (MB)", "An export that would take more megabytes than this is refused"
    )


@dataclass(frozen=True)
class PrintSettings:
    size: float = declare(
        100.0, Number(10, 2000), "Size (mm)", "The solid's longest side in millimetres, with its base"
    )
    wire: float = declare(1.2, Number(0.2, 50), "Wire (mm)", "How many millimetres thick its links are")
    generations: int = declare(
        0, Integer(0, 10_000), "Generations", "How many generations it spans. 0 is as many as stay legible"
    )
