"""Assembling a figure's tree from the parts that all worlds share."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, NamedTuple

from ..colors import linear
from ..inputs import LAST, PRESENT, TreeInputs
from ..nodes.geometry import (
    as_instances,
    attribute,
    choose,
    delete,
    forget,
    in_viewport,
    index,
    join,
    move,
    paint,
    points,
    position,
    sample,
    separate,
    store,
    switch,
    total,
)
from ..nodes.groups import Bool, Float, Geometry, Vector, group, node_tree, set_outputs
from ..nodes.maths import clamp, dot, length, maximum, mix, normalize, smoothstep, vector
from ..nodes.sockets import Socket, Value, node
from ..spectrum import COLORS, DIMMED, ancestry_spectrum, spectrum
from ..storage import Highlight
from .cells import ball, place_instances, ring
from .links import gather_links, tubes
from .records import living_records, past_records

_SHADES = 256


class Materials(NamedTuple):
    links: Any
    lit_links: Any
    dimmed_links: Any
    solids: Any
    points: Any
    picked: Any


class FigureTree(ABC):
    """A world supplies its shape as fields of `position` and the `depth` attribute; this draws the history in it."""

    name: ClassVar[str]
    cell_width: Socket
    cell_count: Socket
    present_depth: Value = 1.0
    """Living cells can stand a little proud of the present."""
    materials: Materials

    @classmethod
    def get(cls) -> Any:
        def fill(tree: Any) -> None:
            tree.is_modifier = True
            set_outputs({"Figure": cls(TreeInputs(tree))._figure()})

        return node_tree(cls.name, "GeometryNodeTree", fill)

    def __init__(self, inputs: TreeInputs) -> None:
        self.inputs = inputs
        self.history = inputs.history
        self.present = clamp(inputs[PRESENT], 0, inputs[LAST])
        self.highlighted = sample(self.history, attribute("highlight", "INT"), 0) > Highlight.NONE
        self.colors = {name: inputs[f"look.{name}"] for name in COLORS}
        self.turn = turn(inputs["view.turn"], inputs["view.turn_speed"])
        self.cut = cut_side(inputs["view.cut"], inputs["view.cut_fixed"], inputs["view.cut_direction"], self.turn)
        self.eased = inputs.chose("look.links", "eased")

    @abstractmethod
    def depth(self, generation: Socket) -> Socket:
        """From 0 in the deepest past to 1 at the present."""

    @abstractmethod
    def oldest_visible(self) -> Socket:
        """The generation at which the past fades from sight."""

    @abstractmethod
    def place(self) -> Socket:
        """Where a point goes."""

    @abstractmethod
    def cell_axes(self) -> tuple[Socket, Socket, Socket]:
        """For a placed point, the half edges of its cell and the way out of it."""

    @abstractmethod
    def link_radius(self) -> Socket: ...

    @abstractmethod
    def tile(self) -> Socket:
        """The shape of a living cell in the tiles style, with its material."""

    @abstractmethod
    def scenery(self, oldest: Socket) -> list[Socket]:
        """What is drawn besides records and links."""

    def _figure(self) -> Socket:
        inputs, shown = self.inputs, self.inputs["view.generations"]
        oldest = maximum(self.oldest_visible(), switch(shown > 0, -1.0, self.present - shown))
        most = switch(in_viewport(), 150_000.0, 4_000.0)
        past = past_records(self.history, self.present, oldest, self.eased, most)
        living = living_records(self.history, self.present)
        fur_width = inputs["view.fur"] * inputs["view.fur_width"] * (1 - self.highlighted)
        palette = store(points(_SHADES), light=spectrum(index() / (_SHADES - 1), **self.colors))
        style = strand_style(palette, self.link_radius(), fur_width, inputs["view.fur_brightness"], self.highlighted)
        braid = self._braid(oldest, past, style, fur_width > 0)
        parts = as_instances(*braid, *self._cells(living, past, style["Color"]), *self.scenery(oldest))
        crowding = total(living, attribute("weight") ** 2) / self.cell_count
        # Materials read what they need to know of the whole figure from the instances that hold its parts.
        window = vector(inputs["view.window"], inputs["view.window_right"], inputs["view.window_up"])
        parts = store(parts, "INSTANCE", window=window, cut=self.cut, highlighted=self.highlighted, crowding=crowding)
        return node("GeometryNodeRotateInstances", parts, Rotation=self.turn)

    def _braid(self, oldest: Socket, past: Socket, style: Socket, keep_fur: Socket) -> list[Socket]:
        """The links, and past cells as points."""
        inputs, materials = self.inputs, self.materials
        radius, color = style["Radius"] * inputs["look.link_width"], style["Color"]
        depth, place = self.depth(attribute("generation")), self.place()
        # A small world's links are large on screen. Detail that followed the number of links would flicker.
        detail = switch(in_viewport(), 5.0, 3.0) + 3 * (self.cell_count < 900)
        links = gather_links(self.history, self.present, oldest, self.eased, inputs["view.viewport_links"], detail)
        parts = []
        for curves, sides in [(links["Near"], detail), (links["Deep"], 3)]:
            curves = dress(prune(curves, self.cut, keep_fur), depth, place, radius, color)
            lit, dimmed = (tubes(tidy(part), sides) for part in separate(curves, _is_lit(), "CURVE"))
            highlighted = as_instances(paint(lit, materials.lit_links), paint(dimmed, materials.dimmed_links))
            parts.append(switch(self.highlighted, paint(tubes(tidy(curves), sides), materials.links), highlighted))
        knots = dress(prune(past, self.cut, keep_fur), depth, place, radius * 1.6, color)
        knots = switch(
            self.highlighted,
            paint(tidy(knots), materials.links),
            paint(tidy(separate(knots, _is_lit())[0]), materials.lit_links),
        )
        return [*parts, switch(inputs.chose("look.past_cells", "points"), None, knots)]

    def _cells(self, living: Socket, past: Socket, light: Socket) -> list[Socket]:
        """The present's cells, past cells in the same style, and the marks on picked ones."""
        inputs, materials = self.inputs, self.materials
        depth, place, axes = self.depth(attribute("generation")), self.place(), self.cell_axes()
        living = move(store(prune(living, self.cut, True), depth=self.present_depth), place)
        past = move(store(prune(past, self.cut, inputs["view.fur"]), depth=depth), place)
        is_picked = attribute("highlight") > Highlight.LIT
        picked = switch(self.highlighted, None, separate(join(living, past), is_picked)[0])
        smaller = store(past, weight=attribute("weight") * 0.4, light=light, sunk=1.0)
        cells = join(living, switch(inputs.chose("look.past_cells", "cells"), None, smaller))
        size = attribute("weight") * inputs["look.cell_size"] * clearing(picked, self.cell_width)
        cells = delete(store(cells, weight=size), attribute("weight") < 1e-4)

        def instanced(cloud: Socket, shape: Socket, scale: Socket) -> Socket:
            return place_instances(cloud, shape, *(axis * scale for axis in axes))

        cube = node("GeometryNodeMeshCube", 1.7)
        own = node("GeometryNodeObjectInfo", inputs["look.cell_object"], True)["Geometry"]
        shapes = [self.tile(), paint(ball(), materials.solids), paint(cube, materials.solids), None, own]
        dots = node("GeometryNodeSetPointRadius", cells, Radius=length(axes[2]) * attribute("weight") * 0.6)
        cells = switch(
            inputs.chose("look.cells", "points"),
            instanced(cells, choose(inputs["look.cells"], shapes), attribute("weight")),
            paint(dots, materials.points),
        )
        marks = instanced(picked, paint(ring(), materials.picked), mark_size(self.present))
        return [cells, marks]


def _is_lit() -> Socket:
    return attribute("highlight") > Highlight.DIMMED


@group
def turn(turning: Bool, speed: Float) -> Socket:
    """The figure's rotation, as Euler angles."""
    return vector(0, 0, turning * speed * node("GeometryNodeInputSceneTime")["Seconds"])


@group
def cut_side(cut: Bool, fixed: Bool, direction: Vector, turn: Vector) -> Socket:
    """The side that is cut away, in the turning figure's own axes. Zero for no cut."""
    camera = node("GeometryNodeObjectInfo", node("GeometryNodeInputActiveCamera"), transform_space="RELATIVE")
    side = switch(maximum(fixed, length(camera["Location"]) < 1e-6), camera["Location"], direction)
    unturned = node("ShaderNodeVectorRotate", normalize(side), rotation_type="EULER_XYZ", invert=True, Rotation=turn)
    return switch(cut, (0, 0, 0), unturned)


@group
def prune(geometry: Geometry, cut: Vector, keep_fur: Bool) -> Socket:
    """Curves or points, less those that are cut away or are hidden fur."""
    hidden = maximum(dot(position(), cut) > 0, (attribute("fur") > 0.999) * (1 - keep_fur) * (1 - _is_lit()))
    parts = node("GeometryNodeSeparateComponents", geometry)
    kept = join(delete(parts["Curve"], hidden, "CURVE"), delete(parts["Point Cloud"], hidden))
    return switch(maximum(length(cut) > 0, 1 - keep_fur), geometry, kept)


@group
def strand_style(
    palette: Geometry, radius: Float, fur_width: Float, fur_brightness: Float, highlighted: Bool
) -> dict[str, Socket]:
    """The radius and the light of a link or a past cell."""
    depth, fur = attribute("depth"), attribute("fur")
    color = sample(palette, attribute("light", "FLOAT_VECTOR"), depth * (_SHADES - 1)) * mix(1, fur_brightness, fur)
    traced = switch(_is_lit(), smoothstep(0.12, 0.6, depth, 0, 0.5) * linear(DIMMED), ancestry_spectrum(depth))
    width = mix(1, fur_width, fur)
    return {
        "Radius": radius * attribute("weight") * switch(highlighted, width, mix(0.7 * width, 0.9, _is_lit())),
        "Color": switch(highlighted, color, traced),
    }


@group
def dress(geometry: Geometry, depth: Float, place: Vector, radius: Float, color: Vector) -> Socket:
    """Put curves or points in their generation, and give them a radius and a colour."""
    return move(store(store(geometry, depth=depth), radius=radius, light=color), place)


@group
def tidy(geometry: Geometry) -> Socket:
    """Drop working attributes, which would be copied to every vertex of every tube."""
    return forget(geometry, "generation", "depth", "fur", "highlight", "weight")


@group
def clearing(picked: Geometry, cell_width: Float) -> Socket:
    """Cells near a picked one shrink, so that its links can be seen."""
    nearest = node("GeometryNodeProximity", picked, target_element="POINTS")
    shrunk = smoothstep(2, 5, nearest["Distance"] / cell_width, 0.45, 1)
    return mix(1, shrunk, nearest["Is Valid"] * (1 - _is_lit()))


@group
def mark_size(present: Float) -> Socket:
    """A ring swells with its cell, and is handed from the present to the past as the cell sinks."""
    return clamp(1 + present - attribute("generation"))
