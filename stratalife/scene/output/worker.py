"""Renders frames of a scene, and encodes them as a video. It needs Blender and nothing else.

Stratalife uses `encode_video` itself, and puts a copy of this file in a farm's folder:

    blender -b -P worker.py -- render SCENE.blend FOLDER 1-24
    blender -b -P worker.py -- encode SCENE.blend FOLDER FILM.mp4

A Python that has the bpy module can stand in for `blender` in both lines.
"""

import os
import secrets
import shutil
import signal
import struct
import subprocess
import sys
import tempfile
import traceback
import zlib
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

import bpy
from bpy.types import Image, ImageFormatSettings, Scene

_BACKENDS = ("OPTIX", "CUDA", "HIP", "METAL", "ONEAPI")
_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
ALPHA_SUFFIXES = (".webm", ".mov")
_MAX_GIF_RATE = 50
"""A GIF counts in hundredths of a second, and viewers slow down any frame that lasts only one."""

T = TypeVar("T")


class Card(NamedTuple):
    """A graphics card, as one of Cycles' backends lists it in the preferences."""

    backend: str
    id: str
    name: str
    is_ticked: bool


def get_frame_path(folder: Path, frame: int) -> Path:
    return folder / f"{frame:07}.png"


def list_film_frames(scene: Scene) -> range:
    return range(scene.frame_start, scene.frame_end + 1, scene.frame_step)


def set_format(settings: ImageFormatSettings, file_format: str) -> None:
    if hasattr(settings, "media_type"):
        settings.media_type = "VIDEO" if file_format == "FFMPEG" else "IMAGE"
    settings.file_format = cast(Any, file_format)


def render_frame(scene: Scene) -> Image:
    """Render the current frame and return it as an image, for the caller to save.

    Blender is not given the output path, because it would read a `#` or braces in it as placeholders.
    """
    if bpy.ops.render.render(scene=scene.name) != {"FINISHED"}:
        raise KeyboardInterrupt
    return next(image for image in bpy.data.images if image.type == "RENDER_RESULT")


def render_with_fallback(scene: Scene, render: Callable[[Scene], T], warn: Callable[[str], None]) -> T:
    """Call `render`. If it fails on a graphics card, set the scene to the processor and call it again."""
    try:
        return render(scene)
    except RuntimeError as error:
        if not is_set_to_cards(scene):
            raise
        cause = str(error).removeprefix("Error: ").strip().rstrip(".")
    scene.cycles.device = "CPU"
    result = render(scene)
    warn(f"The graphics card failed, so the processor renders: {cause}.")
    return result


def read_png_size(path: Path) -> tuple[int, int] | None:
    """Return a PNG file's width and height, or None if it is missing, cut short or fails a checksum."""
    try:
        data = path.read_bytes()
        start = len(_PNG_SIGNATURE)
        while data.startswith(_PNG_SIGNATURE):
            length, chunk_type = struct.unpack_from(">I4s", data, start)
            end = start + 8 + length
            if (zlib.crc32(data[start + 4 : end]),) != struct.unpack_from(">I", data, end):
                break
            if chunk_type == b"IEND":
                return struct.unpack_from(">II", data, 16)
            start = end + 4
    except (OSError, struct.error):
        pass
    return None


def get_frame_size(scene: Scene) -> tuple[int, int]:
    """Return the width and height of a rendered frame, which may be cropped to the render region."""
    width, height = (end - start for start, end in get_rendered_pixels(scene))
    return width, height


def get_rendered_pixels(scene: Scene) -> list[tuple[int, int]]:
    """Return the first column of a rendered frame and the one past its last, and then the same for its rows."""
    render = scene.render
    is_cropped = render.use_border and render.use_crop_to_border
    spans = []
    for axis in "xy":
        side = getattr(render, f"resolution_{axis}") * render.resolution_percentage // 100
        low, high = (getattr(render, f"border_{end}_{axis}") for end in ("min", "max")) if is_cropped else (0, 1)
        spans.append((int(low * side), int(high * side)))
    return spans


def check_gif(scene: Scene, needs_encoder: bool = True) -> None:
    """Raise an error if the scene's film cannot become a GIF."""
    if scene.render.fps / scene.render.fps_base > _MAX_GIF_RATE:
        raise RuntimeError(f"a GIF plays at most {_MAX_GIF_RATE} frames a second. Lower the frame rate.")
    if needs_encoder and not (shutil.which("ffmpeg") or find_spec("PIL")):
        raise RuntimeError("Blender cannot write GIF. Install ffmpeg, or Pillow in Blender's Python, or choose .webm.")


def list_sounds(scene: Scene) -> list[Any]:
    """Return the sound strips and the speakers that can be heard."""
    editor: Any = scene.sequence_editor
    strips = (editor.strips_all if hasattr(editor, "strips_all") else editor.sequences_all) if editor else []
    speakers: list[Any] = [each.data for each in scene.objects if each.type == "SPEAKER"]
    sounds = [strip for strip in strips if strip.type == "SOUND" and not strip.mute]
    return sounds + [speaker for speaker in speakers if speaker.sound and not speaker.muted]


def encode_video(source: Scene, frames: list[Path], path: Path, suffix: str) -> None:
    """Encode frames that are all in one folder, in the format of a suffix, with the `source` scene's rate and sound."""
    _check_frames(source, frames)
    with tempfile.TemporaryDirectory() as folder:
        video = Path(folder, f"film{suffix}")
        (_encode_gif if suffix == ".gif" else _encode_in_blender)(source, frames, video)
        _check_disk_space(video)
        _check_frames(source, frames)
        # On Windows, a file that is moved out of a temporary folder can be read only by its owner.
        shutil.copyfile(video, path)


def _encode_in_blender(source: Scene, frames: list[Path], path: Path) -> None:
    scene = bpy.data.scenes.new("Stratalife Encoder")
    old_sounds = set(bpy.data.sounds)
    try:
        editor = scene.sequence_editor_create()
        strips = editor.strips if hasattr(editor, "strips") else editor.sequences
        strip: Any = strips.new_image("Frames", str(frames[0].resolve()), 1, 1)
        for frame in frames[1:]:
            strip.elements.append(frame.name)
        scene.frame_start = 1
        scene.frame_end = len(frames)
        _keep_colors(scene, strip)
        scene.render.resolution_x, scene.render.resolution_y = get_frame_size(source)
        scene.render.resolution_percentage = 100
        for name in ("fps", "fps_base", "pixel_aspect_x", "pixel_aspect_y"):
            setattr(scene.render, name, getattr(source.render, name))
        _set_video_format(scene, path.suffix, source.render.film_transparent)
        if list_sounds(source) and source.frame_step == 1:
            sound_path = _mix_sound(source, int(frames[0].stem), int(frames[-1].stem), path.with_suffix(".wav"))
            strips.new_sound("Sound", str(sound_path), 2, 1)
            scene.render.ffmpeg.audio_codec = cast(Any, {".webm": "OPUS", ".mov": "PCM"}.get(path.suffix, "AAC"))
        scene.render.filepath = str(path)
        bpy.ops.render.render(animation=True, scene=scene.name)
    finally:
        bpy.data.batch_remove([scene, *(set(bpy.data.sounds) - old_sounds)])


def _set_video_format(scene: Scene, suffix: str, has_alpha: bool) -> None:
    set_format(scene.render.image_settings, "FFMPEG")
    video: Any = scene.render.ffmpeg
    video.format, video.codec = {".webm": ("WEBM", "WEBM"), ".mov": ("QUICKTIME", "QTRLE")}.get(
        suffix, ("MPEG4", "H264")
    )
    # Older Blenders have no ProRes, and keep to QuickTime Animation.
    if suffix == ".mov" and _try_set(video, "codec", "PRORES"):
        video.ffmpeg_prores_profile = "4444"
    video.constant_rate_factor = "PERC_LOSSLESS"
    scene.render.image_settings.color_mode = "RGBA" if has_alpha and suffix in ALPHA_SUFFIXES else "RGB"


def _mix_sound(scene: Scene, first: int, last: int, path: Path) -> Path:
    """Write all that is heard from one frame to another."""
    old_range = scene.frame_start, scene.frame_end
    try:
        scene.frame_start, scene.frame_end = first, last
        with bpy.context.temp_override(scene=scene):
            bpy.ops.sound.mixdown(filepath=str(path), relative_path=False, container="WAV", codec="PCM")
    finally:
        scene.frame_start, scene.frame_end = old_range
    if not path.exists():
        raise RuntimeError("this Blender cannot mix sound. Mute the scene's sounds, or use another Blender.")
    return path


def _encode_gif(scene: Scene, frames: list[Path], path: Path) -> None:
    """Write a looping GIF. Viewers take its pixels for square, so others are stretched."""
    check_gif(scene)
    render = scene.render
    fps = render.fps / render.fps_base
    width, height = get_frame_size(scene)
    width = round(width * render.pixel_aspect_x / render.pixel_aspect_y)
    if ffmpeg := shutil.which("ffmpeg"):
        filters = (
            f"scale={width}:{height},setsar=1,split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=bayer:bayer_scale=4"
        )
        command = [
            ffmpeg,
            "-v",
            "error",
            "-f",
            "image2pipe",
            "-framerate",
            str(fps),
            "-i",
            "-",
            "-filter_complex",
            filters,
        ]
        pictures = b"".join(frame.read_bytes() for frame in frames)
        result = subprocess.run([*command, "-loop", "0", str(path)], input=pictures, capture_output=True)
        if result.returncode:
            raise RuntimeError(f"ffmpeg failed: {result.stderr.decode(errors='replace').strip()}")
        return

    pillow = import_module("PIL.Image")
    first, *others = (pillow.open(frame).resize((width, height)) for frame in frames)
    milliseconds = [10 * (round(100 * (at + 1) / fps) - round(100 * at / fps)) for at in range(len(frames))]
    first.save(path, save_all=True, append_images=others, duration=milliseconds, loop=0)


def _check_frames(scene: Scene, frames: list[Path]) -> None:
    """Raise unless every frame is whole and has the scene's size. Blender would encode it as magenta, or crash."""
    size = get_frame_size(scene)
    for frame in frames:
        found = read_png_size(frame)
        if found is None:
            raise RuntimeError(f"the frame {frame} is missing or damaged. Render again.")
        if found != size:
            raise RuntimeError(f"the frame {frame} is not {size[0]} x {size[1]}. Delete it, and render again.")


def _keep_colors(scene: Scene, strip: Any) -> None:
    """Set the encoder to neither transform nor dither the frames, which are finished pictures."""
    scene.render.dither_intensity = 0
    view_settings: Any = scene.view_settings
    if _try_set(view_settings, "view_transform", "Standard"):
        return
    # In a studio's colour configuration, the pixels pass as data through a view that does nothing.
    if not any(_try_set(view_settings, "view_transform", name) for name in ("Raw", "raw", "RAW")):
        raise RuntimeError("the colour configuration has no view named Standard or Raw.")
    sample = bpy.data.images.new("Stratalife Data", 1, 1, is_data=True)
    strip.colorspace_settings.name = scene.sequencer_colorspace_settings.name = sample.colorspace_settings.name
    bpy.data.images.remove(sample)


def _try_set(owner: Any, name: str, choice: str) -> bool:
    try:
        setattr(owner, name, choice)
    except TypeError:
        return False
    return True


def _check_disk_space(path: Path) -> None:
    """Raise an error if the file cannot grow, since it may then have been cut short.

    Blender reports success even when the disk fills.
    """
    size = path.stat().st_size
    try:
        with path.open("ab") as file:
            file.write(os.urandom(2**16))
    except OSError as error:
        raise RuntimeError(f"there is no room in {path.parent.parent} ({error.strerror}).") from None
    os.truncate(path, size)


def enable_cycles() -> None:
    """Turn the Cycles add-on on, without which a scene that is set to Cycles would render in EEVEE.

    This changes the preferences, so it is for a Blender that runs one command and does not save them.
    """
    if get_cycles_preferences() is None and bpy.app.build_options.cycles:
        bpy.ops.preferences.addon_enable(module="cycles")


def get_cycles_preferences() -> Any:
    """Return the Cycles add-on's preferences, or None if it is off."""
    addon: Any = bpy.context.preferences.addons.get("cycles")
    return addon.preferences if addon else None


def is_set_to_cards(scene: Scene) -> bool:
    return str(scene.render.engine) == "CYCLES" and hasattr(scene, "cycles") and scene.cycles.device == "GPU"


def choose_cards(list_cards: Callable[[str], list[Card]], chosen_backend: str | None, insist: bool) -> list[Card]:
    """Return the cards that the user has ticked. If they never chose a backend, return those of the best one.

    With `insist`, any card is better than none. A backend is not listed without need, since a bad driver can crash.
    """
    ticked = [card for card in list_cards(chosen_backend) if card.is_ticked] if chosen_backend in _BACKENDS else []
    if ticked or (chosen_backend is not None and not insist):
        return ticked
    for backend in _BACKENDS:
        if cards := list_cards(backend):
            return [card for card in cards if card.is_ticked] or (cards if insist else [])
    return []


def use_cards(scene: Scene, insist: bool = False) -> list[str]:
    """Give a scene that is set to graphics cards those of `choose_cards`, or else the processor. Return their names.

    This changes the preferences, as `enable_cycles` does.
    """
    cycles = get_cycles_preferences()
    if cycles is None or not is_set_to_cards(scene):
        return []
    supported = [backend for backend, *_ in cycles.get_device_types(bpy.context)]

    def list_cards(backend: str) -> list[Card]:
        devices = cycles.get_devices_for_type(backend) if backend in supported else []
        return [Card(backend, device.id, device.name, device.use) for device in devices if device.type != "CPU"]

    chosen_backend = cycles.compute_device_type if cycles.is_property_set("compute_device_type") else None
    cards = choose_cards(list_cards, chosen_backend, insist)
    if cards:
        cycles.compute_device_type = cards[0].backend
        for device in cycles.devices:
            device.use = device.use or any(card.id == device.id for card in cards)
    else:
        scene.cycles.device = "CPU"
    return [card.name for card in cards]


def main(step: str, blend: str, folder: str, argument: str) -> None:
    """Run one step of a farm job. `argument` is the video's path for "encode", and a frame range for "render"."""
    enable_cycles()
    bpy.ops.wm.open_mainfile(filepath=str(Path(blend).resolve()), use_scripts=False)
    frames_folder = Path(folder).resolve()
    frames_folder.mkdir(parents=True, exist_ok=True)
    if step == "encode":
        _encode_folder(bpy.context.scene, frames_folder, argument)
    else:
        first, last = map(int, argument.split("-"))
        _render_frames(bpy.context.scene, frames_folder, first, last)


def _encode_folder(scene: Scene, folder: Path, video_path: str) -> None:
    files = [get_frame_path(folder, frame) for frame in list_film_frames(scene)]
    partial = folder / f"{secrets.token_hex(6)}.partial"
    suffix = Path(video_path).suffix.lower()
    encode_video(scene, files, partial, suffix)
    try:
        shutil.move(partial, video_path)
    except OSError as error:
        kept = partial.rename(partial.with_suffix(suffix))
        raise RuntimeError(f"Cannot write {video_path}: {error.strerror}. The video is kept as {kept}.") from None


def _render_frames(scene: Scene, folder: Path, first: int, last: int) -> None:
    if is_set_to_cards(scene):
        print(f"Rendering on {', '.join(use_cards(scene)) or 'the processor'}", flush=True)
    for frame in [frame for frame in list_film_frames(scene) if first <= frame <= last]:
        scene.frame_set(frame)
        partial = folder / f"{secrets.token_hex(6)}.partial"
        render_with_fallback(scene, render_frame, print).save_render(str(partial), scene=scene)
        _check_disk_space(partial)
        partial.replace(get_frame_path(folder, frame))
        print(f"openjd_progress: {100 * (frame - first + 1) / (last - first + 1):.0f}", flush=True)


if __name__ == "__main__":
    # Blender would take Ctrl-C as the end of one frame at most, and go on.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        main(*sys.argv[sys.argv.index("--") + 1 :])
    except Exception:
        # Blender would report a failed script and still exit with 0.
        traceback.print_exc()
        sys.exit(1)
