"""Writing a folder that a render farm can run: the scene, a worker script and an Open Job Description template."""

import json
import math
import sys
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Scene

from ...files import make_folder, write_text
from . import worker
from .blend_files import save_scene
from .blender_errors import translate_blender_errors
from .video import prepare_film

_MAX_TASKS = 1024
"""The longest list of values that a template may have."""


def write_farm(scene: Scene, folder: Path, chunk: int, frames: range | None = None) -> Path:
    """Write the job, with `chunk` frames to a task, and return the template's path."""
    prepare_film(scene)
    if frames:
        scene.frame_start = frames[0]
        scene.frame_end = frames[-1]
    # This output path is for farms that render the scene without the worker script.
    scene.render.filepath = "//frames/#######"
    with translate_blender_errors("The scene cannot be made self-contained"):
        bpy.ops.file.pack_all()
        bpy.ops.file.pack_libraries()

    make_folder(folder)
    save_scene(folder / "scene.blend")
    write_text(folder / "worker.py", Path(worker.__file__).read_text(encoding="utf-8"))
    write_text(
        folder / "template.json", json.dumps(_make_template(worker.list_film_frames(scene), chunk), indent=2) + "\n"
    )
    return folder / "template.json"


def _make_template(frames: range, chunk: int) -> dict[str, Any]:
    chunk = max(chunk, math.ceil(len(frames) / _MAX_TASKS))
    chunks = [
        f"{part[0]}-{part[-1]}" for part in (frames[start : start + chunk] for start in range(0, len(frames), chunk))
    ]
    parameter_space = {"taskParameterDefinitions": [{"name": "Chunk", "type": "STRING", "range": chunks}]}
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
            _make_path_parameter("Scene", "FILE", "IN", "scene.blend"),
            _make_path_parameter("Worker", "FILE", "IN", "worker.py"),
            _make_path_parameter("Frames", "DIRECTORY", "INOUT", "frames"),
            _make_path_parameter("Film", "FILE", "OUT", "film.mp4"),
        ],
        "steps": [
            {
                "name": "Render",
                "parameterSpace": parameter_space,
                "script": _make_script("render", "{{Task.Param.Chunk}}"),
            },
            {
                "name": "Encode",
                "dependencies": [{"dependsOn": "Render"}],
                "script": _make_script("encode", "{{Param.Film}}"),
            },
        ],
    }


def _make_path_parameter(name: str, object_type: str, data_flow: str, default: str) -> dict[str, str]:
    return {"name": name, "type": "PATH", "objectType": object_type, "dataFlow": data_flow, "default": default}


def _make_script(step: str, argument: str) -> dict[str, Any]:
    arguments = ["-b", "-P", "{{Param.Worker}}", "--", step, "{{Param.Scene}}", "{{Param.Frames}}", argument]
    return {"actions": {"onRun": {"command": "{{Param.Blender}}", "args": arguments}}}
