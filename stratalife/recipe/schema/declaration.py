"""How a setting is declared."""

from dataclasses import field
from typing import TypeVar

from .features import Feature
from .value_types import ValueType

T = TypeVar("T")


def declare(default: T, value_type: ValueType, label: str, tooltip: str, needs: Feature = Feature.NONE) -> T:
    """Return the dataclass field for a setting. Only worlds that have the feature `needs` get the setting."""
    return field(
        default=default, metadata={"value_type": value_type, "label": label, "tooltip": tooltip, "needs": needs}
    )
