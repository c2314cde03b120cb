"""All that reads what earlier releases stored, by the version of the node trees that they had.

The rest of the code knows only the present form. Opening a file changes nothing: each operator, API function and
command calls `migrate_file` first. Older trees stay, and go on drawing their figures, until those are rebuilt.
"""

import bpy

from ..blender.ownership import is_editable
from ..figure.figure import Figure, find_figures
from ..storage.inputs import IDENTIFIERS, find_modifier
from . import version_1, version_5
from .version_2 import legacy_animation, legacy_figures, legacy_stage


def migrate_file() -> None:
    """Bring the open file's records into the present form. This is quick when they have it."""
    figures = [figure for figure in find_figures(bpy.data.objects) if find_modifier(figure.object)]
    editable = [figure for figure in figures if figure.is_editable]
    scenes = list(filter(is_editable, bpy.data.scenes))
    version_5.move_notes()
    # Linked trees too: what is noted on them lasts until the file is closed.
    for figure in figures:
        legacy_figures.identify_inputs(figure)
    for scene in scenes:
        legacy_stage.adopt_stage(scene)
        legacy_animation.adopt_frame_range(scene)
    legacy_animation.adopt_rigs()
    for figure in editable:
        legacy_figures.adopt_figure(figure)
        legacy_animation.adopt_keys(figure)
        version_1.rebuild(figure)
        version_5.note_lineage_and_rate(figure)


def needs_migration(figure: Figure) -> bool:
    """Return whether the sidebar cannot read a figure until `migrate_file` has run."""
    modifier = find_modifier(figure.object)
    is_unread = modifier is not None and modifier.node_group.get(IDENTIFIERS) is None
    return is_unread or (
        modifier is not None and is_editable(figure.object) and legacy_animation.has_summary(figure.object)
    )
