"""A folder that a render farm can run: the scene, a worker script and an Open Job Description template."""

import json
import math
import sys
from pathlib import Path
from typing import Any

import bpy

from ...files import make_folder, write_text
from . import worker
from .blend_files import save_scene
from .blender_errors import translate_blender_errors
from .video import prepare_film

_MOST_TASKS = 1024
"""The longest list of values that a template may have."""


def write_farm(scene: Any, folder: Path, chunk: int, frames: range | None = None) -> Path:
    """Returns the template's path."""
    prepare_film(scene)
    if frames:
        scene.frame_start, scene.frame_end = frames[0], frames[-1]
    # For farms that render the scene by themselves.
    scene.render.filepath = "//frames/#######"
    with translate_blender_errors("The scene cannot be made self-contained"):
        bpy.ops.file.pack_all()
        bpy.ops.file.pack_libraries()
    make_folder(folder)
    save_scene(folder / "scene.blend")
    write_text(folder / "worker.py", Path(worker.__file__).read_text(encoding="utf-8"))
    write_text(folder / "template.json", json.dumps(_template(worker.list_film_frames(scene), chunk), indent=2) + "\n")
    return folder / "template.json"


def _template(frames: range, chunk: int) -> dict[str, Any]:
    chunk = max(chunk, math.ceil(len(frames) / _MOST_TASKS))
    chunks = [f"{part[0]}-{part[-1]}" for part in (frames[at : at + chunk] for at in range(0, len(frames), chunk))]
    space = {"taskParameterDefinitions": [{"name": "Chunk", "type": "STRING", "range": chunks}]}
    return {
        "specificationVersion": "jobtemplate-2023-09",
        "name": "Stratalife film",
        "parameterDefinitions": [
            {
                "name": "Blender",
                "type": "STRING",
                "default": bpy.app.binary_path or sys.executable,
                "description": f"Blender {bpy.app.version_string} or later on the workers, or a Python that has bpy",
            },
            _path("Scene", "FILE", "IN", "scene.blend"),
            _path("Worker", "FILE", "IN", "worker.py"),
            _path("Frames", "DIRECTORY", "INOUT", "frames"),
            _path("Film", "FILE", "OUT", "film.mp4"),
        ],
        "steps": [
            {"name": "Render", "parameterSpace": space, "script": _script("render", "{{Task.Param.Chunk}}")},
            {
                "name": "Encode",
                "dependencies": [{"dependsOn": "Render"}],
                "script": _script("encode", "{{Param.Film}}"),
            },
        ],
    }


def _path(name: str, kind: str, flow: str, default: str) -> dict[str, str]:
    return {"name": name, "type": "PATH", "objectType": kind, "dataFlow": flow, "default": default}


def _script(step: str, last: str) -> dict[str, Any]:
    arguments = ["-b", "-P", "{{Param.Worker}}", "--", step, "{{Param.Scene}}", "{{Param.Frames}}", last]
    return {"actions": {"onRun": {"command": "{{Param.Blender}}", "args": arguments}}}
