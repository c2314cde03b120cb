"""The links of a glTF animation: an object for each generation."""

import math
from collections.abc import Callable
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Mesh, Object

from ...engine.arrays import Floats, Ints
from ...engine.history import History
from ...recipe.schema.features import Feature
from ...tasks import Progress, Task
from ..blender.colors import to_rec709
from ..figure.figure import Figure, get_placement
from ..storage import history_mesh
from ..storage.inputs import BAKED_LINKS, PRESENT
from ..worlds.placement import Placement, transform_points
from .baking import bake_links, get_baked_material, to_colors, write_colors
from .samples import Sample, write_sampled_keys

_TUBE_FACES = np.array([[0, 1, 4, 3], [1, 2, 5, 4], [2, 0, 3, 5]])
_MAX_WIDENING = 2.5


class _Strands(NamedTuple):
    """By record, how the links into it look in the last frame. Links with no radius are not drawn."""

    colors: Floats
    radii: Floats


class _Placed(NamedTuple):
    """Where the figure draws things at one moment."""

    placement: Placement
    depths: Floats
    first_generation: int

    def get_depth(self, generation: int) -> float:
        return float(self.depths[generation - self.first_generation])


class Braid:
    """Builds each generation's links as they are when they are new, and keys them to sink as the figure's do."""

    def __init__(self, copy: Figure, samples: list[Sample], latest: int) -> None:
        self._copy = copy
        self._samples = samples
        self._history: History = copy.read_history()
        self._centres = self._history.world.centres(self._history.cell)
        is_eased = copy.inputs["look.links"] == "eased" and len(self._centres)
        self._eased = history_mesh.read_by_record(copy.mesh, "eased") if is_eased else self._centres
        self._latest = latest
        self._strands = self._read_strands()

    def add_objects(self, add_child: Callable[[str, Mesh], Object]) -> Task[None]:
        depth = self._copy.world_type.count_generations_shown(self._copy.recipe)
        oldest = min(sample.generation for sample in self._samples) - depth
        generations = [each for each in self._history.list_linked_generations() if oldest < each <= self._latest]
        placements = [self._place_at(sample.present) for sample in self._samples]
        for done, generation in enumerate(generations):
            yield Progress("Baking links", done, len(generations))
            links = self._history.links_into(generation)
            links = links[self._strands.radii[links[:, 1]] > 0]
            if len(links):
                self._add_generation(add_child, generation, links, placements)

    def _add_generation(
        self, add_child: Callable[[str, Mesh], Object], generation: int, links: Ints, placements: list[_Placed]
    ) -> None:
        wraps = self._history.world.compute_link_wraps(self._centres, links)
        sources = self._eased[links]
        sources[:, 0] += 0 if wraps is None else wraps
        # A few links are enough to tell how all of them move.
        probed = slice(None, None, len(links) // 8 + 1)
        new = self._locate(self._place_at(generation), generation, sources, links)
        later = [self._locate(placed, generation, sources[probed], links[probed]) for placed in placements]
        is_shown = [
            sample.newest_links >= generation and (generation > sample.generation or placed.get_depth(generation) >= 0)
            for sample, placed in zip(self._samples, placements, strict=True)
        ]
        if not any(is_shown):
            return
        # A generation that is still growing has a depth of -1, and is at the surface.
        deepest = min(np.flatnonzero(is_shown), key=lambda at: abs(placements[at].get_depth(generation)))
        radii = self._strands.radii[links[:, 1]]

        if self._copy.world_type.has(Feature.FACES):
            # A surface's past does not shrink toward one point, so it takes a shape key.
            owner = add_child(f"Links {generation}", self._make_tubes(new, radii, links))
            sunk = self._locate(placements[deepest], generation, sources, links)
            owner.shape_key_add(name="New")
            key = owner.shape_key_add(name="Sunk")
            key.data.foreach_set("co", _list_tube_corners(sunk, radii).ravel())
            way = (sunk - new)[probed].ravel()
            shares = [
                np.array([(each - new[probed]).ravel() @ way / max(float(way @ way), 1e-12)]).clip(0, 1)
                for each in later
            ]
            write_sampled_keys(key.id_data, key.path_from_id("value"), self._samples, shares)
            scales: list[Floats] = [np.ones(3)] * len(later)
        else:
            fits = [_fit_transform(new[probed], each, self._copy.world_type.has(Feature.SHELLS)) for each in later]
            scales = [scale for scale, _ in fits]
            # The links are built wider, so that they have their true width once they have shrunk.
            widening = min(1 / max(scales[deepest][0], 1e-6), _MAX_WIDENING)
            owner = add_child(f"Links {generation}", self._make_tubes(new, radii * widening, links))
            write_sampled_keys(owner, "location", self._samples, [offset for _, offset in fits])
        write_sampled_keys(
            owner, "scale", self._samples, [scale * shown for scale, shown in zip(scales, is_shown, strict=True)]
        )

    def _place_at(self, present: float) -> _Placed:
        self._copy.inputs[PRESENT] = present
        placement = get_placement(self._copy)
        generations = self._history.generations
        return _Placed(placement, placement.compute_depths(np.array(generations)), generations.start)

    @staticmethod
    def _locate(placed: _Placed, generation: int, sources: Floats, links: Ints) -> Floats:
        """Return (links, 2, 3) the parent's end of each link and the child's, in the object's space."""
        child_depth = placed.get_depth(generation)
        depths = np.tile([max(placed.get_depth(generation - 1), 0), child_depth if child_depth >= 0 else 1], len(links))
        ends = placed.placement.compute_record_positions(sources.reshape(-1, 3), depths, links.ravel())
        return transform_points(ends, placed.placement.base_matrix).reshape(-1, 2, 3)

    def _make_tubes(self, ends: Floats, radii: Floats, links: Ints) -> Mesh:
        mesh = bpy.data.meshes.new("Links")
        faces = (_TUBE_FACES + 6 * np.arange(len(ends))[:, None, None]).reshape(-1, 4)
        mesh.from_pydata(_list_tube_corners(ends, radii).tolist(), [], faces.tolist(), shade_flat=False)
        write_colors(mesh, np.repeat(self._strands.colors[links[:, 1]], 6, axis=0), "BYTE_COLOR")
        mesh.materials.append(get_baked_material(self._copy))
        return mesh

    def _read_strands(self) -> _Strands:
        """Generations that have sunk out of sight by the last frame look like the deepest that has not."""
        copy = self._copy
        copy.inputs[PRESENT] = self._latest
        copy.inputs[BAKED_LINKS] = "curves"
        baked = bake_links(copy)
        ends = baked.starts[1:] - 1
        records = baked.records - history_mesh.get_first_record(copy.mesh)
        colors = np.zeros((len(self._centres), 3), np.float32)
        radii = np.zeros(len(self._centres), np.float32)
        # A record that has both lit and dimmed links takes the look of the widest.
        order = np.argsort(baked.radii[ends])
        colors[records[order]] = to_colors(to_rec709(baked.light[ends[order]]))
        radii[records[order]] = baked.radii[ends[order]] * get_placement(copy).base_matrix.median_scale
        if radii.any():
            first = self._history.first_record(self._history.generation_of(int(records.min())))
            deepest = np.flatnonzero(radii)[: len(records) // 50 + 1]
            colors[:first] = colors[deepest].mean(axis=0)
            radii[:first] = np.median(radii[radii > 0])
        # Thinner links would be lost between the pixels of a viewer that has no glow.
        return _Strands(colors, np.where(radii > 0, radii.clip(0.22 * radii.max(initial=0)), 0))


def _fit_transform(before: Floats, after: Floats, is_about_centre: bool) -> tuple[Floats, Floats]:
    """Return the scales and the offset that best move links' ends. X and Y always share their scale."""
    if is_about_centre:
        return np.full(3, np.linalg.norm(after[:, 1]) / np.linalg.norm(before[:, 1])), np.zeros(3)
    before, after = before.reshape(-1, 3), after.reshape(-1, 3)
    spreads = [np.array([np.linalg.norm(each.std(axis=0)[:2]), each[:, 2].std()]) for each in (before, after)]
    scale = np.divide(spreads[1], spreads[0], out=np.ones(2), where=spreads[0] > 1e-7)[[0, 0, 1]]
    return scale, after.mean(axis=0) - scale * before.mean(axis=0)


def _list_tube_corners(ends: Floats, radii: Floats) -> Floats:
    """Return three corners around each end of each link."""
    along = ends[:, 1] - ends[:, 0]
    across = np.cross(along, (0.31, 0.77, 0.56))
    axes = np.stack([across, np.cross(along, across)], axis=1)
    axes /= np.linalg.norm(axes, axis=2, keepdims=True).clip(1e-20)
    angles = np.arange(3) * 2 * math.pi / 3
    ring = np.column_stack([np.cos(angles), np.sin(angles)]) @ axes * radii[:, None, None]
    corners: Floats = (ends[:, :, None] + ring[:, None]).reshape(-1, 3).astype(np.float32)
    return corners
