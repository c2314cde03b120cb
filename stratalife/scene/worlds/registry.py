"""The classes that draw each world, by its key."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...engine.history import History
from ...engine.worlds.world import World
from ...tasks import Task
from ..storage.inputs import ModifierInputs
from ..storage.world_attributes import WorldAttributes, compute_no_attributes
from .mask_layout import MaskLayout
from .placement import Placement
from .plane.boards import compute_board_attribute
from .plane.mask_layout import PlaneMaskLayout
from .plane.painted_tree import PaintedPlaneTree
from .plane.placement import PlanePlacement
from .sphere.painted_tree import PaintedSphereTree
from .sphere.placement import SpherePlacement
from .surface.mask_layout import SurfaceMaskLayout
from .surface.painted_tree import PaintedSurfaceTree
from .surface.placement import SurfacePlacement
from .surface.skeleton import compute_core_attribute
from .surface.skin import check_skin, update_skin
from .tree import FigureTree
from .volume.painted_tree import PaintedVolumeTree
from .volume.placement import VolumePlacement


class WorldDisplay(NamedTuple):
    tree: type[FigureTree]
    placement: type[Placement]
    compute_attributes: Callable[[History], Task[WorldAttributes]] = compute_no_attributes
    update_inputs: Callable[[World, Sequence[ModifierInputs]], None] = lambda world, users: None
    """Fills the modifier inputs that only this world has, after the mesh has been written."""
    check_inputs: Callable[[World, ModifierInputs], None] = lambda world, inputs: None
    """Raises an error if those inputs need a Rebuild."""
    mask_layout: type[MaskLayout] | None = None
    """For a world that has `Feature.MASK`."""


DISPLAYS = {
    "sphere": WorldDisplay(PaintedSphereTree, SpherePlacement),
    "plane": WorldDisplay(PaintedPlaneTree, PlanePlacement, compute_board_attribute, mask_layout=PlaneMaskLayout),
    "volume": WorldDisplay(PaintedVolumeTree, VolumePlacement),
    "surface": WorldDisplay(
        PaintedSurfaceTree, SurfacePlacement, compute_core_attribute, update_skin, check_skin, SurfaceMaskLayout
    ),
}


def get_display(world: str) -> WorldDisplay:
    return DISPLAYS[world]
