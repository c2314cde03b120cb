"""A figure's links as a curve object of their own."""

import bpy
import numpy as np
from bpy.types import Curve, Curves, Object

from ...engine.arrays import NOWHERE, Ints
from ...errors import StratalifeError
from ..blender.attributes import write_attribute
from ..blender.linking import link_beside
from ..figure.figure import Figure, get_placement
from ..storage.history_mesh import Highlight
from ..storage.inputs import BAKED_LINKS
from .baking import (
    BakedLinks,
    bake_links,
    copy_for_baking,
    get_baked_material,
    make_unlit_material,
    to_colors,
    write_colors,
)

_LEGACY_COLORS = 16


def make_link_curves(figure: Figure, only_lit: bool, is_legacy: bool) -> Object:
    """Add an object with the links on display, or the lit ones, where they are drawn. Lines of descent are splines.

    A legacy curve has Blender's bevel settings but no attributes, so it gets its colours from materials.
    """
    if only_lit and not figure.stored_recipe.highlight.cells:
        raise StratalifeError("Nothing is highlighted. Click a cell with Trace Ancestry first.")
    with copy_for_baking(figure, {}) as copy:
        copy.inputs[BAKED_LINKS] = "curves"
        links = bake_links(copy)
    links = links._replace(radii=links.radii * get_placement(figure).base_matrix.median_scale)
    is_kept = np.maximum.reduceat(np.append(links.radii, 0), links.starts)[:-1] > 0
    is_kept &= np.diff(links.starts) > 1
    if only_lit:
        is_kept &= links.highlights > Highlight.DIMMED
    if not is_kept.any():
        raise StratalifeError("No links are on display. Play on a little, or in a volume highlight a cell.")

    splines = _join_links(links, np.flatnonzero(is_kept))
    name = f"{figure.object.name} Links"
    data = _make_legacy_curve(name, links, splines) if is_legacy else _make_curves(name, links, splines, figure)
    owner = bpy.data.objects.new(name, data)
    owner.matrix_world = figure.object.matrix_world
    link_beside(owner, figure.object)
    return owner


def _join_links(links: BakedLinks, kept: Ints) -> list[Ints]:
    """Return the points of each spline. Wherever one link ends and another begins, a spline goes on."""
    firsts = links.starts[kept]
    lasts = links.starts[kept + 1] - 1
    places = np.column_stack([links.generations, links.positions]).astype(float).round(5) + 0.0
    # The thickest are joined first, so that living lines do not turn off into dead ends.
    order = np.argsort(-links.radii[lasts], kind="stable").tolist()
    leaving: dict[bytes, list[int]] = {}
    for link in reversed(order):
        leaving.setdefault(places[firsts[link]].tobytes(), []).append(link)
    following = np.full(len(kept), NOWHERE)
    for link in order:
        if links.generations[lasts[link]] > links.generations[firsts[link]] and (
            candidates := leaving.get(places[lasts[link]].tobytes())
        ):
            following[link] = candidates.pop()

    splines = []
    for link in np.setdiff1d(np.arange(len(kept)), following).tolist():
        points = [firsts[link]]
        while link != NOWHERE:
            points += range(firsts[link] + 1, lasts[link] + 1)
            link = following[link]
        splines.append(np.array(points))
    return splines


def _make_curves(name: str, links: BakedLinks, splines: list[Ints], figure: Figure) -> Curves:
    curves = bpy.data.hair_curves.new(name)
    curves.add_curves(list(map(len, splines)))
    points = np.concatenate(splines)
    write_attribute(curves, "POINT", "FLOAT_VECTOR", "position", links.positions[points])
    write_attribute(curves, "POINT", "FLOAT", "radius", links.radii[points])
    write_attribute(curves, "POINT", "FLOAT", "generation", links.generations[points])
    write_attribute(curves, "CURVE", "INT", "resolution", np.full(len(splines), 2))
    write_colors(curves, to_colors(links.light[points]), "FLOAT_COLOR")
    curves.materials.append(get_baked_material(figure))
    return curves


def _make_legacy_curve(name: str, links: BakedLinks, splines: list[Ints]) -> Curve:
    curve = bpy.data.curves.new(name, "CURVE")
    curve.dimensions = "3D"
    curve.bevel_depth = float(links.radii.max())
    curve.bevel_resolution = 1
    colors = np.array([to_colors(links.light[points]).mean(axis=0) for points in splines])
    palette = colors[
        np.argsort(colors[:, 0] - colors[:, 2])[np.linspace(0, len(colors) - 1, _LEGACY_COLORS).astype(int)]
    ]
    palette = np.unique(palette, axis=0)
    for color in palette.tolist():
        curve.materials.append(make_unlit_material(name, color))
    for points, color in zip(splines, colors, strict=True):
        spline = curve.splines.new("POLY")
        spline.points.add(len(points) - 1)
        spline.points.foreach_set(
            "co", np.column_stack([links.positions[points], np.ones(len(points), np.float32)]).ravel()
        )
        spline.points.foreach_set("radius", (links.radii[points] / curve.bevel_depth).astype(np.float32))
        spline.material_index = int(np.abs(palette - color).sum(axis=1).argmin())
    return curve
