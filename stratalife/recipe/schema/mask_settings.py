"""The settings of a figure's masks, which hand Life to the user's own objects."""

from dataclasses import dataclass
from typing import Any

from .declaration import declare
from .features import Feature
from .value_types import Boolean, Choice, Color, DataName, Number, ValueType

REVEALS = ("none", "alive", "trail", "reached")


def _declare(default: Any, value_type: ValueType, label: str, tooltip: str) -> Any:
    return declare(default, value_type, label, tooltip, Feature.MASK)


@dataclass(frozen=True)
class MaskSettings:
    on: bool = declare(
        False, Boolean(), "Mask", "Whether a figure that is made on an object gives that a mask. Add Mask sets it"
    )
    reveal: str = _declare(
        "none",
        Choice(REVEALS),
        "Reveal",
        "Show a second material where cells are alive, where they have left a trail, or wherever Life has ever been",
    )
    material: str = _declare("", DataName("material"), "Material", "A material of your own to reveal")
    color: str = _declare("#e8a93c", Color(), "Color", "The colour that is revealed, without a material of your own")
    metal: float = _declare(0.0, Number(0, 1), "Metallic", "How metallic that colour is")
    roughness: float = _declare(0.3, Number(0, 1), "Roughness", "From polished to matt")
    softness: float = _declare(1.0, Number(0, 1), "Softness", "From the cells' own outlines to round blobs")
    edge: float = _declare(0.05, Number(0, 1), "Edge Softness", "From a crisp edge to a gradual one")
    noise: float = _declare(0.0, Number(0, 1), "Noise", "How ragged the edge is")
    glow: float = _declare(0.0, Number(0, 100), "Glow", "How brightly living cells and their trails shine")
