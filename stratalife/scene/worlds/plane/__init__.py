"""Flat Life: its node tree, materials, placement and camera moves."""

from ..lookup import WorldDisplay
from .boards import compute_board_attribute
from .camera_moves import PlaneCameraMoves
from .placement import PlanePlacement
from .tree import PlaneTree

DISPLAY = WorldDisplay(PlaneTree, PlanePlacement, PlaneCameraMoves, compute_board_attribute)
