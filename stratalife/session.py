"""The state that Stratalife keeps outside Blender's data. It is not saved in the file, and undo does not change it."""

from __future__ import annotations

from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from bpy.utils.previews import ImagePreviewCollection

    from .tasks import Progress
    from .ui.operators.finders import Offer
    from .ui.render_job import RenderJob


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
    presets_folder: Path | None = None
    """The extension's own user folder, when Stratalife runs as one."""
    previews: ImagePreviewCollection | None = None
    progress: Progress | None = None
    """What the sidebar's progress bar shows."""
    running: object | None = None
    """The Run operator that is under way. It stops when this is anything else."""
    offers: dict[tuple[str, int], list[Offer]] = field(default_factory=dict)
    """The finders' results. A key is "seeds" or "rules", and the `session_uid` of the figure's object."""
    last_figure: int = 0
    """The `session_uid` of the figure that was active last."""
    report_file: TextIO | None = None
    """In a second Blender, where it reports to the first."""
    render: RenderStatus = field(default_factory=RenderStatus)

    def close(self) -> None:
        """Run the cleanup callbacks, last first, and reset every field to its default."""
        self.cleanup.close()
        vars(self).update(vars(Session()))


SESSION = Session()
