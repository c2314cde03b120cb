"""The camera moves of each world, by its key."""

from .camera_moves import CameraMoves
from .plane import PlaneCameraMoves
from .sphere import SphereCameraMoves
from .surface import SurfaceCameraMoves
from .volume import VolumeCameraMoves

CAMERA_MOVES: dict[str, type[CameraMoves]] = {
    "sphere": SphereCameraMoves,
    "plane": PlaneCameraMoves,
    "volume": VolumeCameraMoves,
    "surface": SurfaceCameraMoves,
}
