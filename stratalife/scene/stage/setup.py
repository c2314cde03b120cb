"""Setting up the parts of the stage that a render needs, and putting them back."""

from collections.abc import Collection, Sequence

from bpy.types import Scene

from ...errors import StratalifeError
from ...recipe.schema.scene_settings import CameraSettings
from ..figure.figure import Figure
from .backdrop import Backdrop
from .camera import DEFAULT_VIEW, CameraPart
from .color_management import ColorManagement
from .glow import Glow
from .ownership import get_stage_ledger
from .part import StagePart
from .sampling import Sampling
from .startup import show_startup_cube

PARTS: dict[str, StagePart] = {
    "camera": CameraPart(),
    "background": Backdrop(),
    "glow": Glow(),
    "color_management": ColorManagement(),
    "samples": Sampling(),
}


def find_free_parts(scene: Scene) -> set[str]:
    """Return the parts of the stage for which the user has not set their own."""
    return {name for name, part in PARTS.items() if not part.is_theirs(scene)}


def set_up_stage(
    scene: Scene, figures: Sequence[Figure], view: CameraSettings = DEFAULT_VIEW, parts: Collection[str] | None = None
) -> None:
    """Set the scene up to show these figures, in the first one's look.

    The `parts` that are named are staged even where the user has their own. By default only the free ones are.
    """
    parts = find_free_parts(scene) if parts is None else parts
    for name in parts:
        if name not in PARTS:
            raise StratalifeError(f"The stage has no part {name!r}. Choose from {', '.join(PARTS)}.")
    for name in filter(parts.__contains__, PARTS):
        PARTS[name].apply(scene, figures, view)
    match_stage_to_look(scene, figures[0])


def match_stage_to_look(scene: Scene, figure: Figure) -> None:
    for part in PARTS.values():
        part.match_look(scene, figure)


def remove_stage(scene: Scene) -> list[str]:
    """Put back all that still has the stage's value. Return the names of our objects and the like that have to stay."""
    # The backdrop's lamp hangs from the camera, so it goes first.
    kept = [name for part in reversed(PARTS.values()) for name in part.remove(scene)]
    get_stage_ledger(scene).restore_all()
    show_startup_cube()
    return kept
