"""How a setting is declared."""

from dataclasses import field
from typing import TypeVar

from ..kinds import Kind

T = TypeVar("T")


WORLDS = ("sphere", "plane", "volume")
SPHERE, PLANE, VOLUME = ((world,) for world in WORLDS)
STACKED = SPHERE + PLANE


def declare(default: T, kind: Kind, label: str, tooltip: str, worlds: tuple[str, ...] = WORLDS) -> T:
    return field(default=default, metadata={"kind": kind, "label": label, "tooltip": tooltip, "worlds": worlds})
