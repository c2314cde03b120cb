"""Life on any mesh: its node tree, materials, placement and camera moves, and the skin that holds its faces."""

from ..lookup import WorldDisplay
from .camera_moves import SurfaceCameraMoves
from .placement import SurfacePlacement
from .skeleton import compute_core_attribute
from .skin import check_skin, update_skin
from .tree import SurfaceTree

DISPLAY = WorldDisplay(
    SurfaceTree, SurfacePlacement, SurfaceCameraMoves, compute_core_attribute, update_skin, check_skin
)
