"""What in a user's scene would keep a render from being the picture that they expect."""

from typing import Any

from bpy.types import Scene

from ...errors import StratalifeError, warn_user
from ..blender.markers import list_their_markers


def warn_of_takeovers(scene: Scene) -> None:
    """Warn of markers that choose the camera, and of strips that are rendered in place of the scene."""
    markers = [marker for marker in list_their_markers(scene) if marker.camera and not marker.camera.hide_render]
    # Blender has switched to a marker's camera by now, so the scene's own cannot be told from the others.
    if markers and any(obj.type == "CAMERA" and obj != markers[0].camera for obj in scene.objects):
        warn_user(
            f'The marker "{markers[0].name}" switches the render to the camera "{markers[0].camera.name}". '
            "To choose the camera yourself, delete the markers that are bound to cameras."
        )

    editor: Any = scene.sequence_editor
    if editor and scene.render.use_sequencer:
        strips = editor.strips if hasattr(editor, "strips") else editor.sequences
        if names := [strip.name for strip in strips if strip.type != "SOUND" and not strip.mute]:
            warn_user(
                f'The sequencer\'s strip "{names[0]}" is rendered in place of the scene. '
                "To render the scene, turn off Sequencer under Output > Post Processing."
            )


def check_one_picture(scene: Scene) -> None:
    """Raise if a frame would be saved as one file for each view."""
    if scene.render.use_multiview and scene.render.image_settings.views_format != "STEREO_3D":
        raise StratalifeError(
            "The scene has Stereoscopy on, with a file for each view. Under Output properties, set Views Format to "
            "Stereo 3D, or turn Stereoscopy off."
        )
