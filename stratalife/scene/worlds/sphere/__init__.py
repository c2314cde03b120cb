"""The stratasphere: its node tree, materials, placement and camera moves."""

from ..lookup import WorldDisplay
from .camera_moves import SphereCameraMoves
from .placement import SpherePlacement
from .tree import SphereTree

DISPLAY = WorldDisplay(SphereTree, SpherePlacement, SphereCameraMoves)
