"""Operators that write stills, films, animations and farm folders, in a second Blender."""

import glob
import secrets
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Context

from ...files import ANIMATION_SUFFIXES, IMAGE_FORMATS, MASK_SUFFIXES, VIDEO_SUFFIXES, check_output, check_separate
from ...recipe.schema.features import Feature
from ...scene.export.cell_maps import DEFAULT_UV_SIZE, MAX_SIDE
from ...scene.export.mask_images import check_bakeable
from ...scene.export.sizes import estimate_size
from ...scene.output.blend_files import save_scene
from ...scene.output.farm import FARM_FILES
from ...scene.output.frames_folder import get_frames_folder, save_resume_file
from ..context import get_active_figure
from ..properties import get_properties
from ..rendering.job import RenderJob
from ..rendering.monitor import stop_job, watch_job
from ..session import SESSION
from .base import BaseOperator, OperatorResult, show_choice_menu
from .file_browser import (
    ExportOperator,
    filepath_property,
    filter_glob_property,
    filter_type_property,
    to_absolute_path,
)

_QUALITIES = [
    ("draft", "Draft", "Half the width and height, and a quarter of the samples"),
    ("final", "Final", "The scene's own size and samples"),
]
_VIDEO_FORMATS = [
    ("mp4", "MP4", "H.264, which plays everywhere. It has no alpha"),
    ("webm", "WebM", "VP9, for the web. It has alpha if the background is transparent"),
    ("mov", "MOV", "For editing and compositing. It has alpha if the background is transparent"),
    ("gif", "GIF", "A silent loop. It needs ffmpeg or Pillow"),
]
_SEQUENCE_FORMATS = [
    ("png", "PNG", "A numbered picture for each frame. It has alpha if the background is transparent"),
    ("exr", "EXR", "A numbered picture of linear light for each frame, for compositing"),
]


def quality_property() -> Any:
    return bpy.props.EnumProperty(
        name="Quality", description="A quick look, or the finished work", items=_QUALITIES, default="final"
    )


def video_format_property(with_sequences: bool = False) -> Any:
    items = _VIDEO_FORMATS + _SEQUENCE_FORMATS * with_sequences
    return bpy.props.EnumProperty(name="Film Format", description="The kind of file", items=items)


def _replace_property() -> Any:
    description = "Write over numbered pictures of the same name"
    return bpy.props.BoolProperty(name="Replace", description=description, options={"SKIP_SAVE", "HIDDEN"})


class _RenderOperator(ExportOperator):
    """Starts a second Blender, which works on a copy of the scene. A call from a script waits for it to end."""

    @classmethod
    def poll(cls, context: Context) -> bool:
        if SESSION.render.job:
            cls.poll_message_set("Wait for the render under way, or stop it")
            return False
        return super().poll(context)

    def get_default_stem(self, context: Context) -> str:
        return bpy.path.clean_name(self.get_figure(context).object.name)

    def list_flags(self) -> list[str]:
        return ["--stage", "--quality", self.properties.quality]

    def asks_to_replace(self, context: Context) -> bool:
        """Ask before numbered pictures are replaced, since the file browser knows only how their names begin."""
        path = to_absolute_path(self.properties.filepath)
        pattern = f"{glob.escape(path.stem)}_[0-9][0-9][0-9][0-9]*{path.suffix}"
        if self.properties.replace or bpy.app.background or not any(path.parent.glob(pattern)):
            return False
        values = {name: getattr(self, name) for name in self.properties.keys()} | {"replace": True}  # noqa: SIM118
        operator = self.bl_idname.lower().replace("_ot_", ".")
        show_choice_menu(context, f"There Are Frames Named {path.stem} Already", operator, {"Replace Them": values})
        return True

    def start_job(self, command: str, blend_path: Path | None = None) -> None:
        """Run a command on a copy of the scene, by default a temporary one. Only the copy is staged and keyed."""
        if blend_path is None:
            blend_path = Path(bpy.app.tempdir, f"stratalife-{secrets.token_hex(6)}.blend")
            save_scene(blend_path)
        output = to_absolute_path(self.properties.filepath)
        watch_job(RenderJob(command, blend_path, output, *self.list_flags()))


class STRATALIFE_OT_render_still(_RenderOperator):
    bl_idname = "stratalife.render_still"
    bl_label = "Render Image"
    bl_description = "Render this frame to a .png, .jpg or .exr file, while you go on working"
    suffixes = tuple(IMAGE_FORMATS)

    filepath: filepath_property("The picture to write")  # type: ignore[valid-type]
    filter_glob: filter_glob_property(*suffixes)  # type: ignore[valid-type]
    quality: quality_property()  # type: ignore[valid-type]

    def execute(self, context: Context) -> OperatorResult:
        self.get_figure(context)
        check_output(to_absolute_path(self.filepath), *self.suffixes)
        self.start_job("render")
        return {"FINISHED"}


class STRATALIFE_OT_render_film(_RenderOperator):
    bl_idname = "stratalife.render_film"
    bl_label = "Render Video"
    bl_description = (
        "Render the frame range to a video or to numbered pictures, while you go on working. "
        "Choose a stopped video's name to resume it"
    )
    suffixes = (*VIDEO_SUFFIXES, ".png", ".exr")

    filepath: filepath_property("The video to write")  # type: ignore[valid-type]
    filter_glob: filter_glob_property(*suffixes)  # type: ignore[valid-type]
    quality: quality_property()  # type: ignore[valid-type]
    resume: bpy.props.BoolProperty(  # type: ignore[valid-type]
        name="Resume",
        description="Go on with a stopped film, from the scene as it was then",
        options={"SKIP_SAVE", "HIDDEN"},
    )
    replace: _replace_property()  # type: ignore[valid-type]

    def list_flags(self) -> list[str]:
        scene = bpy.context.scene
        frames = ["--frames", f"{scene.frame_start}-{scene.frame_end}"]
        return super().list_flags() + frames * (Path(self.filepath).suffix.lower() in IMAGE_FORMATS)

    def get_suffixes(self, context: Context) -> tuple[str, ...]:
        return f".{get_properties(context.window_manager).video_format}", *self.suffixes

    def execute(self, context: Context) -> OperatorResult:
        self.get_figure(context)
        path = to_absolute_path(self.filepath)
        check_output(path, *self.suffixes)
        if path.suffix.lower() in IMAGE_FORMATS:
            if not self.asks_to_replace(context):
                self.start_job("render")
            return {"FINISHED"}
        # A stopped film leaves its copy of the scene beside its frames.
        blend_path = get_frames_folder(path) / f"{self.quality}.blend"
        if blend_path.exists() and not (self.properties.is_property_set("resume") or bpy.app.background):
            self._ask_to_resume(context)
            return {"FINISHED"}

        if not (self.resume and blend_path.exists()):
            save_resume_file(blend_path)
        self.start_job("render", blend_path)
        return {"FINISHED"}

    def _ask_to_resume(self, context: Context) -> None:
        properties = {"filepath": self.filepath, "quality": self.quality}
        choices = {
            "Resume It, From the Scene as It Was": {**properties, "resume": True},
            "Start Again, From This Scene": {**properties, "resume": False},
        }
        show_choice_menu(context, "This Film Is Unfinished", STRATALIFE_OT_render_film.bl_idname, choices)


class STRATALIFE_OT_export_farm(_RenderOperator):
    bl_idname = "stratalife.export_farm"
    bl_label = "Export for a Farm"
    bl_description = "Write a folder with a self-contained scene and an Open Job Description template"
    # A folder needs no suffix, so any name is valid.
    suffixes = ("",)

    filepath: filepath_property("The folder to write")  # type: ignore[valid-type]
    filter_folder: filter_type_property("folders")  # type: ignore[valid-type]
    quality: quality_property()  # type: ignore[valid-type]

    video_format: video_format_property()  # type: ignore[valid-type]

    def get_default_stem(self, context: Context) -> str:
        return super().get_default_stem(context) + "-farm"

    def list_flags(self) -> list[str]:
        return [*super().list_flags(), "--format", self.video_format]

    def execute(self, context: Context) -> OperatorResult:
        self.get_figure(context)
        check_separate([to_absolute_path(self.filepath) / name for name in FARM_FILES], [Path(bpy.data.filepath)])
        self.start_job("farm")
        return {"FINISHED"}


class STRATALIFE_OT_export_animation(_RenderOperator):
    bl_idname = "stratalife.export_animation"
    bl_label = "Export Animation"
    bl_description = "Save the frame range as .glb for the web, or as .usdc or .abc, while you go on working"
    suffixes = ANIMATION_SUFFIXES

    filepath: filepath_property("The file to write")  # type: ignore[valid-type]
    filter_glob: filter_glob_property(*suffixes)  # type: ignore[valid-type]

    def draw(self, context: Context) -> None:
        frames = range(context.scene.frame_start, context.scene.frame_end + 1)
        self.layout.label(text=f"Frames {frames[0]} to {frames[-1]} take about:")
        if figure := get_active_figure(context):
            for suffix in self.suffixes:
                self.layout.label(text=f"{max(estimate_size(figure, suffix, frames) / 1e6, 1):,.0f} MB as {suffix}")

    def list_flags(self) -> list[str]:
        return ["--frames", f"{bpy.context.scene.frame_start}-{bpy.context.scene.frame_end}"]

    def execute(self, context: Context) -> OperatorResult:
        self.get_figure(context)
        check_output(to_absolute_path(self.filepath), *self.suffixes)
        self.start_job("export")
        return {"FINISHED"}


class STRATALIFE_OT_bake_images(_RenderOperator):
    bl_idname = "stratalife.bake_images"
    bl_label = "Bake to Images"
    bl_description = (
        "Save the frame range as numbered .png or .exr images, and a map of when Life arrives. "
        "Red is alive, green the trail and blue the age"
    )
    suffixes = MASK_SUFFIXES

    filepath: filepath_property("The name that the images begin with")  # type: ignore[valid-type]
    filter_glob: filter_glob_property(*suffixes)  # type: ignore[valid-type]
    replace: _replace_property()  # type: ignore[valid-type]
    size: bpy.props.IntProperty(  # type: ignore[valid-type]
        name="Size",
        description="The pixels across the UV map",
        default=DEFAULT_UV_SIZE,
        min=16,
        max=MAX_SIDE,
        subtype="PIXEL",
    )
    scale: bpy.props.IntProperty(  # type: ignore[valid-type]
        name="Cell Size",
        description="The pixels across each cell of a plane",
        default=1,
        min=1,
        max=256,
        subtype="PIXEL",
    )

    def get_default_stem(self, context: Context) -> str:
        return "mask"

    def draw(self, context: Context) -> None:
        self.layout.prop(self, self._get_size_name(context))
        self.layout.label(text=f"Frames {context.scene.frame_start} to {context.scene.frame_end}")

    def list_flags(self) -> list[str]:
        context = bpy.context
        return [
            f"--figure={self.get_figure(context).object.name}",
            f"--pixels={getattr(self, self._get_size_name(context))}",
        ]

    def execute(self, context: Context) -> OperatorResult:
        check_bakeable(self.get_figure(context), to_absolute_path(self.filepath))
        if not self.asks_to_replace(context):
            self.start_job("bake")
        return {"FINISHED"}

    def _get_size_name(self, context: Context) -> str:
        figure = get_active_figure(context)
        return "scale" if figure and figure.world_type.has(Feature.BOARD) else "size"


class STRATALIFE_OT_render_stop(BaseOperator):
    bl_idname = "stratalife.render_stop"
    bl_label = "Stop"
    bl_description = "Stop the render. A film keeps its frames, and can be resumed"
    bl_options = set()

    @classmethod
    def poll(cls, context: Context) -> bool:
        return SESSION.render.job is not None

    def execute(self, context: Context) -> OperatorResult:
        stop_job()
        return {"FINISHED"}


CLASSES = (
    STRATALIFE_OT_render_still,
    STRATALIFE_OT_render_film,
    STRATALIFE_OT_export_farm,
    STRATALIFE_OT_export_animation,
    STRATALIFE_OT_bake_images,
    STRATALIFE_OT_render_stop,
)
