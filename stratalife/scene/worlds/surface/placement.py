"""Where the surface's tree draws things."""

import math
from functools import cached_property
from typing import cast

import numpy as np
from mathutils import Euler, Matrix
from mathutils.bvhtree import BVHTree

from ....engine.arrays import Flags, Floats, Ints
from ....engine.worlds.surface import Surface
from ....recipe.worlds.stacked import compute_shell_radii
from ....recipe.worlds.surface import measure_cell_width
from ...blender.meshes import SURFACE_TYPES, evaluate_mesh, make_bvh_tree, read_mesh, read_normals
from ...storage import history_mesh
from ...storage.inputs import BINDING_OBJECT
from ...storage.shown import Shown
from ..placement import Placement, transform_points
from .binding import has_own_faces, is_binding_of, read_anchors, read_counts
from .formulas import PLACE_WEIGHT, SLOPE_WEIGHT, WINDOW_SHIFT
from .skeleton import find_skeleton, measure_bulges, to_unit_space
from .skin import compute_face_axes, fit_polygons
from .tree import TILE_LIFT

_MAX_OUTLINE_POINTS = 2000


class SurfacePlacement(Placement):
    def __init__(self, shown: Shown) -> None:
        super().__init__(shown)
        self._surface = cast(Surface, shown.world)
        self._faces = self._surface.faces
        self.skeleton = find_skeleton(self._surface)
        self.cell_width = measure_cell_width(self._faces)
        past = self.inputs["view.past"]
        self.is_lifted = self.skeleton.is_sheet if past == "auto" else past == "outward"
        sample = self._faces.vertices[:: len(self._faces.vertices) // _MAX_OUTLINE_POINTS + 1]
        self.best_view = _choose_view(transform_points(sample, shown.matrix_world), *self.best_view)

    @property
    def base_matrix(self) -> Matrix:
        return Matrix.Translation(self._faces.middle.tolist()) @ Matrix.Scale(self._faces.radius, 4)

    @property
    def half_size(self) -> Floats:
        half_size: Floats = np.abs(self.list_extreme_points()).max(axis=0)
        return half_size

    def list_extreme_points(self) -> Floats:
        cells = np.arange(0, len(self._faces), len(self._faces) // _MAX_OUTLINE_POINTS + 1)
        vertices = self._vertices[:: len(self._vertices) // _MAX_OUTLINE_POINTS + 1]
        return np.concatenate([vertices, self.compute_cell_positions(cells)])

    def compute_cell_positions(self, cells: Ints) -> Floats:
        height = self.inputs["view.lift"] if self.is_lifted else TILE_LIFT * self.cell_width
        if self.inputs["view.past"] == "nowhere":
            height += measure_bulges(self._surface)[cells, None]
        centres = to_unit_space(self._faces, self._faces.centres[cells])
        return self._follow_source(centres + self.skeleton.normals[cells] * height, cells)

    def compute_normals(self, cells: Ints) -> Floats:
        """Return these cells' outward directions in world space."""
        normals = self.skeleton.normals[cells]
        if self._motions is not None:
            normals = np.einsum("nij,nj->ni", self._motions[cells, :3, :3], normals)
        normals = normals @ np.linalg.pinv(np.array(self.matrix.to_3x3()))
        unit_normals: Floats = normals / np.linalg.norm(normals, axis=1, keepdims=True)
        return unit_normals

    def compute_deepest_positions(self, cells: Ints) -> Floats:
        centres = self._faces.centres[cells]
        return self._place(centres, self.skeleton.cores[cells], np.zeros(len(cells)), cells)

    def compute_depths(self, generations: Ints) -> Floats:
        if self.inputs["view.past"] == "nowhere":
            return self._hide_undisplayed(generations, 1 - 2 * (self.shown.present - generations))
        radii = compute_shell_radii(generations, self.shown.present, self.horizon, self.inputs["view.gradient"])
        return self._hide_undisplayed(generations, np.where(radii < self.inputs["view.smallest_shell"], -1, radii))

    def compute_record_positions(self, centres: Floats, depths: Floats, records: Ints) -> Floats:
        if not len(records):
            return centres
        cells = history_mesh.read_by_record(self.shown.mesh, "cell")[records, 0]
        return self._place(centres, history_mesh.read_by_record(self.shown.mesh, "core")[records], depths, cells)

    def intersect_surface(self, origin: Floats, direction: Floats) -> tuple[float, int] | None:
        return _cast_ray(self._tree, origin, direction)

    def intersect_living(self, origin: Floats, direction: Floats, alive: Ints) -> tuple[float, int] | None:
        if not self.is_lifted:
            return super().intersect_living(origin, direction, alive)
        # Lifted tiles float apart, so each is taken as a ball that fills its cell.
        offsets = self.compute_cell_positions(alive) - origin
        distances = offsets @ direction / (direction @ direction)
        misses = np.linalg.norm(offsets - np.outer(distances, direction), axis=1) / np.sqrt(self._faces.areas[alive])
        skin = None if self.skeleton.is_sheet else self.intersect_surface(origin, direction)
        is_hit = (misses * self._faces.radius < 0.55) & (distances > 0) & (distances < (skin[0] if skin else np.inf))
        if not is_hit.any():
            return None
        first = np.flatnonzero(is_hit)[distances[is_hit].argmin()]
        return float(distances[first]), int(alive[first])

    def are_visible(self, positions: Floats, origin: Floats, direction: Floats, up: Floats) -> Flags:
        hit = self.intersect_surface(origin, direction)
        if hit is None:
            return np.ones(len(positions), bool)
        distance, cell = hit
        is_in_front: Flags = (positions - origin) @ direction / (direction @ direction) < distance
        if self.is_lifted:
            return is_in_front | self.skeleton.is_sheet
        toward = -direction / np.linalg.norm(direction)
        entry = origin + direction * distance
        leaning = entry * PLACE_WEIGHT + self.skeleton.normals[cell] * SLOPE_WEIGHT
        across = leaning - toward * (leaning @ toward) + np.array(WINDOW_SHIFT) @ [np.cross(up, toward), up]
        on_sphere = across + toward * math.sqrt(max(1 - float(across @ across), 0.1))
        return is_in_front | self.is_in_window(on_sphere / np.linalg.norm(on_sphere), toward, up)

    def get_record_scales(self, depths: Floats) -> Floats:
        return np.maximum(depths, 0.4)

    def rate_facing(self, cells: Ints, camera_axes: Floats) -> Floats:
        rating: Floats = (self.compute_normals(cells) @ camera_axes[:, 2] * 2).clip(0.01, 1)
        return rating

    def find_best_pick_position(self, cells: Ints, camera_axes: Floats) -> Floats:
        """The point of the surface that is nearest, as the camera sees it, to the sphere's best position."""
        seen = (self.compute_world_positions(cells) - np.array(self.matrix.translation)) @ camera_axes / self.scale
        misses = np.linalg.norm((seen - super().find_best_pick_position(cells, camera_axes) * 0.8)[:, :2], axis=1)
        best: Floats = seen[np.argmin((misses + 0.1) / self.rate_facing(cells, camera_axes))]
        return best

    def _place(self, centres: Floats, cores: Floats, depths: Floats, cells: Ints) -> Floats:
        on_surface = to_unit_space(self._faces, centres)
        if self.is_lifted:
            heights = depths[:, None] * self.inputs["view.lift"]
            return self._follow_source(on_surface + self.skeleton.normals[cells] * heights, cells)
        cores = cores * (self.inputs["view.past"] != "centre")
        return self._follow_source(cores + (on_surface - cores) * depths[:, None], cells)

    def _follow_source(self, positions: Floats, cells: Ints) -> Floats:
        if self._motions is None:
            return positions
        moved: Floats = np.einsum("nij,nj->ni", self._motions[cells, :3, :3], positions) + self._motions[cells, :3, 3]
        return moved

    @cached_property
    def followed_corners(self) -> Floats | None:
        source = self.inputs.get_object("view.source")
        if source is None or source.type not in SURFACE_TYPES:
            return None
        binding = self.inputs.get_object(BINDING_OBJECT) if BINDING_OBJECT in self.inputs else None
        with evaluate_mesh(source) as mesh:
            faces = read_mesh(mesh)
            if has_own_faces(self._surface, faces):
                return to_unit_space(self._faces, faces.vertices[faces.corners[self._faces.source_corners]])
            if (
                mesh
                and binding
                and is_binding_of(binding, self._surface)
                and len(faces.vertices) == read_counts(binding)[0]
            ):
                return to_unit_space(self._faces, read_anchors(binding).locate(faces.vertices, read_normals(mesh)))
        return None

    @cached_property
    def _vertices(self) -> Floats:
        vertices = to_unit_space(self._faces, self._faces.vertices)
        if self.followed_corners is not None:
            vertices[self._faces.corners] = self.followed_corners
        return vertices

    @cached_property
    def _motions(self) -> Floats | None:
        """(cells, 4, 4) the matrix that leads each face from its rest to where the source has it."""
        if self.followed_corners is None:
            return None
        at_rest = self._measure_frames(to_unit_space(self._faces, self._faces.vertices[self._faces.corners]))
        motions: Floats = self._measure_frames(self.followed_corners) @ np.linalg.inv(at_rest)
        return motions

    def _measure_frames(self, corners: Floats) -> Floats:
        centres, across, up = compute_face_axes(self._faces, corners, fit_polygons(self._faces, self.skeleton.sides))
        normals = np.cross(across, up)
        normals /= np.linalg.norm(normals, axis=1, keepdims=True).clip(1e-20)
        frames = np.tile(np.eye(4), (len(centres), 1, 1))
        frames[:, :3] = np.stack([across, up, normals, centres], axis=2)
        return frames

    @cached_property
    def _tree(self) -> BVHTree:
        return make_bvh_tree(self._vertices, self._faces)


def _choose_view(points: Floats, around: float, up: float) -> tuple[float, float]:
    """Return the usual view, or another if that would see a flat or long shape end-on."""
    width, depth, height = np.ptp(points, axis=0)
    if height < 0.8 * min(width, depth):
        up = 48.0
    spread = np.cov(points.T)

    def measure_seen_area(around: float) -> float:
        axes = np.array(Euler((math.radians(90 - up), 0, math.radians(around))).to_matrix())[:, :2]
        return math.sqrt(max(np.linalg.det(axes.T @ spread @ axes), 0))

    areas = {around + turn: measure_seen_area(around + turn) for turn in (0, 40, -60, 66, -90)}
    return next(angle for angle, area in areas.items() if area >= 0.8 * max(areas.values())), up


def _cast_ray(tree: BVHTree, origin: Floats, direction: Floats) -> tuple[float, int] | None:
    _, _, face, distance = tree.ray_cast(origin.tolist(), direction.tolist())
    return None if face is None else (distance / float(np.linalg.norm(direction)), face)
