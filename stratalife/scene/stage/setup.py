"""Setting up the parts of the stage that a render needs, and putting them back."""

from collections.abc import Collection, Sequence

from bpy.types import Scene

from ...errors import StratalifeError
from ...recipe.schema.scene_settings import CameraSettings
from ..figure.figure import Figure
from .backdrop import ensure_world, has_backdrop, is_backdrop_theirs, remove_backdrop, update_backdrop
from .camera import DEFAULT_VIEW, aim_camera, is_camera_theirs, remove_camera
from .color_management import is_color_management_theirs, set_up_color_management, update_dither
from .glow import ensure_glow, is_compositor_theirs, remove_glow, update_glow
from .old_stage import adopt_old_stage
from .records import get_stage_ledger
from .sampling import is_sampling_theirs, set_up_sampling, update_denoising
from .startup import show_startup_cube

_IS_THEIRS = {
    "camera": is_camera_theirs,
    "background": is_backdrop_theirs,
    "glow": is_compositor_theirs,
    "color_management": is_color_management_theirs,
    "samples": is_sampling_theirs,
}
PARTS = tuple(_IS_THEIRS)


def find_free_parts(scene: Scene) -> set[str]:
    """Return the parts of the stage for which the user has not set their own."""
    adopt_old_stage(scene)
    return {part for part, is_theirs in _IS_THEIRS.items() if not is_theirs(scene)}


def set_up_stage(
    scene: Scene, figures: Sequence[Figure], view: CameraSettings = DEFAULT_VIEW, parts: Collection[str] | None = None
) -> None:
    """Set the scene up to show these figures, in the first one's look. Doing it again reuses what it made.

    The `parts` that are named are staged even where the user has their own. By default only the free ones are.
    """
    parts = find_free_parts(scene) if parts is None else parts
    for part in parts:
        if part not in PARTS:
            raise StratalifeError(f"The stage has no part {part!r}. Choose from {', '.join(PARTS)}.")
    adopt_old_stage(scene)
    if "camera" in parts:
        aim_camera(scene, figures, view)
    if "background" in parts:
        ensure_world(scene)
    if "glow" in parts:
        ensure_glow(scene)
    if "color_management" in parts:
        set_up_color_management(scene)
    if "samples" in parts:
        set_up_sampling(scene)
    match_stage_to_look(scene, figures[0])


def match_stage_to_look(scene: Scene, figure: Figure) -> None:
    """Give the parts that are staged the background, the light and the glow that a figure's look needs."""
    adopt_old_stage(scene)
    finish = figure.inputs["look.finish"]
    if has_backdrop(scene):
        update_backdrop(scene, figure)
    update_glow(scene, finish == "glow")
    update_dither(scene, finish)
    update_denoising(scene, finish)


def remove_stage(scene: Scene) -> list[str]:
    """Put back all that still has the stage's value. Return the names of our objects and the like that have to stay."""
    adopt_old_stage(scene)
    kept = [*remove_backdrop(scene), *remove_camera(scene), *remove_glow(scene)]
    get_stage_ledger(scene).restore_all()
    show_startup_cube()
    return kept
