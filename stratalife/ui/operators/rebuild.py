"""The operator that mends a damaged figure, or brings an old one up to date."""

from typing import Any

from ...recipe.schema.value_types import DataName
from ...scene.figure.data import FigureData, compute_figure_data
from ...scene.figure.figure import Figure
from ...scene.figure.inputs import list_input_settings
from ...scene.presets import get_figure_preset
from ...tasks import Task
from .tasks import TaskOperator


class STRATALIFE_OT_rebuild(TaskOperator):
    bl_idname = "stratalife.rebuild"
    bl_label = "Rebuild"
    bl_description = (
        "Make the figure's mesh and modifier again from its recipe, with today's nodes. "
        "Its settings, keyframes and your own modifiers stay"
    )

    def work(self, context: Any) -> Task[FigureData]:
        figure = Figure(context.view_layer.objects.active)
        figure.check_editable()
        # If the modifier is gone, so are its settings, and the preset's are the nearest that is left.
        shown = {
            each.key: get_figure_preset(figure)[1][each.key]
            for each in list_input_settings(figure.kind)
            if not isinstance(each.value_type, DataName)
        }
        return compute_figure_data(figure.stored_recipe.updated(shown))

    def conclude(self, context: Any, result: FigureData) -> None:
        Figure(context.view_layer.objects.active).rebuild(result)
