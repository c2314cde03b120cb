"""Worlds whose generations lie one on another, with a braid of links between them."""

from abc import abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import ClassVar

from ..nodes.builder.geometry import (
    as_instances,
    attribute,
    delete,
    join,
    position,
    sample_index,
    separate,
    set_position,
    store_attributes,
    sum_field,
    switch,
    transform,
)
from ..nodes.builder.groups import Float, Geometry, group, in_own_group
from ..nodes.builder.maths import (
    and_not,
    clamp,
    floor,
    length,
    maximum,
    minimum,
    mix,
    multiply_add,
    normalize,
    smoothstep,
)
from ..nodes.builder.sockets import Socket, Value, build_in, node
from ..nodes.formulas.spectrum import dimmed_color
from ..nodes.groups.empty_tiles import EmptyTiles, loose_tiles, thick_tiles
from ..nodes.groups.inputs import TreeInputs
from ..nodes.groups.links import gather_links, joints
from ..nodes.groups.records import first_record, gather_records, is_lone, past_records
from ..nodes.groups.strands import parent_generation, prune
from ..nodes.groups.text import join_words, value_to_string
from ..nodes.groups.veins import grown_veins, uneven_scale, vein_tubes
from ..nodes.materials.lit import glazed_slabs, hot_wire
from ..nodes.materials.parts import LIT_LINKS, PartMaterials
from ..storage.inputs import ALL_SIDES, BAKED_LINKS, FIRST_GENERATION, VEINS_OBJECT
from .tree import FigureTree

_OPEN_COVER = 0.36
"""The size of empty tiles that can be seen past from every side."""
DrawStrands = Callable[[Socket, PartMaterials], Socket]
"""Turns placed and coloured curves or points into geometry with these materials."""


class StackedTree(FigureTree):
    """Draws a history as stacked generations. A subclass gives the shape, as fields of `position` and `depth`."""

    link_materials: ClassVar[tuple[PartMaterials, PartMaterials]]
    """The materials of plain links, and of those that a highlight dims."""
    needs_link_origins: ClassVar[bool] = False
    """Whether `compute_position` reads `origin`, the record of a link's parent."""
    cell_count: Socket
    horizon: Socket
    present_depth: Socket | float
    """The depth of living cells. It is a little over 1, so that they stand out from the present's surface."""

    def __init__(self, inputs: TreeInputs) -> None:
        super().__init__(inputs)
        self.eased = inputs.is_set_to("look.links", "eased")
        self.has_veins = inputs.is_set_to("look.links", "veins")
        is_thick = inputs["look.tile_thickness"] + self.style.has_user_material("look.skin_material") > 0
        self.has_thick_tiles = is_thick * inputs.is_set_to("look.finish", "lit") * inputs["view.skin"]
        """Whether `thick_tiles` take the place of the skin that a shader draws."""

    @abstractmethod
    def lay_out_empty_tiles(self) -> EmptyTiles:
        """Return the empty tiles, with the window opened toward the scene camera."""

    @abstractmethod
    def compute_depth(self, generation: Socket) -> Socket:
        """Return a generation's depth, from 0 in the deepest past to 1 at the present."""

    @abstractmethod
    def compute_oldest_visible(self) -> Socket:
        """Return the generation at which the past fades from sight."""

    @abstractmethod
    def compute_position(self) -> Socket:
        """Return where a point goes in the figure, as a field of its cell's position and its `depth` attribute."""

    @abstractmethod
    def compute_link_radius(self) -> Socket:
        """Return the radius of a birth link, as a field of the `depth` attribute."""

    def compute_depth_color(self) -> Socket:
        return self.style.sample_spectrum(attribute("depth"))

    def build_legend_labels(self) -> tuple[Socket, Socket]:
        deepest = value_to_string(
            floor(maximum(self.compute_deepest_generation(), self.inputs[FIRST_GENERATION]) + 0.5)
        )
        return join_words("generation", deepest), value_to_string(floor(self.present + 1e-3))

    def compute_deepest_generation(self) -> Socket | float:
        """Return the generation at depth 0."""
        return 0

    def compute_cut(self) -> tuple[Value, Value]:
        """Return whether anything is cut away, and a field of the unplaced position that is above 0 there."""
        return False, 0.0

    def compute_rim_step(self, default_rim_count: int) -> Socket:
        """Return the generations between rims: the user's step, or one that fits so many rims in the horizon."""
        user_step = self.inputs["look.shell_step"]
        return switch(user_step > 0, maximum(floor(self.horizon / default_rim_count + 0.5), 1), user_step)

    def compute_crowding(self) -> Socket:
        """Return the share of the cells that is alive."""
        return sum_field(self.living, attribute("weight") ** 2) / self.cell_count

    @cached_property
    def oldest(self) -> Socket:
        """The generation at which the displayed past ends."""
        limit = self.inputs["view.generations"]
        before_first = self.inputs[FIRST_GENERATION] - 1
        oldest = maximum(
            maximum(self.compute_oldest_visible(), before_first), switch(limit > 0, -1.0, self.present - limit)
        )
        return switch(self.has_veins, oldest, self.present - 0.001)

    def place_geometry(self, geometry: Socket, position: Socket) -> Socket:
        """Move gathered records or links, which have their `depth`, to the field from `compute_position`."""
        return set_position(geometry, position)

    def draw_plain_strands(self, strands: Socket, draw: DrawStrands) -> Socket:
        """Draw the links or the points that no highlight has changed."""
        return draw(strands, self.link_materials[0])

    def place_living(self) -> Socket:
        return self.place_geometry(store_attributes(self.living, depth=self.present_depth), self.compute_position())

    def build_body(self) -> list[Socket]:
        inputs = self.inputs
        oldest = self.oldest
        generation_depth = self.compute_depth(attribute("generation") + (self.present - self.compute_shown(position())))
        placed_position = self.compute_position()
        is_cut, cut_away = self.compute_cut()

        def place(geometry: Socket, depth: Value = generation_depth, keep_fur: Value = True) -> Socket:
            geometry = self.style.store_traits(prune(geometry, is_cut, cut_away, keep_fur))
            return self.place_geometry(store_attributes(geometry, depth=depth), placed_position)

        # A small world's links are large on screen. Detail that followed the number of links would flicker.
        detail = switch(self.is_draft, 5.0, 3.0) + 3 * (self.cell_count < 900)
        detail = switch(self.is_plain, detail, inputs["view.detail"] + 2)
        is_light = maximum(self.is_draft, self.is_plain)
        links = gather_links(
            *(self.history, self.present, self.lag, self.shown, oldest, self.eased),
            *(inputs["view.viewport_links"], self.is_draft, is_light, detail, self.needs_link_origins),
        )
        max_past_cells = switch(self.is_draft, 150_000.0, 4_000.0)
        past = past_records(self.history, self.present, self.shown, oldest, self.eased, max_past_cells)
        first_range = (first_record(self.history, inputs[FIRST_GENERATION] + step) for step in (0, 1))
        first = gather_records(self.history, *first_range, self.present, self.eased)

        keep_fur = self._compute_fur_width() * (1 - self.style.highlighted) > 0
        near_links = place(links["Near"], keep_fur=keep_fur)
        deep_links = place(links["Deep"], keep_fur=keep_fur)
        past = place(past, keep_fur=keep_fur)
        has_points = inputs.is_set_to("look.past_cells", "points") * inputs.is_set_to(BAKED_LINKS, "tubes")
        has_points = and_not(has_points, self.has_veins + self.fused.is_on)
        veins = self._gather_veins()
        picked = place(
            self.gather_picked(minimum(oldest, self.present - 0.001), self.eased), generation_depth * self.present_depth
        )
        return [
            switch(
                self.has_veins, self._draw_braid(near_links, maximum(detail, 3)), self._draw_veins(place(veins, 1.0))
            ),
            switch(self.has_veins, self._draw_braid(deep_links, 3), None),
            switch(has_points, None, self._draw_past_points(past)),
            self._draw_living_and_past_cells(place(self.displayed, self.present_depth), past, picked),
            switch(inputs["view.first_cells"], None, self._draw_first_cells(place(first))),
            self.draw_rings(picked),
            self.draw_beads(place(self.gather_frontier(self.eased))),
        ]

    @cached_property
    def empty_tiles(self) -> EmptyTiles:
        with build_in(self.inputs.tree):
            tiles = self.lay_out_empty_tiles()
            all_sides = self.inputs[ALL_SIDES]
            cover = switch(all_sides, tiles.cover, maximum(_OPEN_COVER, tiles.is_closed))
            return tiles._replace(cover=cover, facing=switch(all_sides, tiles.facing, 1.0))

    @cached_property
    def thick_tiles(self) -> Socket:
        tiles = self.empty_tiles
        with build_in(self.inputs.tree):
            return self._draw_thick_tiles(tiles)

    def draw_loose_tiles(self) -> Socket:
        """Return the empty tiles for an export."""
        grid, cover, _, facing, _ = self.empty_tiles
        flat = loose_tiles(grid, cover, self.style.skin_color, facing, self.style.glowing)
        return switch(self.has_thick_tiles, switch(self.inputs["view.skin"], None, flat), self.thick_tiles)

    @in_own_group("Empty Tiles")
    def _draw_thick_tiles(self, tiles: EmptyTiles) -> Socket:
        style = self.style
        thickness = maximum(self.inputs["look.tile_thickness"], 0.02)
        grid = store_attributes(tiles.grid, "FACE", closed=tiles.is_closed)
        parts = thick_tiles(grid, tiles.cover, tiles.outward, self.cell_width, thickness)
        materials = PartMaterials(None, None, glazed_slabs)
        slabs = store_attributes(parts["Tiles"], light=style.skin_color * 0.9)
        grout = store_attributes(parts["Grout"], light=style.line_color, grout=1)
        return join(
            style.apply_material(slabs, materials, "look.skin_material"), style.apply_material(grout, materials)
        )

    def _compute_fur_width(self) -> Socket:
        return self.inputs["view.fur"] * self.inputs["view.fur_width"]

    def _compute_weighted_radius(self) -> Socket:
        clearance = self.inputs["view.clearance"]
        cleared = smoothstep(clearance * 0.6, clearance, length(position() - self.locate_camera()))
        width = self.inputs["look.link_width"] * switch(clearance > 0, 1.0, cleared)
        return self.compute_link_radius() * (width * self.presence) * attribute("weight")

    def _choose_color(self) -> Socket:
        return self.style.choose_color(self.compute_depth_color(), self.present, attribute("generation"))

    def _choose_color_with_dim_fur(self) -> Socket:
        return self.style.fade_color(self._choose_color(), mix(1, self.inputs["view.fur_brightness"], attribute("fur")))

    def _style_as_plain(self, strands: Socket, scale: float = 1) -> Socket:
        """Give curves or points their radius and colour without a highlight. They thin away as one fades in."""
        width = mix(1, self._compute_fur_width(), attribute("fur")) * (scale * (1 - self.style.highlighted))
        radius = self._compute_weighted_radius() * width
        strands = store_attributes(strands, radius=radius, light=self._choose_color_with_dim_fur())
        return switch(self.style.highlighted < 1, None, strands)

    def _style_as_lit(self, strands: Socket, scale: float = 1) -> Socket:
        """Give curves or points their radius and colour as part of a highlight."""
        radius = self._compute_weighted_radius() * attribute("lit") * (0.9 * scale)
        return store_attributes(strands, radius=radius, light=self.style.compute_lit_color(attribute("depth")))

    @in_own_group("Links")
    def _draw_braid(self, curves: Socket, sides: Value) -> Socket:
        """Return the links as tubes: plain ones, or lit and dimmed ones while there is a highlight."""
        style = self.style
        _, dimmed_materials = self.link_materials
        traced = store_attributes(curves, "CURVE", lit=style.compute_lit_amount(parent_generation()))
        lit, _ = separate(traced, attribute("lit") > 0, "CURVE")

        dimmed = delete(traced, maximum(attribute("lit"), attribute("fur")) > 0.999, "CURVE")
        strength = smoothstep(0.12, 0.6, attribute("depth"), 0, 0.5) * style.highlighted
        radius = (
            self._compute_weighted_radius()
            * (1 - attribute("fur"))
            * (style.highlighted * mix(0.45, 0.7, style.glowing))
        )
        color = switch(
            style.glowing, style.fade_color(style.cell_color, 0.25), dimmed_color(style.line_color, strength)
        )
        dimmed = store_attributes(dimmed, radius=radius, light=color)

        highlighted = as_instances(
            self.draw_links(self._style_as_lit(lit), sides, LIT_LINKS), self.draw_links(dimmed, sides, dimmed_materials)
        )
        plain = self.draw_plain_strands(
            self._style_as_plain(curves), lambda strands, materials: self.draw_links(strands, sides, materials)
        )
        return join(plain, switch(style.highlighted, None, highlighted))

    def _gather_veins(self) -> Socket:
        veins = node("GeometryNodeObjectInfo", self.inputs[VEINS_OBJECT])["Geometry"]
        generation, highlight = (
            sample_index(self.history, attribute(name, "INT"), attribute("record", "INT"))
            for name in ("generation", "highlight")
        )
        veins = grown_veins(veins, self.compute_shown(self.cell_place), self.inputs["look.twigs"])
        return store_attributes(veins, generation=generation * 1, highlight=highlight)

    @in_own_group("Veins")
    def _draw_veins(self, curves: Socket) -> Socket:
        """Return placed veins as tubes. The spectrum runs from the trunk to the twigs."""
        inputs = self.inputs
        style = self.style
        width = self.cell_width * inputs["look.link_width"] * self.presence
        curves = store_attributes(curves, radius=attribute("weight") * width)
        # Tubes are made with the object's uneven scale applied, so that they are round in the world.
        stretch = uneven_scale()
        rise = normalize(self.compute_cell_normal() / stretch) * (attribute("radius") * 0.45)
        curves = set_position(curves, multiply_add(position(), stretch, rise))
        curves = store_attributes(curves, depth=1 - attribute("width"))
        detail = maximum(inputs["view.detail"] - self.is_draft, 0)
        curves = node("GeometryNodeSetSplineResolution", curves, Resolution=2 + detail * 2)
        glow = inputs["look.vein_glow"] * inputs.is_set_to("look.finish", "lit")

        def draw(strands: Socket, materials: PartMaterials) -> Socket:
            mesh = vein_tubes(self.drop_unused_attributes(strands), 4 + detail * 3)
            hot = style.apply_material(
                store_attributes(mesh, glow=glow), materials._replace(lit=hot_wire), "look.link_material"
            )
            mesh = switch(glow > 0, style.apply_material(mesh, materials, "look.link_material"), hot)
            return transform(self.choose_strands(mesh, strands, 1), Scale=1 / stretch)

        lit, _ = separate(curves, style.compute_lit_amount(attribute("generation")) > 0)
        radius = (attribute("radius") * 1.1 + self.cell_width * 0.15) * style.highlighted
        lit = store_attributes(lit, radius=radius, light=style.compute_lit_color(attribute("depth")))
        color = style.fade_color(self._choose_color(), mix(1, 0.3, style.highlighted))
        plain = store_attributes(curves, light=color, highlight=0)
        return join(
            self.draw_plain_strands(plain, draw), switch(style.highlighted, None, as_instances(draw(lit, LIT_LINKS)))
        )

    @in_own_group("Knots")
    def _draw_past_points(self, past: Socket) -> Socket:
        """Return the past cells as points on the links, in the links' colours and materials."""
        style = self.style

        def draw(strands: Socket, materials: PartMaterials) -> Socket:
            strands = self.drop_unused_attributes(strands)
            strands = switch(self.has_joints, strands, joints(strands))
            return style.apply_material(strands, materials, "look.link_material")

        past = delete(past, is_lone(self.history, self.oldest))
        traced = store_attributes(past, lit=style.compute_lit_amount(attribute("generation")))
        lit, _ = separate(traced, attribute("lit") > 0)
        plain = self.draw_plain_strands(self._style_as_plain(past, 1.6), draw)
        return as_instances(plain, switch(style.highlighted, None, draw(self._style_as_lit(lit, 1.6), LIT_LINKS)))

    @in_own_group("Generation 0 Size")
    def _draw_first_cells(self, first: Socket) -> Socket:
        """Return the cells of the first generation, while that is in the displayed past."""
        generation = self.inputs[FIRST_GENERATION]
        weight = self.inputs["view.first_cells"] * clamp(self.present - generation) * clamp(generation - self.oldest)
        first = store_attributes(first, weight=weight)
        return self.draw_cells(self.style.color_cells(first, self._choose_color(), 1 - self.style.colors_by_radius))

    @in_own_group("Living and Past Cells")
    def _draw_living_and_past_cells(self, living: Socket, past: Socket, picked: Socket) -> Socket:
        style = self.style
        weight = attribute("weight")
        faded = attribute("faded")
        decay_color = style.fade_color(style.sample_spectrum(mix(0.85, 0.4, faded)), mix(0.8, 0.5, style.glowing))
        color = switch(style.colors_by_radius, style.fade_color(self._choose_color(), 1 - 0.7 * faded), decay_color)
        living = self.color_living_cells(living, color, maximum(smoothstep(0, 0.3, faded), 1 - style.colors_by_radius))
        past = style.color_cells(store_attributes(past, weight=weight * 0.4), self._choose_color_with_dim_fur(), 1.0)

        cells = join(living, switch(self.inputs.is_set_to("look.past_cells", "cells"), None, past))
        scale = mix(1, clearing(picked, self.cell_width), style.highlighted)
        return self.draw_cells(store_attributes(cells, weight=weight * scale))


@group
def clearing(picked: Geometry, cell_width: Float) -> Socket:
    """Cells near a picked one shrink, so that its links can be seen."""
    nearest = node("GeometryNodeProximity", picked, target_element="POINTS")
    shrunk = smoothstep(2, 5, nearest["Distance"] / cell_width, 0.45, 1)
    return mix(1, shrunk, nearest["Is Valid"] * (1 - attribute("lit")))
