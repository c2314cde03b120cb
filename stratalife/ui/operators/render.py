"""Operators that write stills, films and farm folders."""

import tempfile
from pathlib import Path
from typing import Any, ClassVar

import bpy

from ...files import IMAGE_FORMATS, check_output, make_folder, remove_file
from ...scene.film.film import Film
from ...scene.output.blend_files import save_copy
from ...scene.output.video import get_frames_folder
from ...scene.stage.setup import set_up_stage
from ...session import SESSION
from ..render_job import RenderJob
from ..render_monitor import stop_job, watch_job
from .base import BaseOperator, FileOperator, check_existing_property, offer_choice, path_property

_QUALITIES = [
    ("draft", "Draft", "Half the width and height, and a quarter of the samples"),
    ("final", "Final", "The scene's own size and samples"),
]


def quality_property() -> Any:
    return bpy.props.EnumProperty(
        name="Quality", description="A quick look, or the finished work", items=_QUALITIES, default="final"
    )


class _Rendering(FileOperator):
    """Another Blender works on a copy of the scene. A script waits for it."""

    bl_options: set[Any] = set()
    suffix: ClassVar[str]

    @classmethod
    def poll(cls, context: Any) -> bool:
        if SESSION.render.job:
            cls.poll_message_set("Wait for the render under way, or stop it")
        return not SESSION.render.job and super().poll(context)

    def suggested(self, context: Any) -> str:
        return bpy.path.clean_name(self.figure(context).object.name) + self.suffix

    def copy_scene(self, context: Any, path: Path | None = None) -> Path:
        if context.scene.camera is None:
            set_up_stage(context.scene, [self.figure(context)])
        path = path or Path(tempfile.mkdtemp(dir=bpy.app.tempdir), "scene.blend")
        save_copy(path)
        return path

    def key_film(self, context: Any) -> None:
        """Shots that are listed and not keyed."""
        film = Film(self.figure(context), context.scene)
        if not (film.keyed or film.edited):
            film.write_keys()

    def begin(self, verb: str, scene: Path, *flags: str) -> None:
        watch_job(RenderJob(verb, scene, self.path, *flags))


class STRATALIFE_OT_render_still(_Rendering):
    bl_idname = "stratalife.render_still"
    bl_label = "Render Still"
    bl_description = "Render this frame to a .png, .jpg or .exr file, while you go on working"
    suffix = ".png"

    filepath: path_property("The picture to write")  # type: ignore[valid-type]
    check_existing: check_existing_property()  # type: ignore[valid-type]
    quality: quality_property()  # type: ignore[valid-type]

    def act(self, context: Any) -> None:
        check_output(self.path, *IMAGE_FORMATS)
        self.begin("render", self.copy_scene(context), "--quality", self.quality)


class STRATALIFE_OT_render_film(_Rendering):
    bl_idname = "stratalife.render_film"
    bl_label = "Render Film"
    bl_description = (
        "Render the frame range to an .mp4, while you go on working. Choose a stopped film's name to resume it"
    )
    suffix = ".mp4"

    filepath: path_property("The video to write")  # type: ignore[valid-type]
    check_existing: check_existing_property()  # type: ignore[valid-type]
    quality: quality_property()  # type: ignore[valid-type]
    resume: bpy.props.BoolProperty(  # type: ignore[valid-type]
        name="Resume",
        description="Go on with a stopped film, from the scene as it was then",
        options={"SKIP_SAVE", "HIDDEN"},
    )

    def act(self, context: Any) -> None:
        check_output(self.path, ".mp4")
        scene = get_frames_folder(self.path) / f"{self.quality}.blend"
        if scene.exists() and not (self.properties.is_property_set("resume") or bpy.app.background):
            chosen = {"filepath": self.filepath, "quality": self.quality}
            choices = {"Resume It, From the Scene as It Was": True, "Start Again, From This Scene": False}
            entries = {text: {**chosen, "resume": resume} for text, resume in choices.items()}
            offer_choice(context, "This Film Is Unfinished", STRATALIFE_OT_render_film.bl_idname, entries)
            return
        if not (self.resume and scene.exists()):
            self.key_film(context)
            make_folder(scene.parent)
            remove_file(scene)
            self.copy_scene(context, scene)
        self.begin("render", scene, "--quality", self.quality)


class STRATALIFE_OT_export_farm(_Rendering):
    bl_idname = "stratalife.export_farm"
    bl_label = "Export for a Farm"
    bl_description = "Write a folder with a self-contained scene and an Open Job Description template"
    suffix = "-farm"

    filepath: path_property("The folder to write")  # type: ignore[valid-type]
    quality: quality_property()  # type: ignore[valid-type]

    def act(self, context: Any) -> None:
        self.key_film(context)
        self.begin("farm", self.copy_scene(context), "--quality", self.quality)


class STRATALIFE_OT_render_stop(BaseOperator):
    bl_idname = "stratalife.render_stop"
    bl_label = "Stop"
    bl_description = "Stop the render. A film keeps its frames, and can be resumed"
    bl_options: set[Any] = set()

    @classmethod
    def poll(cls, context: Any) -> bool:
        return SESSION.render.job is not None

    def act(self, context: Any) -> None:
        stop_job()
