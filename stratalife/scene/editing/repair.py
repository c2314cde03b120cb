"""Making a figure's mesh and modifier again, with this code's tree."""

import bpy

from ...recipe.schema.scene_settings import TIMING_NAMES
from ...recipe.schema.value_types import DataName
from ...tasks import Task
from ..figure.figure import Figure
from ..figure.playback import get_timing
from ..stage.setup import match_stage_to_look
from ..storage.applied_transforms import undo_applied_transform
from ..storage.inputs import find_modifier, list_input_settings
from .change import change_figure
from .data import FigureData
from .modifier import set_up_modifier
from .presets import get_figure_preset
from .runs import compute_again
from .settings import write_settings


def compute_repair(figure: Figure) -> Task[FigureData]:
    # If the modifier was deleted, its settings went with it. The preset's values are the best substitute.
    _, preset = get_figure_preset(figure)
    settings = [each for each in list_input_settings(figure.kind) if not isinstance(each.value_type, DataName)]
    timing = get_timing(figure.object)
    values = {setting.key: preset[setting.key] for setting in settings} | figure.object_settings
    values |= {f"playback.{name}": getattr(timing, name) for name in TIMING_NAMES}
    return compute_again(figure, figure.stored_recipe.updated(values))


def rebuild_figure(figure: Figure, data: FigureData) -> None:
    """Repair a figure with the result of `compute_repair`."""
    figure.check_editable()
    undo_applied_transform(figure.mesh, data.layout.centres)
    if find_modifier(figure.object):
        set_up_modifier(figure.object, data.recipe)
    change_figure(figure, data=data)
    write_settings(figure, figure.recipe, ())
    if figure.inputs.is_animated("look.background"):
        match_stage_to_look(bpy.context.scene, figure)
