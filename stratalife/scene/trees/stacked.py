"""Worlds whose generations lie one on another, with a braid of links between them."""

from abc import abstractmethod
from typing import Any

from ..inputs import LONGEST_DECAY, TreeInputs
from ..materials import cells as materials
from ..nodes.geometry import as_instances, attribute, in_viewport, join, move, paint, separate, store, switch, total
from ..nodes.groups import Float, Geometry, group
from ..nodes.maths import floor, maximum, mix, smoothstep
from ..nodes.sockets import Socket, Value, node
from .figure import FigureTree
from .links import gather_links, tubes
from .records import living_records, past_records
from .strands import dress, is_lit, prune, strand_style, tidy


class StackedTree(FigureTree):
    """A world gives its shape as fields of `position` and the `depth` attribute. This draws the history in it."""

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

    @abstractmethod
    def link_materials(self) -> tuple[Any, Any]:
        """For plain links, and for those that a highlight dims."""

    @abstractmethod
    def scenery(self, oldest: Socket) -> list[Socket]:
        """What is drawn besides records and links."""

    def link_light(self) -> Socket:
        return self.light_at(attribute("depth"))

    def cutting(self) -> tuple[Value, Value]:
        """Whether anything is cut away, and a field of the unplaced position that is above 0 there."""
        return False, 0.0

    def rim_step(self, rims: int) -> Socket:
        """Generations from one rim to the next: as the user says, or so many to the horizon."""
        chosen = self.inputs["look.shell_step"]
        return switch(chosen > 0, maximum(floor(self.horizon / rims + 0.5), 1), chosen)

    def shared(self) -> dict[str, Value]:
        return {**super().shared(), "crowding": total(self.living, attribute("weight") ** 2) / self.cell_count}

    def parts(self) -> list[Socket]:
        inputs, shown = self.inputs, self.inputs["view.generations"]
        oldest = maximum(self.oldest_visible(), switch(shown > 0, -1.0, self.present - shown))
        past = past_records(self.history, self.present, oldest, self.eased, switch(in_viewport(), 150_000.0, 4_000.0))
        fur_width = inputs["view.fur"] * inputs["view.fur_width"] * (1 - self.highlighted)
        radius = self.link_radius() * inputs["look.link_width"]
        style = strand_style(self.link_light(), radius, fur_width, inputs["view.fur_brightness"], self.highlighted)
        depth, place, cutting = self.depth(attribute("generation")), self.place(), self.cutting()

        def dressed(geometry: Socket, scale: float = 1) -> Socket:
            return dress(
                prune(geometry, *cutting, fur_width > 0), depth, place, style["Radius"] * scale, style["Light"]
            )

        # A small world's links are large on screen. Detail that followed the number of links would flicker.
        detail = switch(in_viewport(), 5.0, 3.0) + 3 * (self.cell_count < 900)
        links = gather_links(self.history, self.present, oldest, self.eased, inputs["view.viewport_links"], detail)
        past = dressed(past, 1.6)
        living = move(store(prune(self.living, *cutting, True), depth=self.present_depth), place)
        picked = prune(self.picked(oldest, self.eased), *cutting, True)
        picked = move(store(picked, depth=depth * self.present_depth), place)
        return [
            self._tubes(dressed(links["Near"]), detail),
            self._tubes(dressed(links["Deep"]), 3),
            switch(inputs.chose("look.past_cells", "points"), None, self._knots(past)),
            self._cells(living, past, picked),
            self.marks(picked),
            *self.scenery(oldest),
        ]

    def _tubes(self, curves: Socket, sides: Value) -> Socket:
        plain, dim = self.link_materials()
        lit, dimmed = (tubes(tidy(part), sides) for part in separate(curves, is_lit(), "CURVE"))
        highlighted = as_instances(paint(lit, materials.lit_links()), paint(dimmed, dim))
        return switch(self.highlighted, paint(tubes(tidy(curves), sides), plain), highlighted)

    def _knots(self, past: Socket) -> Socket:
        lit, _ = separate(past, is_lit())
        return switch(
            self.highlighted, paint(tidy(past), self.link_materials()[0]), paint(tidy(lit), materials.lit_links())
        )

    def _cells(self, living: Socket, past: Socket, picked: Socket) -> Socket:
        weight = attribute("weight")
        living = store(living, light=self.light_at(mix(0.85, 0.4, attribute("faded"))) * 0.5)
        living = store(living, tint=smoothstep(0, 0.3, attribute("faded")))
        smaller = store(past, weight=weight * 0.4, tint=1.0)
        cells = join(living, switch(self.inputs.chose("look.past_cells", "cells"), None, smaller))
        return self.drawn_cells(store(cells, weight=weight * clearing(picked, self.cell_width)))


@group
def clearing(picked: Geometry, cell_width: Float) -> Socket:
    """Cells near a picked one shrink, so that its links can be seen."""
    nearest = node("GeometryNodeProximity", picked, target_element="POINTS")
    shrunk = smoothstep(2, 5, nearest["Distance"] / cell_width, 0.45, 1)
    return mix(1, shrunk, nearest["Is Valid"] * (1 - is_lit()))
