"""Evening out a mesh's own triangles. This suits any mesh, since the result never leaves it.

Each round splits the long edges, merges the ends of the short ones, turns edges that make thin triangles, and slides
the vertices apart along the source. Borders stay where they are.
"""

import math

import bmesh
from bmesh.types import BMesh, BMVert
from mathutils import Vector
from mathutils.bvhtree import BVHTree

from ...engine.worlds.faces import Faces
from ...tasks import Progress, Task
from ..blender.meshes import make_bvh_tree, open_bmesh, read_bmesh

_MAX_ROUNDS = 24
_SETTLED_SHARE = 0.01
_LONGEST = 1.4
_SHORTEST = 0.7
"""The bounds of an edge, as shares of the length that is wanted."""
_MAX_BORDER_TURN = math.radians(25)


def even_out_triangles(source: Faces, count: int) -> Task[Faces]:
    """Return about so many triangles of about one size, which lie on these."""
    length = math.sqrt(4 * source.areas.sum() / (math.sqrt(3) * count))
    tree = make_bvh_tree(source.vertices, source)
    with open_bmesh(source) as mesh:
        if len(source) > 16 * count:
            bmesh.ops.remove_doubles(mesh, verts=list(mesh.verts), dist=length / 5)
        for done in range(_MAX_ROUNDS):
            yield Progress("Evening out", done, _MAX_ROUNDS)
            changes = _split_long_edges(mesh, length) + _merge_short_edges(mesh, length)
            flat = [edge for edge in mesh.edges if edge.is_manifold and edge.calc_face_angle(0) < math.radians(40)]
            bmesh.ops.beautify_fill(mesh, faces=list(mesh.faces), edges=flat, method="ANGLE")
            _slide_vertices(mesh, tree, length)
            if changes < _SETTLED_SHARE * len(mesh.verts) and done > 3:
                break
        return read_bmesh(mesh)


def _split_long_edges(mesh: BMesh, length: float) -> int:
    long = [edge for edge in mesh.edges if edge.calc_length() > _LONGEST * length]
    bmesh.ops.bisect_edges(mesh, edges=long, cuts=1)
    mesh.normal_update()
    bmesh.ops.triangulate(mesh, faces=[face for face in mesh.faces if len(face.verts) > 3], quad_method="BEAUTY")
    return len(long)


def _merge_short_edges(mesh: BMesh, length: float) -> int:
    targets: dict[BMVert, BMVert] = {}
    touched: set[BMVert] = set()
    short = [edge for edge in mesh.edges if edge.calc_length() < _SHORTEST * length]
    for edge in sorted(short, key=lambda edge: edge.calc_length()):
        first, second = edge.verts[:]
        for moved, kept in [(first, second), (second, first)]:
            if moved in touched or kept in touched or not _can_merge(moved, kept, edge, length):
                continue
            targets[moved] = kept
            touched.update([moved, *_list_neighbours(moved)])
    bmesh.ops.weld_verts(mesh, targetmap=targets)
    mesh.normal_update()
    return len(targets)


def _can_merge(moved: BMVert, kept: BMVert, edge: bmesh.types.BMEdge, length: float) -> bool:
    """Whether a vertex can go without moving a border, pinching the surface, or leaving a long edge."""
    if border := [each.other_vert(moved).co - moved.co for each in moved.link_edges if not each.is_manifold]:
        is_straight = len(border) == 2 and border[0].angle(-border[1], 0) < _MAX_BORDER_TURN
        if edge.is_manifold or not (is_straight or edge.calc_length() < length / 4):
            return False
    neighbours = set(_list_neighbours(moved))
    others = set(_list_neighbours(kept))
    return (
        len(neighbours & others) == len(edge.link_faces)
        and len(neighbours | others) > 4
        and all((each.co - kept.co).length < _LONGEST * length for each in neighbours)
    )


def _slide_vertices(mesh: BMesh, tree: BVHTree, length: float) -> None:
    mesh.normal_update()
    for vertex in mesh.verts:
        if vertex.is_manifold and not vertex.is_boundary:
            neighbours = _list_neighbours(vertex)
            step = sum((each.co for each in neighbours), Vector()) / len(neighbours) - vertex.co
            nearest = tree.find_nearest(vertex.co + (step - step.project(vertex.normal)) * 0.7, length)[0]
            vertex.co = vertex.co if nearest is None else nearest


def _list_neighbours(vertex: BMVert) -> list[BMVert]:
    return [edge.other_vert(vertex) for edge in vertex.link_edges]
