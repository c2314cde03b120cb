"""Life in 3D: its node tree, materials, placement and camera moves."""

from ..lookup import WorldDisplay
from .camera_moves import VolumeCameraMoves
from .placement import VolumePlacement
from .tree import VolumeTree

DISPLAY = WorldDisplay(VolumeTree, VolumePlacement, VolumeCameraMoves)
