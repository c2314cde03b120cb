"""The Geometry Nodes trees that display a history."""

from .figure import FigureTree
from .plane import PlaneTree
from .sphere import SphereTree
from .volume import VolumeTree

TREES: dict[str, type[FigureTree]] = {tree.kind: tree for tree in (SphereTree, PlaneTree, VolumeTree)}
