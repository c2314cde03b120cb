"""Objects and mesh files as the viewport shows them: with their modifiers applied, and with their instances."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from operator import attrgetter
from pathlib import Path
from typing import cast

import bpy
import numpy as np
from bpy.types import Mesh, Object

from ...engine.arrays import Floats
from ...engine.worlds.faces import Faces, join_faces
from ...errors import StratalifeError, prefix_errors
from ...files import check_readable, read_bytes, use_temporary_folder, write_bytes
from ...formats.obj import move_near_origin
from ..blender.errors import translate_blender_errors
from ..blender.meshes import SURFACE_TYPES, evaluate_mesh, read_mesh, triangulate
from ..blender.startup_file import load_empty_scene

MESH_IMPORTERS = {
    ".obj": "wm.obj_import",
    ".ply": "wm.ply_import",
    ".stl": "wm.stl_import",
    ".glb": "import_scene.gltf",
    ".gltf": "import_scene.gltf",
}
MAX_SOURCE_FACES = 2**23
_MAX_FILE_BYTES = 2**31


def has_surface(candidate: Object) -> bool:
    """Return whether an object is of a kind that has faces, or that can show others' as instances."""
    return (
        candidate.type in SURFACE_TYPES
        or candidate.instance_type == "COLLECTION"
        or any(modifier.type == "NODES" for modifier in candidate.modifiers)
    )


def read_objects(sources: Sequence[Object]) -> Faces:
    """Return the objects' faces as one mesh in the first one's space."""
    first = sources[0]
    for source in sources:
        if not has_surface(source):
            raise StratalifeError(f"{source.name} has no surface. Choose a mesh, text, curve or metaball.")
    with prefix_errors(first.name):
        faces = _read_in_space(sources, first)
        faces.check_vertices()
    return faces


def read_closed_surface(owner: Object) -> Floats:
    """Return an object's triangles as an (n, 3, 3) array, turned and scaled as in the world."""
    faces = triangulate(read_objects([owner]))
    triangles = faces.vertices[faces.corners].reshape(-1, 3, 3).astype(float)
    if open_edges := faces.weld().count_open_edges():
        raise StratalifeError(
            f"{owner.name} is open along {open_edges:,} edges, so it has no inside. "
            "Close its holes, or add a Remesh or a Solidify modifier."
        )
    transformed: Floats = triangles @ np.array(owner.matrix_world.to_3x3()).T
    return transformed


def read_mesh_file(path: Path) -> Faces:
    """Return all of a file's meshes as one, in world space. For the command line: it empties the scene.

    A mesh in map coordinates is moved to the origin.
    """
    check_readable(path)
    if path.suffix.lower() not in MESH_IMPORTERS:
        raise StratalifeError(f"Cannot read {path}: a mesh's name must end in {' or '.join(MESH_IMPORTERS)}.")
    scene = load_empty_scene()
    with _keep_precision(path) as readable, translate_blender_errors(f"Cannot read {path}"):
        attrgetter(MESH_IMPORTERS[path.suffix.lower()])(bpy.ops)(filepath=str(readable.resolve()))
    sources = [each for each in scene.objects if has_surface(each) and each.visible_get()]
    with prefix_errors(path):
        faces = _read_in_space(sources, None)
    if not len(faces):
        raise StratalifeError(f"Cannot read {path}: it has no faces, or is not the kind of file that its name says.")
    return replace(faces, vertices=faces.vertices - faces.middle) if faces.is_far else faces


@contextmanager
def _keep_precision(path: Path) -> Iterator[Path]:
    """Yield the file, or a copy that lies near the origin if Blender would lose its detail as it reads it."""
    moved = move_near_origin(read_bytes(path, _MAX_FILE_BYTES)) if path.suffix.lower() == ".obj" else None
    if moved is None:
        yield path
        return
    with use_temporary_folder() as folder:
        write_bytes(folder / path.name, moved)
        yield folder / path.name


def _read_in_space(sources: Sequence[Object], space: Object | None) -> Faces:
    """Return the faces in an object's space, or in the world's. Transforms are combined in double precision."""
    parts = [(faces, matrix) for faces, matrix in _list_parts(sources) if len(faces)]
    for faces in {faces for faces, _ in parts}:
        faces.check_precision()
    if sum(len(faces) for faces, _ in parts) > MAX_SOURCE_FACES:
        raise StratalifeError(f"With its instances, it has more than the limit of {MAX_SOURCE_FACES:,} faces.")
    frame = np.array(space.matrix_world) if space else np.eye(4)
    to_space = np.linalg.pinv(frame[:3, :3])
    placed = [read_mesh(None)]
    for faces, matrix in parts:
        if not np.array_equal(matrix, frame):
            linear = to_space @ matrix[:3, :3]
            faces = replace(faces, vertices=faces.vertices @ linear.T + to_space @ (matrix - frame)[:3, 3])
            faces = faces.flip(np.full(len(faces), np.linalg.det(linear) < 0))
        placed.append(faces)
    return join_faces(placed)


def _list_parts(sources: Sequence[Object]) -> Iterator[tuple[Faces, Floats]]:
    """Yield each mesh that the objects show, with its transform in the world."""
    depsgraph = bpy.context.evaluated_depsgraph_get()
    meshes: dict[int, Faces] = {}
    instances: dict[Object, list[tuple[Faces, Floats]]] = {source: [] for source in sources}
    for instance in depsgraph.object_instances:
        if instance.is_instance and instance.parent.original in instances and instance.object.type == "MESH":
            mesh = cast(Mesh, instance.object.data)
            if mesh.as_pointer() not in meshes:
                meshes[mesh.as_pointer()] = read_mesh(mesh)
            instances[instance.parent.original].append((meshes[mesh.as_pointer()], np.array(instance.matrix_world)))

    for source, parts in instances.items():
        # Text, curves and metaballs show their faces as an instance.
        if source.type == "MESH":
            shows_itself = source.instance_type == "NONE" or source.show_instancer_for_viewport
        else:
            shows_itself = source.type in SURFACE_TYPES and not parts
        if shows_itself:
            with evaluate_mesh(source) as own:
                yield read_mesh(own), np.array(source.matrix_world)
        yield from parts
