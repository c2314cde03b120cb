"""All that Stratalife remembers outside Blender's data. Nothing here is saved or undone."""

from __future__ import annotations

from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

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


@dataclass
class Session:
    cleanup: ExitStack = field(default_factory=ExitStack)
    """Undoes all that was registered with Blender."""
    presets_folder: Path | None = None
    """The extension's own user folder, when Stratalife runs as one."""
    previews: ImagePreviewCollection | None = None
    progress: Progress | None = None
    """What the sidebar's progress bar shows."""
    offers: dict[tuple[str, int], list[Offer]] = field(default_factory=dict)
    """What the finders have found, by what was searched for and the `session_uid` of the figure's object."""
    render: RenderStatus = field(default_factory=RenderStatus)

    def close(self) -> None:
        """Unregister everything, in reverse order, and forget the rest."""
        self.cleanup.close()
        vars(self).update(vars(Session()))


SESSION = Session()
