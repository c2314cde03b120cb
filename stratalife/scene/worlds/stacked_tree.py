"""Worlds whose generations lie one on another, with a braid of links between them."""

from abc import abstractmethod
from functools import cached_property
from typing import ClassVar

from ..figure.inputs import LONGEST_DECAY
from ..nodes.builder.geometry import (
    as_instances,
    attribute,
    delete,
    join,
    separate,
    set_position,
    store_attributes,
    sum_field,
    switch,
)
from ..nodes.builder.groups import Float, Geometry, group, in_own_group
from ..nodes.builder.maths import clamp, floor, maximum, mix, smoothstep
from ..nodes.builder.sockets import Socket, Value, node
from ..nodes.formulas.spectrum import dimmed_color
from ..nodes.groups.captions import numeral, words
from ..nodes.groups.inputs import TreeInputs
from ..nodes.groups.links import gather_links
from ..nodes.groups.records import first_record, gather_records, living_records, past_records
from ..nodes.groups.strands import parent_generation, prune, tidy
from ..nodes.materials.parts import LIT_LINKS, PartMaterials
from .tree import FigureTree


class StackedTree(FigureTree):
    """A world gives its shape as fields of `position` and the `depth` attribute. This draws the history in it."""

    link_parts: ClassVar[tuple[PartMaterials, PartMaterials]]
    """For plain links, and for those that a highlight dims."""
    cell_count: Socket
    horizon: Socket
    present_depth: Value
    """Living cells stand a little proud of the present."""

    def __init__(self, inputs: TreeInputs) -> None:
        super().__init__(inputs)
        self.eased = inputs.chose("look.links", "eased")
        self.living = living_records(self.history, self.present, inputs[LONGEST_DECAY], 0)

    @abstractmethod
    def depth(self, generation: Socket) -> Socket:
        """From 0 in the deepest past to 1 at the present."""

    @abstractmethod
    def oldest_visible(self) -> Socket:
        """The generation at which the past fades from sight."""

    @abstractmethod
    def place(self) -> Socket: ...

    @abstractmethod
    def link_radius(self) -> Socket: ...

    def depth_light(self) -> Socket:
        return self.style.light_at(attribute("depth"))

    def depth_words(self) -> tuple[Socket, Socket]:
        return words("generation", numeral(floor(self.deepest() + 0.5))), numeral(floor(self.present + 1e-3))

    def deepest(self) -> Socket | float:
        """The generation at depth 0."""
        return 0

    def cutting(self) -> tuple[Value, Value]:
        """Whether anything is cut away, and a field of the unplaced position that is above 0 there."""
        return False, 0.0

    def rim_step(self, rims: int) -> Socket:
        """Generations from one rim to the next: as the user says, or so many to the horizon."""
        chosen = self.inputs["look.shell_step"]
        return switch(chosen > 0, maximum(floor(self.horizon / rims + 0.5), 1), chosen)

    def shared(self) -> dict[str, Value]:
        return {**super().shared(), "crowding": sum_field(self.living, attribute("weight") ** 2) / self.cell_count}

    @cached_property
    def oldest(self) -> Socket:
        shown = self.inputs["view.generations"]
        return maximum(self.oldest_visible(), switch(shown > 0, -1.0, self.present - shown))

    def body(self) -> list[Socket]:
        inputs, style, oldest = self.inputs, self.style, self.oldest
        depth, place, cutting = self.depth(attribute("generation")), self.place(), self.cutting()

        def placed(geometry: Socket, at: Value = depth, keep_fur: Value = True) -> Socket:
            return set_position(
                store_attributes(style.with_traits(prune(geometry, *cutting, keep_fur)), depth=at), place
            )

        # A small world's links are large on screen. Detail that followed the number of links would flicker.
        detail = switch(self.draft, 5.0, 3.0) + 3 * (self.cell_count < 900)
        most = inputs["view.viewport_links"]
        links = gather_links(self.history, self.present, oldest, self.eased, most, self.draft, detail)
        past = past_records(self.history, self.present, oldest, self.eased, switch(self.draft, 150_000.0, 4_000.0))
        keep_fur = self._fur_width * (1 - style.highlighted) > 0
        near, deep, past = (placed(each, depth, keep_fur) for each in (links["Near"], links["Deep"], past))
        first = gather_records(
            self.history, *(first_record(self.history, at) for at in (0, 1)), self.present, self.eased
        )
        picked = placed(self.picked(oldest, self.eased), depth * self.present_depth)
        return [
            self._links(near, detail),
            self._links(deep, 3),
            switch(inputs.chose("look.past_cells", "points"), None, self._knots(past)),
            self._cells(placed(self.living, self.present_depth), past, picked),
            switch(inputs["view.first_cells"], None, self._first_cells(placed(first))),
            self.marks(picked),
            self.beads(placed(self.frontier(self.eased))),
        ]

    @property
    def _fur_width(self) -> Socket:
        return self.inputs["view.fur"] * self.inputs["view.fur_width"]

    @property
    def _radius(self) -> Socket:
        return self.link_radius() * self.inputs["look.link_width"] * attribute("weight")

    @property
    def _shade(self) -> Socket:
        return self.style.shade(self.depth_light(), self.present, attribute("generation"))

    @property
    def _light(self) -> Socket:
        return self.style.faded(self._shade, mix(1, self.inputs["view.fur_brightness"], attribute("fur")))

    def _plain(self, strands: Socket, scale: float = 1) -> Socket:
        """As a highlight fades in, these thin away."""
        width = mix(1, self._fur_width, attribute("fur")) * (scale * (1 - self.style.highlighted))
        return switch(
            self.style.highlighted < 1, None, store_attributes(strands, radius=self._radius * width, light=self._light)
        )

    def _lit(self, strands: Socket, scale: float = 1) -> Socket:
        radius = self._radius * attribute("lit") * (0.9 * scale)
        return store_attributes(strands, radius=radius, light=self.style.lit_light(attribute("depth")))

    @in_own_group
    def _links(self, curves: Socket, sides: Value) -> Socket:
        style, (of_plain, of_dimmed) = self.style, self.link_parts
        traced = store_attributes(curves, "CURVE", lit=style.lit(parent_generation()))
        lit, _ = separate(traced, attribute("lit") > 0, "CURVE")
        rest = delete(traced, maximum(attribute("lit"), attribute("fur")) > 0.999, "CURVE")
        strength = smoothstep(0.12, 0.6, attribute("depth"), 0, 0.5) * style.highlighted
        rest = store_attributes(
            rest,
            radius=self._radius * (1 - attribute("fur")) * (style.highlighted * mix(0.45, 0.7, style.glowing)),
            light=switch(style.glowing, style.faded(style.cell, 0.25), dimmed_color(style.line, strength)),
        )
        highlighted = as_instances(
            self.drawn_links(self._lit(lit), sides, LIT_LINKS), self.drawn_links(rest, sides, of_dimmed)
        )
        return join(
            self.drawn_links(self._plain(curves), sides, of_plain), switch(style.highlighted, None, highlighted)
        )

    @in_own_group
    def _knots(self, past: Socket) -> Socket:
        style = self.style
        lit, _ = separate(store_attributes(past, lit=style.lit(attribute("generation"))), attribute("lit") > 0)
        plain, lit = (
            style.painted(switch(style.has_own("look.link_material"), tidy(knots), knots), part, "look.link_material")
            for knots, part in [
                (self._plain(past, 1.6), self.link_parts[0]),
                (self._lit(lit, 1.6), LIT_LINKS),
            ]
        )
        return as_instances(plain, switch(style.highlighted, None, lit))

    @in_own_group
    def _first_cells(self, first: Socket) -> Socket:
        weight = self.inputs["view.first_cells"] * clamp(self.present) * clamp(-self.oldest)
        return self.drawn_cells(
            self.style.colored_cells(store_attributes(first, weight=weight), self._shade, 1 - self.style.by_radius)
        )

    @in_own_group
    def _cells(self, living: Socket, past: Socket, picked: Socket) -> Socket:
        style, weight, faded = self.style, attribute("weight"), attribute("faded")
        decaying = style.faded(style.light_at(mix(0.85, 0.4, faded)), mix(0.8, 0.5, style.glowing))
        light = switch(style.by_radius, style.faded(self._shade, 1 - 0.7 * faded), decaying)
        living = self.colored_living(living, light, maximum(smoothstep(0, 0.3, faded), 1 - style.by_radius))
        smaller = style.colored_cells(store_attributes(past, weight=weight * 0.4), self._light, 1.0)
        cells = join(living, switch(self.inputs.chose("look.past_cells", "cells"), None, smaller))
        cleared = mix(1, clearing(picked, self.cell_width), style.highlighted)
        return self.drawn_cells(store_attributes(cells, weight=weight * cleared))


@group
def clearing(picked: Geometry, cell_width: Float) -> Socket:
    """Cells near a picked one shrink, so that its links can be seen."""
    nearest = node("GeometryNodeProximity", picked, target_element="POINTS")
    shrunk = smoothstep(2, 5, nearest["Distance"] / cell_width, 0.45, 1)
    return mix(1, shrunk, nearest["Is Valid"] * (1 - attribute("lit")))
