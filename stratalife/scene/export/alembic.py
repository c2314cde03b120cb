"""Writing Alembic in a second Blender. The exporter aborts its process on a full disk, and notes the .blend's path."""

from pathlib import Path

import bpy

from ...files import check_room, use_temporary_folder
from ...tasks import Progress, Task
from ..blender.second_blender import SecondBlenderError, call_in_second_blender


def write_alembic(path: Path, frames: range, with_normals: bool) -> Task[None]:
    """Write the selected objects."""
    with use_temporary_folder() as folder:
        scene_path = folder / "scene.blend"
        bpy.ops.wm.save_as_mainfile(filepath=str(scene_path), copy=True, relative_remap=True)
        arguments = str(scene_path), str(path), frames[0], frames[-1], with_normals
        try:
            yield from call_in_second_blender(_export, *arguments, progress=Progress("Writing", 0, 1))
        except SecondBlenderError:
            if path.exists():
                check_room(path)
            raise


def _export(scene_path: str, path: str, first: int, last: int, with_normals: bool) -> None:
    bpy.ops.wm.open_mainfile(filepath=scene_path, use_scripts=False)
    if bpy.utils.blend_paths():
        bpy.ops.file.make_paths_absolute()
        bpy.ops.wm.save_mainfile()
    # Opened in this way, the file has no path.
    bpy.ops.wm.read_homefile(filepath=scene_path)
    bpy.ops.wm.alembic_export(
        filepath=path,
        selected=True,
        start=first,
        end=last,
        vcolors=True,
        normals=with_normals,
        uvs=False,
        orcos=False,
        evaluation_mode="VIEWPORT",
        as_background_job=False,
    )
