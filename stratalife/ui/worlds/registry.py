"""The interface of each world, by its key."""

from .plane import PlaneInterface
from .sphere import SphereInterface
from .surface import SurfaceInterface
from .volume import VolumeInterface
from .world_interface import WorldInterface

INTERFACES: dict[str, WorldInterface] = {
    "sphere": SphereInterface(),
    "plane": PlaneInterface(),
    "volume": VolumeInterface(),
    "surface": SurfaceInterface(),
}
