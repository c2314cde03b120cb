"""Writing a folder that a render farm can run: the scene, a worker script and an Open Job Description template."""

import json
import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Scene

from ...errors import StratalifeError, warn_user
from ...files import check_separate
from ..blender.errors import translate_blender_errors
from ..blender.second_blender import get_blender_program
from .blend_files import write_scene
from .external_files import list_external_files
from .owned_folder import OwnedFolder
from .video import prepare_film
from .worker.encoding import check_gif
from .worker.frames import list_film_frames

FARM_FILES = ("scene.blend", "worker.py", "template.json")
_WORKER_IMPORT = re.compile(r"(?m)^from \.(\w+) import (\([^)]*\)|.*)$")
_MAX_TASKS = 1024
"""The longest list of values that a template may have."""


def write_farm(
    scene: Scene, path: Path, chunk: int, frames: range | None = None, inputs: Sequence[Path] = (), suffix: str = ".mp4"
) -> Path:
    """Write the job, with `chunk` frames to a task, and return the template's path. `inputs` made the scene."""
    blend_path, worker_path, template_path = files = [path / name for name in FARM_FILES]
    check_separate(files, [*inputs, *list_external_files()])
    with OwnedFolder(path) as folder:
        folder.check_replaceable(*files)
        _check_results(folder, suffix)
        _prepare_scene(scene, frames, suffix)
        provenance = {"source": ", ".join(file.name for file in inputs) or "a preset"}
        with folder.replace(blend_path, provenance) as partial:
            write_scene(partial, blend_path)
        with folder.replace(worker_path, provenance) as partial:
            partial.write_text(_join_worker_modules("main", set()), encoding="utf-8")
        with folder.replace(template_path, provenance) as partial:
            template = _make_template(list_film_frames(scene), chunk, suffix)
            partial.write_text(json.dumps(template, indent=2) + "\n", encoding="utf-8")
    return template_path


def choose_worker_program(program: Path) -> str:
    """Return the path of the program that makes the job, or "blender" if no other machine can have that path."""
    is_confined = "WindowsApps" in program.parts or program.parts[1:2] in [("app",), ("snap",)]
    is_portable = (program.parent / "portable").is_dir()
    return "blender" if is_confined or is_portable else str(program)


def _join_worker_modules(name: str, joined: set[str]) -> str:
    """Return a module of the worker, with each of its others written out where it is first imported."""
    if name in joined:
        return ""
    joined.add(name)
    source = Path(__file__).with_name("worker").joinpath(f"{name}.py").read_text(encoding="utf-8")
    return _WORKER_IMPORT.sub(lambda match: _join_worker_modules(match[1], joined), source)


def _check_results(folder: OwnedFolder, suffix: str) -> None:
    """Raise if the job would write over the user's files. Warn if it would write over an earlier job's results."""
    results = [*folder.path.glob(f"film{suffix}"), *folder.path.glob(f"frames/{'[0-9]' * 7}.png")]
    if results and folder.is_new:
        raise StratalifeError(f"The job would replace {results[0]}. Move it away, or choose another output.")
    if results:
        warn_user(f"Running this job will replace the earlier job's results, such as {results[0]}.")


def _prepare_scene(scene: Scene, frames: range | None, suffix: str) -> None:
    if suffix == ".gif":
        with translate_blender_errors("Cannot write the job"):
            check_gif(scene, needs_encoder=False)
    prepare_film(scene, suffix)
    if frames:
        scene.frame_start = frames[0]
        scene.frame_end = frames[-1]
    # This output path is for farms that render the scene without the worker script.
    scene.render.filepath = "//frames/#######"
    scene.render.use_stamp_filename &= scene.render.use_stamp
    with translate_blender_errors("The scene cannot be made self-contained"):
        bpy.ops.file.pack_all()
        bpy.ops.file.pack_libraries()
    if unpacked := list_external_files():
        warn_user(f"The workers need files that cannot be packed into the scene, such as {unpacked[0]}.")


def _make_template(frames: range, chunk: int, suffix: str) -> dict[str, Any]:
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
                "default": choose_worker_program(Path(get_blender_program())),
                "description": f"Blender {bpy.app.version_string} or later on the workers, or a Python that has bpy",
            },
            _make_path_parameter("Scene", "FILE", "IN", "scene.blend"),
            _make_path_parameter("Worker", "FILE", "IN", "worker.py"),
            _make_path_parameter("Frames", "DIRECTORY", "INOUT", "frames"),
            _make_path_parameter("Film", "FILE", "OUT", f"film{suffix}"),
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
