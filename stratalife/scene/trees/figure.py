"""What every world's tree has: the present, the turn, and the living cells in their style."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

from ..inputs import FIRST_PICKED, LAST, LAST_PICKED, PRESENT, TreeInputs
from ..materials import cells as materials
from ..nodes.geometry import (
    as_instances,
    attribute,
    choose,
    delete,
    index,
    paint,
    points,
    position,
    sample,
    separate,
    store,
    switch,
)
from ..nodes.groups import Bool, Float, Geometry, group, node_tree, set_outputs
from ..nodes.maths import ceil, clamp, floor, length, maximum, minimum, vector
from ..nodes.sockets import Socket, Value, node
from ..spectrum import COLORS, spectrum
from ..storage import Highlight
from .cells import ball, place_instances, ring, tile
from .records import first_record, gather_records

_SHADES = 256


class FigureTree(ABC):
    kind: ClassVar[str]
    name: ClassVar[str]
    cell_width: Socket

    @classmethod
    def get(cls) -> Any:
        def fill(tree: Any) -> None:
            tree.is_modifier = True
            set_outputs({"Figure": cls(TreeInputs(tree, cls.kind))._figure()})

        return node_tree(cls.name, "GeometryNodeTree", fill)

    def __init__(self, inputs: TreeInputs) -> None:
        self.inputs = inputs
        self.history = inputs.history
        self.present = clamp(inputs[PRESENT], 0, inputs[LAST])
        self.highlighted = sample(self.history, attribute("highlight", "INT"), 0) > Highlight.NONE
        self.colors = {name: inputs[f"look.{name}"] for name in COLORS}
        self.turn = turn(*(inputs[f"view.{name}"] for name in ("turn", "turn_speed", "spin", "spin_x", "spin_y")))
        self.palette = store(points(_SHADES), light=spectrum(index() / (_SHADES - 1), **self.colors))

    @abstractmethod
    def parts(self) -> list[Socket]: ...

    def cell_axes(self) -> tuple[Socket, Socket, Socket]:
        """For a placed point, the half edges of its cell."""
        half = self.cell_width / 2
        return vector(half, 0, 0), vector(0, half, 0), vector(0, 0, half)

    def tile(self) -> Socket:
        """The shape of a living cell in the tiles style, with its material."""
        return paint(tile(0), materials.flat_tiles())

    def solid_materials(self) -> tuple[Any, Any, Any]:
        """For spheres, cubes and points."""
        return materials.ball_cells(), materials.cube_cells(), materials.point_cells()

    def shared(self) -> dict[str, Value]:
        """What materials need to know of the whole figure. They read it from the instances that hold its parts."""
        return {"highlighted": self.highlighted}

    def light_at(self, depth: Socket) -> Socket:
        """Looking a colour up costs far less than mixing the spectrum at every point."""
        return sample(self.palette, attribute("light", "FLOAT_VECTOR"), depth * (_SHADES - 1))

    def drawn_cells(self, cells: Socket) -> Socket:
        """Placed points in the chosen style, as large as their weight."""
        inputs, weight = self.inputs, attribute("weight")
        cells = delete(store(cells, weight=weight * inputs["look.cell_size"], place=position()), weight < 1e-4)
        of_balls, of_cubes, of_points = self.solid_materials()
        cube = node("GeometryNodeMeshCube", 1.8)
        own = node("GeometryNodeObjectInfo", inputs["look.cell_object"], True)["Geometry"]
        shape = choose(inputs["look.cells"], [self.tile(), paint(ball(), of_balls), paint(cube, of_cubes), None, own])
        dots = node("GeometryNodeSetPointRadius", cells, Radius=length(self.cell_axes()[2]) * weight * 0.6)
        return switch(inputs.chose("look.cells", "points"), self._instanced(cells, shape), paint(dots, of_points))

    def picked(self, oldest: Value, eased: Value) -> Socket:
        """The picked records that are on display, not yet placed."""
        span = self.inputs[FIRST_PICKED], self.inputs[LAST_PICKED]
        return switch(self.highlighted, None, picked_records(self.history, self.present, *span, oldest, eased))

    def marks(self, picked: Socket) -> Socket:
        return self._instanced(picked, paint(ring(), materials.picked()))

    def _instanced(self, cloud: Socket, shape: Socket) -> Socket:
        return place_instances(cloud, shape, *(axis * attribute("weight") for axis in self.cell_axes()))

    def _figure(self) -> Socket:
        parts = store(as_instances(*self.parts()), "INSTANCE", **self.shared())
        return node("GeometryNodeRotateInstances", parts, Rotation=self.turn)


@group
def turn(turning: Bool, speed: Float, spinning: Bool, spin_x: Float, spin_y: Float) -> Socket:
    """The figure's rotation, as Euler angles."""
    return vector(spinning * spin_x, spinning * spin_y, turning * speed) * node("GeometryNodeInputSceneTime")["Seconds"]


@group
def picked_records(history: Geometry, present: Float, first: Float, last: Float, oldest: Float, eased: Bool) -> Socket:
    """Their weight makes a ring swell with its cell."""
    begin = first_record(history, maximum(first, floor(oldest) + 1))
    end = first_record(history, minimum(last, ceil(present)) + 1)
    found, _ = separate(gather_records(history, begin, end, present, eased), attribute("highlight") > Highlight.LIT)
    return store(found, weight=clamp(1 + present - attribute("generation")))
