"""What the interface keeps outside Blender's data. It is not saved in the file, and undo does not change it."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from bpy.types import Context
from bpy.utils.previews import ImagePreviewCollection

from ..tasks import Progress
from .rendering.job import RenderJob


class Offer(NamedTuple):
    """A seed or a rule that a finder found, as the sidebar shows it."""

    value: Any
    about: str
    icon: int


class Stoppable(Protocol):
    def stop(self, context: Context) -> None: ...


@dataclass
class RenderStatus:
    """What the Output panel shows: the job under way, or else how the last one ended."""

    job: RenderJob | None = None
    written: Path | None = None
    error: str = ""
    log: Path | None = None
    """The output of a second Blender that crashed."""
    warnings: list[str] = field(default_factory=list)


@dataclass
class Session:
    cleanup: ExitStack = field(default_factory=ExitStack)
    """Callbacks that `close` runs, to free what was registered on demand, such as the previews."""
    draw_handlers: list[object] = field(default_factory=list)
    """The handles of the 3D viewport's overlays, for removing them."""
    previews: ImagePreviewCollection | None = None
    progress: Progress | None = None
    """What the sidebar's progress bar shows."""
    material_timer: Callable[[], float | None] | None = None
    """It is registered while the viewport goes over to Material Preview."""
    running: Stoppable | None = None
    """The run that is under way."""
    run_message: str = ""
    """Why the last run stopped, or what it had to warn of."""
    last_inherited: tuple[int, str] | None = None
    """The figure's `session_uid` and the family settings for which Inherit From the Start last began by itself."""
    offers: dict[tuple[str, int], list[Offer]] = field(default_factory=dict)
    """The finders' results. A key is "seeds" or "rules", and the `session_uid` of the figure's object."""
    outdated_influences: dict[tuple[int, tuple[str, ...]], list[str]] = field(default_factory=dict)
    """Their names, by the figure's `session_uid` and the fingerprints of its bakes. A change to the scene clears it."""
    last_figure: int = 0
    """The `session_uid` of the figure that was active last."""
    render: RenderStatus = field(default_factory=RenderStatus)

    def close(self) -> None:
        """Run the cleanup callbacks, last first, and reset every field to its default."""
        self.cleanup.close()
        vars(self).update(vars(Session()))


SESSION = Session()
